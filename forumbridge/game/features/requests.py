"""Settling players' requests from the topic: ``accepter`` and ``refuser``.

A request is itself a tag, so ``posts/deciding.py`` runs it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from forumbridge.game.features.rolls.fields import circumstances
from forumbridge.game.results import Lines, Result, quiet, remark, strong
from forumbridge.game.tags.definition import TagDefinition, example
from forumbridge.game.tags.fields import NOTE, WHO
from forumbridge.phrases import labelled, phrase
from rules.rulebook import Rulebook


@dataclass(frozen=True)
class RequestAccepted(Result):
    words: str

    def lines(self) -> Lines:
        return [[quiet(labelled(phrase("Request granted"), self.words))]]


@dataclass(frozen=True)
class RequestDeclined(Result):
    player: str
    words: str
    reason: str

    is_a_row = True

    def lines(self) -> Lines:
        title = phrase("{name}'s request is declined", name=self.player)
        return [[strong(title), labelled("", self.words)], *remark(self.reason)]


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    ruling = (x for x in circumstances(rulebook) if x.name in ("difficulty", "bonus"))
    yield TagDefinition(
        keyword=phrase("accept"),
        title=phrase("Players' requests"),
        examples=(
            example(
                "Play those that wait in the topic. A difficulty and a bonus may follow",
                "[accept Kaël]",
            ),
        ),
        required=(WHO,),
        optional=(*ruling, NOTE),
        effect=lambda post, reading: post.decide(post, reading, True),
    )
    yield TagDefinition(
        keyword=phrase("decline"),
        title=phrase("Declining a request"),
        examples=(example("With its reason", '[decline Kaël | "too dear"]'),),
        required=(WHO,),
        optional=(NOTE,),
        effect=lambda post, reading: post.decide(post, reading, False),
    )
