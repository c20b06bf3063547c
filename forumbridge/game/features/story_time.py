"""Topics at other times of the story: ``sujet à part`` keeps its own gauges for everyone.

They are kept like any gauge, under a key that names the topic. See ``rules.sheet.kept_apart``.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from forumbridge.game.context import CommandContext
from forumbridge.game.errors import refusal
from forumbridge.game.features import fights
from forumbridge.game.features.fight_state import fight_in
from forumbridge.game.features.gauges import gauge_changes_in
from forumbridge.game.results import Lines, Result, heading, quiet
from forumbridge.game.tags.definition import RunningPost, TagDefinition, example
from forumbridge.game.tags.reading import Reading
from forumbridge.phrases import phrase
from rules.rulebook import Rulebook
from storage import fight_steps, scenes
from storage.characters import CharacterKind
from storage.fight_steps import Action


@dataclass(frozen=True)
class StoryTimeSet(Result):
    is_apart: bool

    def lines(self) -> Lines:
        if self.is_apart:
            text = phrase(
                "From now on this topic keeps its own gauges: its wounds do not touch the sheets."
            )
            return [heading(phrase("Side story")), [text]]
        text = phrase("This topic follows the sheets' gauges.")
        return [heading(phrase("Main story")), [text]]

    def figures(self) -> Iterable[object]:
        return [self.is_apart]


def _set(post: RunningPost, _: Reading, is_apart: bool) -> list[Result]:
    context, topic_id = post.context, post.topic_id
    if not topic_id and not post.draft:
        raise refusal("The bot does not know this post's topic: paste its link too.")
    if is_apart == bool(context.apart):
        return [StoryTimeSet(is_apart)]
    if not is_apart and fight_in(context.db, topic_id).is_on:
        raise refusal("A fight is under way in this side story. End it first, with “end fight”.")
    action = Action.SIDE_STORY if is_apart else Action.MAIN_STORY
    fight_steps.add(context.db, fights.new_step(context, topic_id, action))
    # A context remembers whose gauges count.
    post.context = replace(context)
    return [StoryTimeSet(is_apart)]


def hint(context: CommandContext, results: Sequence[Result]) -> Lines:
    """Say, once in a topic, that a gauge has moved for someone who is fighting in another."""
    db, topic_id = context.db, context.origin.topic_id
    moved = {
        x.after.id: x.after
        for x in gauge_changes_in(results)
        if x.moved and not x.after.sheet.apart
    }
    sheets = [each for each in moved.values() if each.topic_id is None]
    if not (topic_id and sheets) or context.apart or scenes.was_hinted(db, topic_id):
        return []
    for character in sheets:
        for other in fight_steps.other_fights_of(db, character.id, topic_id):
            order = () if fight_steps.apart(db, other) else fight_in(db, other).order
            if character.kind is CharacterKind.PC and any(
                x.character.id == character.id for x in order
            ):
                scenes.note_hinted(db, topic_id)
                text = phrase(
                    "{name} is also fighting in another topic, where this change counts. If this "
                    "one is set at another time, [side story] gives it its own gauges.",
                    name=character.name,
                )
                return [[quiet(text)]]
    return []


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    if not rulebook.gauges:
        return
    yield TagDefinition(
        keyword=phrase("side story"),
        other_keywords=("sujet flashback",),
        title=phrase("A topic set at another time"),
        examples=(
            example("Everyone has their own gauges there, as on a new sheet", "[side story]"),
        ),
        required=(),
        optional=(),
        effect=partial(_set, is_apart=True),
    )
    yield TagDefinition(
        keyword=phrase("main story"),
        title=phrase("Back to the present"),
        examples=(example("The sheets' gauges", "[main story]"),),
        required=(),
        optional=(),
        effect=partial(_set, is_apart=False),
    )
