"""``corriger`` and ``annuler``: second thoughts on an earlier roll."""

from dataclasses import replace

from forumbridge.game.commands.results import Result
from forumbridge.game.commands.rolls import amending
from forumbridge.game.commands.rolls.rolling import RollOrder, order_of
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.tags import who
from forumbridge.game.tags.definitions.roll import CIRCUMSTANCES, RANK, SKILL, as_typed
from forumbridge.game.tags.grammar.field import Field
from forumbridge.game.tags.grammar.fields import NOTE, WHO, number_in
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.game.tags.tag import GM_ONLY, TagDefinition, example
from forumbridge.language import Text
from storage.rolls import Roll

ROLL_NUMBER = Field(
    "number",
    Text("numéro du jet", "roll number"),
    r"(?:(?:le )?jet |roll )?(?:n ?[°o]\.? ?|# ?)?[0-9]+(?: [0-9]{3}(?![0-9]))*",
    number_in,
)


def _earlier_roll(post: RunningPost, reading: Reading) -> Roll:
    number = reading.one(ROLL_NUMBER)
    # Which numbers this very post gives out depends on its dice, and a refusal must not.
    if number > post.last_earlier_roll:
        raise amending.no_such_roll(number)
    return amending.unvoided_roll(post.context, number)


def _with_roller(post: RunningPost, reading: Reading, order: RollOrder) -> RollOrder:
    names = reading.names()
    if not names:
        return order
    if len(names) == 1 and names[0].bearers is None and names[0].count is None:
        return replace(order, character_id=None, name=names[0].spelling)
    return replace(order, character_id=who.only_one(post, names), name="", rank=None)


def _correct(post: RunningPost, reading: Reading) -> list[Result]:
    roll = _earlier_roll(post, reading)
    order = _with_roller(post, reading, order_of(roll.present.terms))
    order = as_typed(post, reading, replace(order, skill=reading.get(SKILL) or order.skill))
    try:
        return [
            amending.correct(
                post.context, roll.number, order, reading.note, post.last_earlier_command
            )
        ]
    except GameError as error:
        if not roll.present.hidden:
            raise
        # The true cause could name who rolled, or for what.
        raise refusal(
            "Ce jet est secret : faites cette correction sur la page d'administration.",
            "This roll is secret: make this correction on the admin page.",
        ) from error


def _void(post: RunningPost, reading: Reading) -> list[Result]:
    return [amending.void(post.context, _earlier_roll(post, reading).number, reading.note)]


CORRECT = TagDefinition(
    keyword=Text("corriger", "correct"),
    title=Text("Corriger un jet", "Correcting a roll"),
    examples=(
        example(
            "Le dé reste, les effets suivent",
            "The die stays, the effects follow",
            "[corriger 42 | facile]",
            "[correct 42 | easy]",
        ),
    ),
    required=(ROLL_NUMBER,),
    optional=(WHO, SKILL, *CIRCUMSTANCES, NOTE),
    effect=_correct,
    roles=GM_ONLY,
    new_names_with=RANK,
)

VOID = TagDefinition(
    keyword=Text("annuler", "void"),
    title=Text("Annuler un jet", "Voiding a roll"),
    examples=(
        example(
            "Ses effets sont repris, et il reste au journal",
            "Its effects are taken back, and it stays in the log",
            '[annuler 42 | "doublon"]',
            '[void 42 | "duplicate"]',
        ),
    ),
    required=(ROLL_NUMBER,),
    optional=(NOTE,),
    effect=_void,
    roles=GM_ONLY,
)
