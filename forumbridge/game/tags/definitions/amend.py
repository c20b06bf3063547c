"""``corriger`` and ``annuler``: second thoughts on an earlier roll."""

import re
from collections.abc import Iterator
from dataclasses import replace

from forumbridge.game.commands.results import Result
from forumbridge.game.commands.rolls import amending
from forumbridge.game.commands.rolls.orders import order_of, without_unused
from forumbridge.game.commands.rolls.rolling import RollOrder
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.tags import who
from forumbridge.game.tags.definitions import roll_sides
from forumbridge.game.tags.definitions.roll import aimed, as_typed, given_in
from forumbridge.game.tags.definitions.roll_fields import RANK, TARGET, THRESHOLD, roll_fields
from forumbridge.game.tags.grammar.field import Field
from forumbridge.game.tags.grammar.fields import NOTE, WHO, number_in
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.game.tags.tag import GM_ONLY, TagDefinition, example
from forumbridge.game.text.phrases import as_text
from forumbridge.language import Text
from rules.rulebook import Rulebook
from storage.dice import rolls
from storage.dice.roll_terms import Terms
from storage.dice.rolls import Roll

ROLL_NUMBER = Field(
    "number",
    Text("numéro du jet", "roll number"),
    r"(?:(?:le )?jet |roll )?(?:n ?[°o]\.? ?|# ?)?[0-9]+(?: [0-9]{3}(?![0-9]))*",
    number_in,
)
_LIST_OF_TARGETS = re.compile(rf"\b(?:{TARGET.prefix})\b[^|]*(?:,|&| et | and )")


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


def _rulebook_of_roll(post: RunningPost, reading: Reading) -> Rulebook | None:
    roll = rolls.get(post.context.db, reading.get(ROLL_NUMBER) or 0)
    return roll.present.terms.rulebook if roll else None


def _corrected(post: RunningPost, reading: Reading, terms: Terms) -> RollOrder:
    """What the roll had and can no longer use is dropped. What the tag gives never is."""
    order, given = order_of(terms), given_in(reading, terms.rulebook)
    # After the target of an area, a name is one more target, and not who rolls.
    lists_targets = bool(terms.more_targets and _LIST_OF_TARGETS.search(reading.typed.folded))
    if not lists_targets:
        order = _with_roller(post, reading, order)
    if order.skill in terms.rulebook.attributes and "attribute" in given:
        order = replace(order, skill=None)
    order = as_typed(post, reading, order, terms.rulebook)
    order = aimed(order, roll_sides.targets(post, reading, names_too=lists_targets))
    kept = without_unused(order, terms.rulebook)
    typed = {
        name: given[name] for name in ("rank", "difficulty", "bonus", "modifier") if name in given
    }
    return replace(kept, **typed)


def _correct(post: RunningPost, reading: Reading) -> list[Result]:
    roll = _earlier_roll(post, reading)
    order = _corrected(post, reading, roll.present.terms)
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


VOID = TagDefinition(
    keyword=Text("annuler", "void"),
    other_keywords=("annulation",),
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


def _sample_change(rulebook: Rulebook) -> Text:
    levels, used = rulebook.difficulties, rulebook.first_check.uses()
    level = levels.get("easy") or next((each for each in levels.values() if not each.default), None)
    if level and "difficulty" in used:
        return as_text(level.name)
    return as_text("mod +1" if "mod" in used else "Mira")


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    fields = roll_fields(rulebook)
    yield TagDefinition(
        keyword=Text("corriger", "correct"),
        other_keywords=("correction",),
        title=Text("Corriger un jet", "Correcting a roll"),
        examples=(
            example(
                "Le dé reste, les effets suivent",
                "The die stays, the effects follow",
                "[corriger 42 | {change}]",
                "[correct 42 | {change}]",
                change=_sample_change(rulebook),
            ),
        ),
        required=(ROLL_NUMBER,),
        optional=(WHO, fields.skill, fields.check, fields.dice, *fields.circumstances, NOTE),
        effect=_correct,
        roles=GM_ONLY,
        new_names_with=(RANK, THRESHOLD),
        rulebook_of=_rulebook_of_roll,
    )
    yield VOID
