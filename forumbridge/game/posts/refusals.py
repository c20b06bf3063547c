"""The reply to a post that did not run."""

from collections.abc import Sequence

from forumbridge.game.limits import MAX_TAGS
from forumbridge.game.posts.running import WrongTag
from forumbridge.game.text.phrases import labelled, phrase
from forumbridge.game.wording.lines import Lines, message_of, strong, verdict
from forumbridge.language import Language, Text
from forumbridge.message import Message

_SHOWN = 200
_HEADING: Lines = [
    [verdict(Text("Rien n'a été appliqué.", "Nothing was applied."), good=False)],
    [
        Text(
            "Modifiez votre message pour le corriger : il sera relu.",
            "Edit your post to mend it: it will be read again.",
        )
    ],
]


def _wrong_tag(wrong: WrongTag) -> Lines:
    shown = wrong.tag if len(wrong.tag) <= _SHOWN else wrong.tag[:_SHOWN] + "…"
    lines: Lines = [[strong(shown)]]
    lines += [[cause] for cause in wrong.causes]
    return [*lines, [labelled(Text("Exemple", "Example"), wrong.example)]]


def wrong_tags(wrong: Sequence[WrongTag], language: Language) -> Message:
    return message_of([_HEADING, *map(_wrong_tag, wrong)], language)


def too_many_tags(language: Language) -> Message:
    text = phrase(
        "Un message compte {most} balises au plus. Répartissez-les sur plusieurs messages.",
        "A post holds {most} tags at most. Spread them over several posts.",
        most=MAX_TAGS,
    )
    return message_of([_HEADING, [[text]]], language)


def no_tags(language: Language) -> Message:
    text = Text("Ce texte ne contient aucune balise.", "This text holds no tag.")
    return message_of([[[text]]], language)
