"""The fields of a roll, and those that a rulebook's skills, checks and difficulties make."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from forumbridge.folding import fold
from forumbridge.game.errors import GameError
from forumbridge.game.tags.fields import (
    ARROW,
    DICE,
    DIGITS,
    NOTHING,
    NUMBER,
    RAW,
    WHO,
    AnyField,
    Field,
    NameField,
    any_of,
    check_no_loose_sign,
    choice,
    chooser,
    dice_in,
    flag,
    number_after,
    number_in,
)
from forumbridge.game.tags.scanning import Piece
from forumbridge.game.vocabulary import bonus_label, firm_spellings
from forumbridge.language import Text
from forumbridge.phrases import as_text, phrase, signed
from rules.rulebook import Rulebook, Thing

_HARM = r"(?:degats?|damages?)"
_RAW = r"(?:bruts?|raw)"
_NO_NUMBER_NEXT = rf"\b(?!(?: {_RAW})? ?[:=]? ?[+-]? ?[0-9])"
_BEFORE_DAMAGE = rf"(?:{_HARM}(?: {_RAW})?|{_RAW}(?: {_HARM})?) ?[:=]? ?"
_STATED = rf" ?\( ?{NUMBER} ?\)"

MODIFIER = Field(
    "modifier", Text("mod", "mod"), number_after("modificateur", "modifier", "mod"), number_in
)
RANK = Field("rank", Text("rang", "rank"), number_after("rang", "rank"), number_in)
THRESHOLD = Field(
    "threshold",
    Text("seuil", "threshold"),
    NOTHING,
    number_in,
    second_pattern=number_after("seuil", "threshold"),
)
MALUS = Field("malus", MODIFIER.label, NOTHING, number_in, second_pattern=rf"- ?{DIGITS}")
AGAINST = r"contre|against|versus|vs\b\.?"
TARGET = NameField(
    "target_id",
    Text("sur", "on"),
    f"sur|on|{AGAINST}",
    ("sur", "contre", "on", "against"),
    second_prefix=rf"(?:cibles?|targets?)\b|{ARROW}",
)
SECRET = flag("secret", "secret")


@dataclass(frozen=True)
class RollFields:
    """Each is named after the field of ``RollOrder`` that it sets."""

    skill: Field[str]
    check: Field[str]
    dice: Field[str]
    free_dice: Field[str]  # where no bonus can follow them
    circumstances: tuple[AnyField, ...]
    item: Field[str]
    opposing: Field[str]  # the skill of the other side


def things_field(
    name: str, label: Text, things: Mapping[str, Thing], sample: str = ""
) -> Field[str]:
    """Make a field that names one of these things.

    ``sample``, or the first, is offered when it is missing.
    """
    offered = things.get(sample) or next(iter(things.values()), None)
    return choice(
        name,
        label,
        {key: firm_spellings(thing) for key, thing in things.items()},
        as_text(offered.name) if offered else None,
        {key: thing.spellings for key, thing in things.items()},
    )


@lru_cache(maxsize=8)
def roll_fields(rulebook: Rulebook) -> RollFields:
    skill = things_field("skill", Text("compétence", "skill"), rulebook.skills, "vigilance")
    checks = {key: check.spellings for key, check in rulebook.checks.items()}
    dice = Field(
        "dice", Text("dés", "dice"), NOTHING, partial(_dice, rulebook), second_pattern=DICE
    )
    circumstances: list[AnyField] = [
        _bonus_field(rulebook),
        MODIFIER,
        MALUS,
        RANK,
        THRESHOLD,
        TARGET,
    ]
    if rulebook.difficulties:
        circumstances.insert(0, _difficulty_field(rulebook))
    if "attribute" in rulebook.used_by_checks or any(a.check for a in rulebook.attributes.values()):
        label = Text("attribut", "attribute")
        circumstances.append(things_field("attribute", label, rulebook.attributes))
    if rulebook.gauges:
        circumstances += [_damage_field(rulebook), *([RAW] if rulebook.armour else [])]
    items = {key: item.spellings for key, item in rulebook.items.items()}
    item = choice("item", Text("objet", "item"), {}, second_options=items)
    circumstances += [item] if items else []
    return RollFields(
        skill=replace(
            skill,
            unless=("check", "attribute", "threshold", "dice", "item"),
            after_a_target=Text("contre", "against"),
        ),
        check=choice("check", Text("jet", "check"), {}, second_options=checks),
        dice=dice,
        free_dice=replace(dice, meaning=partial(dice_in, rulebook=rulebook)),
        circumstances=tuple(circumstances),
        item=item,
        opposing=_opposing_field(rulebook),
    )


def _difficulty_field(rulebook: Rulebook) -> Field[str]:
    """Make the difficulty's field. Its value may follow in parentheses, as a rulebook prints it."""
    levels = rulebook.difficulties
    field = things_field("difficulty", Text("difficulté", "difficulty"), levels)

    def meaning(typed: str) -> str:
        level, stated = levels[field.meaning(typed)], re.search(_STATED + "$", fold(typed))
        if stated is None or number_in(stated[0]) == level.value:
            return level.key
        text = phrase(
            "La difficulté « {name} » vaut {value}. Tout autre modificateur s'écrit avec « mod ».",
            "The difficulty “{name}” is worth {value}. Any other modifier is written with “mod”.",
            name=level.name,
            value=signed(level.value),
        )
        raise GameError(text)

    pattern = f"(?:{field.pattern}|{field.second_pattern}){_STATED}|{field.second_pattern}"
    return replace(field, meaning=meaning, second_pattern=pattern)


def _opposing_field(rulebook: Rulebook) -> Field[str]:
    """Make the field of ``contre esquive``, or of the end of ``against Drax's Vigilance``."""
    rollable = {key: each.spellings for key, each in rulebook.abilities.items() if each.check}
    opening, choose = rf"(?:(?:{AGAINST}) ?:? ?(?:l[ea] |l'|s[ao]n? )?|'s )", chooser(rollable)
    return Field(
        "opposing",
        Text("contre", "against"),
        NOTHING,
        lambda typed: choose(re.sub(f"^{opening}", "", fold(typed))),
        second_pattern=opening + any_of(word for words in rollable.values() for word in words),
    )


def _dice(rulebook: Rulebook, typed: str) -> str:
    check_no_loose_sign(typed)
    return dice_in(typed, rulebook)


def _bonus_field(rulebook: Rulebook) -> Field[int]:
    """Even a game with no bonus has it, to say what a bare ``+2`` should be."""
    label, bonus = bonus_label(rulebook), rulebook.bonus

    def meaning(typed: str) -> int:
        number = number_in(typed)
        if bonus and 0 <= number <= bonus.max:
            return number
        if bonus:
            text = phrase(
                "Le {label} va de 0 à +{most}. Tout autre modificateur s'écrit avec « mod ».",
                "The {label} goes from 0 to +{most}. Any other modifier is written with “mod”.",
                label=label,
                most=bonus.max,
            )
        else:
            text = Text(
                "Ce jeu n'a pas de bonus. Un modificateur s'écrit avec « mod ».",
                "This game has no bonus. A modifier is written with “mod”.",
            )
        raise GameError(text, fix=f"mod {number:+}")

    names = bonus.spellings if bonus else ()
    after = "|".join(re.escape(fold(name)) for name in dict.fromkeys(names)) or NOTHING
    before = number_after(label.fr, label.en, "bonus", *names)
    named = rf"{before}|{NUMBER} ?(?:{after}){_NO_NUMBER_NEXT}"
    return Field("bonus", label, rf"{named}|(?:\+ ?)?{DIGITS}", meaning)


def _damage_field(rulebook: Rulebook) -> Field[tuple[int | str, bool]]:
    """Its meaning is a number or an expression, and whether it is raw."""

    def meaning(typed: str) -> tuple[int | str, bool]:
        folded = fold(typed)
        before = re.match(f"(?:{_BEFORE_DAMAGE})?", folded)
        dice = re.match(DICE, folded[before.end() if before else 0 :])
        is_raw = bool(before and re.search(_RAW, before[0]))
        if dice is None:
            return abs(number_in(typed)), is_raw
        check_no_loose_sign(typed)
        return dice_in(dice[0], rulebook), is_raw

    def pattern(amount: str) -> str:
        return rf"{_BEFORE_DAMAGE}{amount}(?: ?(?:pv|hp))?|{amount} ?{_HARM}{_NO_NUMBER_NEXT}"

    label = Text("dégâts", "damage")
    return Field("damage", label, pattern(NUMBER), meaning, second_pattern=pattern(DICE))


# No word brings these in: a name becomes one of them by where it stands.
MORE_TARGETS = NameField("more_target_ids", TARGET.label)
OPPONENTS = NameField("opponent_ids", Text("contre", "against"))


def regrouped(fields: RollFields, folded: str, pieces: Sequence[Piece]) -> list[Piece]:
    """Give a second name or a second skill to the side that it follows.

    ``fields`` must be the tag's own: the same rulebook's, made again, would not be equal to them.
    """
    done = list[Piece]()
    means = [each for each in pieces if each.field in (fields.skill, fields.item)]
    for piece in pieces:
        last = done[-1] if done else Piece(None, 0, 0)
        is_joined = "|" not in folded[last.end : piece.start]
        if piece.field is WHO and is_joined:
            if last.field in (fields.opposing, OPPONENTS):
                piece = replace(piece, field=OPPONENTS)
            elif last.field in (TARGET, MORE_TARGETS) and any(p.field is WHO for p in done):
                piece = replace(piece, field=MORE_TARGETS)
        elif last.field is TARGET and re.match(AGAINST, folded[last.start :]):
            is_second = piece in (means if is_joined else means[1:]) and len(means) > 1
            if (is_second and piece.field is fields.skill) or folded[piece.start] == "'":
                done[-1] = replace(last, field=OPPONENTS)
                piece = replace(piece, field=piece.field and fields.opposing)
        done.append(piece)
    return done
