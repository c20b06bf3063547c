"""Undoing by tag: ``[annuler xp Kaël]`` takes back the latest such tag of the topic."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from forumbridge.game.errors import refusal
from forumbridge.game.features import history
from forumbridge.game.features.rolls import amending
from forumbridge.game.results import Result
from forumbridge.game.tags import who
from forumbridge.game.tags.definition import GM_ONLY, RunningPost, TagDefinition, example
from forumbridge.game.tags.fields import NOTE, WHO, Field
from forumbridge.game.tags.reading import Reading
from forumbridge.phrases import phrase
from rules.rulebook import Rulebook
from storage import deeds, fight_steps, ledger, rolls
from storage.database import Database
from storage.deeds import Deed, Marks
from storage.ledger import CommandKind
from storage.rolls import Roll

_MOST_SEARCHED = 200
# These go with the roll or the wound that made them, or are undone by another correction.
_NOT_BY_THEMSELVES = (CommandKind.ROLL, CommandKind.SIDE_STORY, CommandKind.UNDO)
_OF_ROLLS = {"roll", "dice"}
_WHAT: Field[str] = Field(
    "undone",
    phrase("what to undo"),
    ("last? keyword last?", "last"),
    lambda piece: piece.get("keyword") or "",
)


def _standing(db: Database, deed: Deed) -> tuple[list[Roll], list[int]]:
    """Return the deed's rolls and commands that are still in force."""
    made = [x for x in rolls.between(db, deed.after_roll, deed.last_roll) if not x.present.void]
    chains = (history.chain_of(db, each) for each in deed.command_ids)
    own = (
        x
        for x in chains
        if x.first.id in deed.command_ids and x.first.kind not in _NOT_BY_THEMSELVES
    )
    return made, [x.first.id for x in own if not x.is_undone(x.first.id)]


def _concerned(db: Database, made: Sequence[Roll], command_ids: Sequence[int]) -> set[int | None]:
    """A secret roll counts as its tag showed it, whatever a correction has made of it."""
    terms = [(roll.versions[0] if roll.present.hidden else roll.present).terms for roll in made]
    return {
        *(each.character_id for each in terms),
        *(target.id for each in terms for target in each.targets),
        *(x.character_id for each in command_ids for x in ledger.entries_of(db, each)),
        *(x.character_id for each in command_ids for x in fight_steps.of_command(db, each)),
    }


def _undo(post: RunningPost, reading: Reading) -> list[Result]:
    context, db = post.context, post.context.db
    keywords = set(reading.bracket.lexicon.tags.get(reading.one(_WHAT), ()))
    keywords |= _OF_ROLLS if keywords & _OF_ROLLS else set()
    named = set(who.everyone(post, reading.names()))
    earlier = Marks(post.last_earlier_command or 0, post.last_earlier_roll)
    for deed in deeds.latest(db, post.topic_id, earlier, list(keywords), _MOST_SEARCHED):
        made, command_ids = _standing(db, deed)
        if (made or command_ids) and named <= _concerned(db, made, command_ids):
            voided = [amending.void(context, roll.number, reading.note) for roll in made[::-1]]
            undone = [history.undo_command(context, x, reading.note) for x in command_ids[::-1]]
            post.context = replace(context)
            return [*voided[::-1], *(replace(x, reason=reading.note) for x in undone[::-1])]
    raise refusal("There is nothing of the kind to undo in this topic's earlier posts.")


def _is_an_order(reading: Reading) -> bool:
    """Tell it from a story's "[Annulation du transfert]"."""
    return reading.has(WHO) or any(piece.get("last") for piece in reading.pieces)


def tags(_: Rulebook) -> Iterator[TagDefinition]:
    yield TagDefinition(
        keyword=phrase("undo"),
        other_keywords=amending.VOID.keywords,
        title=phrase("Undoing a tag"),
        examples=(
            example(
                "The latest of its kind in the topic, for everyone that it concerned",
                "[undo the last roll]",
            ),
        ),
        required=(_WHAT,),
        optional=(WHO, NOTE),
        effect=_undo,
        roles=GM_ONLY,
        is_in_place=_is_an_order,
    )
