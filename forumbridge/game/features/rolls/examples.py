"""Examples of rolls in the words of a rulebook. Each one runs in that game."""

from collections.abc import Iterator

from forumbridge.game.tags.definition import Example, example
from forumbridge.game.vocabulary import bonus_label
from forumbridge.language import Text
from forumbridge.phrases import Value, as_text, joined, phrase
from rules.rulebook import Ability, Check, Rulebook

_MOST_CHECKS = 12


def sample_ability(rulebook: Rulebook, preferred: str = "") -> Ability | None:
    """Pick an ability that is rolled and does not heal: ``preferred`` if the game has it."""
    abilities = [*rulebook.skills.values(), *rulebook.attributes.values()]
    rollable = [each for each in abilities if each.check]
    return max(rollable, key=lambda each: (each.key == preferred, not each.heals), default=None)


def short_name(ability: Ability) -> Text:
    return phrase("Ranged") if {"Tir", "Ranged"} <= set(ability.words) else as_text(ability.name)


def roll_tag(who: Value, what: Value, check: Check, *fields: Value | None) -> Text:
    threshold = phrase("threshold 10") if check.needs_threshold else None
    parts = [part for part in (who, what, threshold, *fields) if part]
    return phrase("[roll {x}]", x=joined(" | ", parts))


def _subject(rulebook: Rulebook, preferred: str) -> tuple[Ability | None, Text, Check]:
    ability = sample_ability(rulebook, preferred)
    check = rulebook.check_for(ability.key if ability else None)
    return ability, as_text((ability or check).name), check


def roll_examples(rulebook: Rulebook) -> Iterator[Example]:
    ability, name, check = _subject(rulebook, "ranged_weapons")
    yield _first(rulebook, name, check)
    _, other, other_check = _subject(rulebook, "vigilance")
    several = phrase("Several characters")
    yield Example(several, roll_tag("Kaël, Mira", other, other_check))
    if ability and "rank" in check.uses() and not any(map(rulebook.is_on_sheets, check.uses())):
        rank = phrase("rank {n}", n=ability.max // 2 + 1)
        tag = roll_tag(phrase("Guard x4"), name, check, rank)
        yield Example(phrase("NPCs with no sheet"), tag)
    yield from _effects(rulebook, ability, check)
    yield from _other_checks(rulebook, check, ability)
    if check.reads_threshold and not check.needs_threshold:
        purpose = phrase("A threshold of your choosing")
        yield Example(purpose, roll_tag("Kaël", name, check, phrase("threshold 12")))
    _, name, check = _subject(rulebook, "survival")
    purpose = phrase("A note, a hidden result")
    if uses_mod := "mod" in check.uses():
        purpose = phrase("Another modifier, a note, a hidden result")
    note = phrase('"storm"')
    yield Example(purpose, roll_tag("Kaël", name, check, "mod -1" * uses_mod, note, "secret"))


def _first(rulebook: Rulebook, name: Text, check: Check) -> Example:
    levels, used = rulebook.difficulties, check.uses()
    level = levels.get("hard") or next((each for each in levels.values() if not each.default), None)
    difficulty = level.name if level and "difficulty" in used else None
    bonus = f"+{min(2, rulebook.bonus.max)}" if rulebook.bonus and "bonus" in used else None
    extras = [
        *([phrase("its difficulty")] if difficulty else []),
        *([phrase("the {x}", x=bonus_label(rulebook))] if bonus else []),
    ]
    purpose = phrase("A roll")
    if extras:
        listed = phrase("{a} and {b}", a=extras[0], b=extras[1]) if extras[1:] else extras[0]
        purpose = phrase("A roll, with {x}", x=listed)
    return Example(purpose, roll_tag("Kaël", name, check, difficulty, bonus))


def _effects(rulebook: Rulebook, ability: Ability | None, check: Check) -> Iterator[Example]:
    wounds = any(row.takes_weapon and row.gauge in rulebook.gauges for row in check.outcomes)
    if wounds and not (ability and ability.heals):
        name = short_name(ability) if ability else check.name
        attack = phrase("An attack, which wounds on a success")
        rolled = phrase("Rolled damage")
        for purpose, amount in ((attack, "12"), (rolled, "2d6+2")):
            damage = phrase("damage {n}", n=amount)
            yield Example(purpose, roll_tag("Kaël", name, check, phrase("on Mira"), damage))
    for skill in [each for each in rulebook.skills.values() if each.heals][:1]:
        purpose = phrase("{x}: a success heals", x=skill.name)
        on = phrase("on Kaël")
        yield Example(purpose, roll_tag("Mira", skill.name, rulebook.check_for(skill.key), on))


def _needs_someone(rulebook: Rulebook, check: Check) -> bool:
    reads_sheet = any(name == "rank" or rulebook.is_on_sheets(name) for name in check.uses())
    wounds = any(row.damage for row in check.outcomes)
    return reads_sheet or wounds or check.owner_may_roll or check.needs_threshold


def _other_checks(rulebook: Rulebook, shown: Check, ability: Ability | None) -> Iterator[Example]:
    for check in list(rulebook.checks.values())[:_MOST_CHECKS]:
        uses_rank = "rank" in check.uses()
        if check is not shown and _needs_someone(rulebook, check) and (ability or not uses_rank):
            yield Example(as_text(check.name), check_tag(rulebook, check, ability))


def check_tag(rulebook: Rulebook, check: Check, ability: Ability | None = None) -> Text:
    """Return a tag that rolls this check by its name."""
    if not _needs_someone(rulebook, check):
        return phrase("[dice {x}]", x=check.name)
    uses_rank = "rank" in check.uses()
    skill = ability.name if ability and uses_rank else None
    wounds = any(row.damage for row in check.outcomes)
    target = phrase("on Mira") if wounds and not uses_rank else None
    return roll_tag("Kaël", check.name, check, skill, target)


def dice_examples(rulebook: Rulebook) -> Iterator[Example]:
    yield example("Any dice", '[dice 2d6+3 | "loot"]')
    for check in list(rulebook.checks.values())[:_MOST_CHECKS]:
        if not _needs_someone(rulebook, check):
            yield Example(as_text(check.name), check_tag(rulebook, check))
