"""The fields of a roll, and what they say together."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from forumbridge.game.errors import GameError, refusal
from forumbridge.game.tags.fields import (
    NET,
    RAW,
    WHO,
    Field,
    Piece,
    flag,
    free_text,
    names_field,
    number_field,
    thing_field,
)
from forumbridge.game.tags.numbers import check_no_loose_sign, dice_in
from forumbridge.game.tags.reading import Reading
from forumbridge.game.vocabulary import bonus_label
from forumbridge.phrases import phrase, quoted, signed
from rules.rulebook import Rulebook

_MOD = phrase("the modifier")
_ANY_NUMBER = "equals? of? number|signed"


def _modifier(piece: Piece) -> int:
    return -abs(piece.number) if piece.get("malus") else piece.number


MODIFIER = Field(
    "modifier", _MOD, (f"mod|malus {_ANY_NUMBER}", "signed malus $"), _modifier, repeats=True
)
RANK = number_field("rank", phrase("the rank"), f"rank {_ANY_NUMBER}")
THRESHOLD = number_field("threshold", phrase("the threshold"), f"threshold {_ANY_NUMBER}")
_THE_TARGET = phrase("the target")
TARGET = names_field("target_id", _THE_TARGET, "on")
# They oppose the roll, or with nothing to oppose it with, they are its targets.
OPPONENTS = names_field("opponent_ids", _THE_TARGET, "against")
OPPOSING: Field[Piece] = Field(
    "opposing",
    phrase("the opposing roll"),
    ("against article? skill|attribute|check",),
    lambda piece: piece,
    lists_into=OPPONENTS.name,
)
SECRET = flag("secret")
SKILL = replace(
    thing_field("skill", phrase("the skill")),
    repeats=True,
    lists_into=TARGET.name,
    unless=("check", "attribute", "threshold", "dice", "item", "rank", "label", "goal"),
)
CHECK = thing_field("check", phrase("the check"))
# With a rank or a threshold, any word is a skill.
LABEL = replace(
    free_text("label", SKILL.label), unless=("skill", "check", "attribute", "dice", "item")
)
# A bonus or a rank, and with its sign a bonus or a modifier, by what stands beside it.
BARE_NUMBER: Field[Piece] = Field("bare_number", _MOD, ("number",), lambda piece: piece)
SIGNED: Field[Piece] = Field("bonus", _MOD, ("signed",), lambda piece: piece, repeats=True)
_NAMED_BONUS = number_field(
    "bonus",
    phrase("the bonus"),
    f"bonus of? bonus? {_ANY_NUMBER}",
    "number|signed of? bonus bonus?",
)


def _goal(piece: Piece) -> tuple[str, int]:
    sign = "<" if piece.get("under") else piece.words[0].text.replace("≥", ">=").replace("≤", "<=")
    return sign.replace(" ", ""), piece.number


GOAL = Field("goal", THRESHOLD.label, ("under|compare number",), _goal)


def _unclear_difficulty(piece: Piece) -> int:
    raise refusal(
        "This game names its difficulties. A number is a “threshold”, or a “mod” with its sign."
    )


def _difficulty(rulebook: Rulebook, piece: Piece) -> str:
    """Its value may follow in parentheses, as a rulebook prints it."""
    level = rulebook.difficulties[piece.get("difficulty")]
    if piece.get("(") and piece.number != level.value:
        raise refusal(
            "The difficulty “{name}” is worth {value}. Any other modifier is written with “mod”.",
            name=level.name,
            value=signed(level.value),
        )
    return level.key


def _dice(rulebook: Rulebook, piece: Piece) -> str:
    check_no_loose_sign(piece.text)
    return dice_in(piece.get("dice"), rulebook)


def _damage(rulebook: Rulebook, piece: Piece) -> int | str:
    return _dice(rulebook, piece) if piece.get("dice") else abs(piece.number)


def dice_field(rulebook: Rulebook, takes_a_bonus: bool = True) -> Field[str]:
    def meaning(piece: Piece) -> str:
        return _dice(rulebook, piece) if takes_a_bonus else dice_in(piece.get("dice"), rulebook)

    return Field("dice", phrase("the dice"), ("dice",), meaning)


def circumstances(rulebook: Rulebook) -> Iterator[Field[Any]]:
    """Yield what a roll may say besides who rolls what. Each is named as in ``RollOrder``."""
    yield from (
        _NAMED_BONUS,
        SIGNED,
        BARE_NUMBER,
        MODIFIER,
        RANK,
        THRESHOLD,
        TARGET,
        OPPONENTS,
        GOAL,
    )
    label = phrase("the difficulty")
    if rulebook.difficulties:
        forms = ("difficulty ( number|signed )", "difficulty")
        yield Field("difficulty", label, forms, partial(_difficulty, rulebook))
    numbered = (f"difficulty_word {_ANY_NUMBER}".replace("|signed", ""),)
    check = rulebook.first_check
    if check.needs_threshold or (check.threshold and check.threshold.tree == "difficulty"):
        yield number_field("threshold", label, *numbered)
    else:
        yield Field("unclear", label, numbered, _unclear_difficulty)
    if "attribute" in rulebook.used_by_checks or any(a.check for a in rulebook.attributes.values()):
        yield thing_field("attribute", phrase("the attribute"))
    if rulebook.items:
        yield thing_field("item", phrase("the item"))
    if rulebook.gauges:
        amount = "number|signed|dice"
        ways = (
            f"damage|raw|net damage|raw|net? equals? {amount} hp?",
            f"{amount} of? damage raw|net? $",
            "number|dice of? damage",
        )
        yield Field("damage", phrase("the damage"), ways, partial(_damage, rulebook))
        yield from (RAW, NET) if rulebook.armour else ()


def meets_armour(reading: Reading, rulebook: Rulebook) -> bool | None:
    """Tell whether the tag's damage is raw, or None if it does not say."""
    words = (word for piece in reading.pieces if not piece.is_free for word in piece.words)
    said = {sense for word in words for sense in word.senses} & {"raw", "net"}
    if len(said) > 1:
        raise refusal("Damage is raw or net, not both.")
    return said == {"raw"} if said else None


def given_in(reading: Reading, rulebook: Rulebook) -> dict[str, Any]:
    """Return a tag's fields by the names of ``RollOrder``, with each loose number in its place."""
    given = reading.given
    if SKILL not in reading.grammar.fields:
        return given
    skills = reading.pieces_of(SKILL)
    against = next(iter(reading.pieces_of(OPPONENTS)), None)
    # In "Tir contre Jax Esquive", the second skill is his.
    if len(skills) == 2 and against and skills[1].span > against.span and "opposing" not in given:
        given["opposing"] = skills.pop()
    if len(skills) > 1:
        raise _second_skill(reading, skills)
    if skills:
        given["skill"] = skills[0].get("skill")
    given.pop("bonus", None)
    _place_numbers(reading, rulebook, given)
    item = rulebook.items.get(given.get("item", ""))
    return {"skill": item.skill, **given} if item and item.skill else given


def ruling_in(reading: Reading, rulebook: Rulebook) -> dict[str, Any]:
    """Return the fields of a tag that gives only a difficulty and a bonus."""
    given = reading.given
    given.pop("bonus", None)
    _place_numbers(reading, rulebook, given)
    return given


def _second_skill(reading: Reading, skills: list[Piece]) -> GameError:
    error = refusal(
        "{first} and {second}: a roll has only one skill.",
        first=quoted(skills[0].text),
        second=quoted(skills[1].text),
    )
    if not reading.has(TARGET):
        return error
    return error.either(f"vs {skills[1].text}").at(skills[1].span)


def _place_numbers(reading: Reading, rulebook: Rulebook, given: dict[str, Any]) -> None:
    modifiers = reading.all(MODIFIER)
    bonuses = reading.pieces_of(_NAMED_BONUS)
    has_no_sheet = any(piece.is_free for piece in reading.pieces_of(WHO))
    for piece in (*reading.all(SIGNED), *reading.all(BARE_NUMBER)):
        _check_not_counted_twice(reading, rulebook, piece)
        if piece.get("number") and has_no_sheet and not given.keys() & {"rank", "threshold"}:
            given["rank"] = piece.number
        elif piece.number < 0 or piece.is_free:
            modifiers.append(piece.number)
        else:
            bonuses.append(piece)
    given.pop("modifier", None)
    if modifiers:
        given["modifier"] = sum(modifiers)
    if len(bonuses) > 1:
        raise (
            refusal("The bonus is given twice. Any other modifier is written with “mod”.")
            .either(f"mod {bonuses[1].number:+}")
            .at(bonuses[1].span)
        )
    if bonuses:
        given["bonus"] = _bonus(rulebook, bonuses[0])


def _check_not_counted_twice(reading: Reading, rulebook: Rulebook, piece: Piece) -> None:
    """A book prints "facile +2", where the number is the difficulty's own."""
    levels = [x for x in reading.pieces if x.field and x.field.name == "difficulty"]
    level = rulebook.difficulties[levels[0].get("difficulty")] if levels else None
    if level is None or level.value != piece.number or piece.is_free:
        return
    at = reading.pieces.index(piece)
    is_joined = reading.pieces[at - 1] is levels[0] and not reading.separator_before(piece)
    if is_joined or piece.number < 0:
        raise (
            refusal(
                "“{name}” is worth {n} already. Is {n} to be added as well?",
                name=level.name,
                n=signed(piece.number),
            )
            .either("", f"{'| ' * is_joined}{'mod ' * (piece.number < 0)}{piece.text}")
            .at(piece.span)
        )


def _bonus(rulebook: Rulebook, piece: Piece) -> int:
    bonus, number = rulebook.bonus, piece.number
    if bonus and 0 <= number <= bonus.max:
        return number
    if bonus:
        text = phrase(
            "The {label} goes from 0 to +{most}. Any other modifier is written with “mod”.",
            label=bonus_label(rulebook),
            most=bonus.max,
        )
    else:
        text = phrase("This game has no bonus. A modifier is written with “mod”.")
    # "+4" is near "mod +4". A number with no sign may have meant anything.
    fixes = [f"mod {number:+}"] if piece.get("signed", "bonus") else []
    raise GameError(text).either(*fixes).at(piece.span)
