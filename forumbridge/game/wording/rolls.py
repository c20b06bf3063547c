"""Rolls and their corrections. Of a secret roll, only the number is ever told."""

from forumbridge.game.commands.results import RollAmended, Rolled, RollPlanned, RollSkipped
from forumbridge.game.commands.rolls.effects import guarded_armour, takes_effect
from forumbridge.game.text.phrases import (
    Value,
    as_text,
    capitalised,
    joined,
    labelled,
    phrase,
    signed,
)
from forumbridge.game.text.vocabulary import OUTCOMES, name_of
from forumbridge.game.wording.contests import contest_lines, spending_lines
from forumbridge.game.wording.health import effect_lines
from forumbridge.game.wording.lines import Lines, Styled, lines_of, quiet, remark, strong, verdict
from forumbridge.game.wording.working import faces, threshold_breakdown, throw_breakdown
from forumbridge.language import Text
from forumbridge.message import Style
from rules.checks import CheckOdds, percent
from rules.dice.throwing import throw
from rules.rulebook import DEFAULT_HP_NAME, Check, Row
from rules.sheet import Tally
from storage.dice.roll_terms import Purpose, Terms
from storage.dice.rolls import Event, Roll, Version
from storage.origins import Source

EVENTS = {
    Event.ROLLED: Text("lancé", "rolled"),
    Event.CORRECTED: Text("corrigé", "corrected"),
    Event.VOIDED: Text("annulé", "voided"),
    Event.REVEALED: Text("révélé", "revealed"),
    Event.RESTORED: Text("rétabli", "restored"),
}
_PURPOSES = {
    Purpose.DAMAGE: Text("Dégâts", "Damage"),
    Purpose.CARE: Text("Soins", "Care"),
    Purpose.INITIATIVE: Text("Initiative", "Initiative"),
}
_SECRET = Text("secret", "secret")


def roll_title(number: int) -> Text:
    return phrase("Jet n° {n}", "Roll no. {n}", n=str(number))


def event_word(version: Version) -> Text:
    voided_again = version.event is Event.RESTORED and version.void
    return EVENTS[Event.VOIDED if voided_again else version.event]


def what_is_rolled(terms: Terms) -> Text:
    """The skill; and the check or the attribute, where they are not the skill's own."""
    rulebook, ability, check = terms.rulebook, terms.ability, terms.check
    if check is None:
        dice = joined(" ", [*filter(None, [_PURPOSES.get(terms.purpose)]), terms.dice])
        return joined(" · ", [terms.item.name, dice]) if terms.item else dice
    if ability is None:
        return as_text(check.name)
    names = [terms.item.name, ability.name] if terms.item else [ability.name]
    if terms.attribute and terms.attribute != ability.attribute:
        names.append(rulebook.attributes[terms.attribute].name)
    return joined(" · ", names if ability.check == check.key else [check.name, *names])


def targets_of(terms: Terms) -> Text:
    names = joined(", ", [target.name for target in terms.targets])
    return phrase("sur {name}", "on {name}", name=names)


def _attempt(terms: Terms) -> Text:
    parts: list[Value] = [*filter(None, [terms.character]), what_is_rolled(terms)]
    if terms.targets:
        parts.append(targets_of(terms))
    return joined(" · ", parts)


def row_name(row: Row) -> Text | None:
    if row.name:
        return as_text(row.name)
    return OUTCOMES[row.result] if row.result else None


def outcome_name(version: Version) -> Text | None:
    if version.row is None:
        return OUTCOMES[version.outcome] if version.outcome else None
    return row_name(version.row)


def row_lines(version: Version) -> Lines:
    """The outcome's own text and picture."""
    row = version.row
    text: Lines = [[row.text]] if row and row.text else []
    return [*text, [Styled(row.picture, Style.PICTURE)]] if row and row.picture else text


def _result_lines(version: Version) -> Lines:
    terms, name = version.terms, outcome_name(version)
    lines: Lines = [] if terms.threshold is None else [[threshold_breakdown(terms)]]
    thrown = throw_breakdown(version)
    if name is None:
        lines.append([strong(thrown)])
    else:
        good = version.outcome.succeeded if version.outcome else None
        shown = strong(name) if good is None else verdict(name, good)
        lines.append([labelled(thrown, ""), shown])
    lines += row_lines(version)
    if told := amount_breakdown(version):
        lines.append([told])
    return lines


def amount_breakdown(version: Version) -> Text | None:
    """The damage or the care of a check, where it was rolled or has no target to show it."""
    terms, amount = version.terms, version.amount
    if terms.check is None or amount is None or (terms.targets and not version.effect_dice):
        return None
    heals = terms.ability and terms.ability.heals
    text = joined(" ", [_PURPOSES[Purpose.CARE if heals else Purpose.DAMAGE], amount])
    if not version.effect_dice:
        return text
    thrown = faces(version.effect_dice)
    return joined("", [text, " (", Text(thrown.fr.lower(), thrown.en.lower()), ")"])


def roll_lines(roll: Roll, title: Text) -> Lines:
    version = roll.present
    if version.hidden:
        return [[strong(title), " · ", _SECRET]]
    return [
        [strong(title), " · ", _attempt(version.terms)],
        *remark(version.terms.note),
        *_result_lines(version),
    ]


def _guard(terms: Terms) -> Text:
    armour = name_of(Tally.AC, terms.rulebook)
    at_none, at_five = (guarded_armour(terms, ac) for ac in (0, 5))
    if (at_none, at_five) == (0, 10):
        change = phrase("{x} doublée", "{x} doubled", x=armour)
    elif at_five - at_none == 5:
        change = joined(" ", [armour, signed(at_none) if at_none else "+0"])
    else:
        change = phrase("{x} en renfort", "{x} reinforced", x=armour)
    return capitalised(change) + Text(
        "contre le prochain coup brut de ce message.", "against the next raw blow in this post."
    )


@lines_of.register
def _rolled(result: Rolled) -> Lines:
    roll = result.roll
    lines = roll_lines(roll, roll_title(roll.number)) + effect_lines(result.effects)
    lines += spending_lines(result.items)
    return [*lines, [_guard(roll.present.terms)]] if raises_armour(result) else lines


def raises_armour(result: Rolled) -> bool:
    roll, terms = result.roll, result.roll.present.terms
    # A roll from the page has no post, so no blow can follow it.
    guards = terms.ability and terms.ability.armour and roll.origin.source is not Source.PAGE
    return bool(guards and terms.character_id) and takes_effect(roll.present) and not result.beaten


def _before(old: Version, new: Version) -> Text:
    threshold, name = old.judged.threshold, outcome_name(old)
    parts: list[Value] = [_attempt(old.terms)]
    if threshold is not None:
        parts.append(phrase("seuil {n}", "threshold {n}", n=threshold))
    if old.judged.total != new.judged.total:
        parts.append(phrase("total {n}", "total {n}", n=old.judged.total))
    if len(old.judged.dice) == 1 and old.judged.dice == new.judged.dice:
        kept = Text("Même dé.", "Same die.")
    else:
        kept = Text("Aucun dé n'est relancé.", "No die is rolled again.")
    return kept + labelled(Text("Avant", "Before"), joined(", ", [*parts, *filter(None, [name])]))


@lines_of.register
def _amended(result: RollAmended) -> Lines:
    roll, version = result.roll, result.roll.present
    title = joined(" ", [roll_title(roll.number), event_word(version)])
    if version.hidden:
        return roll_lines(roll, title)
    if version.void and version.event is not Event.REVEALED:
        lines: Lines = [[strong(title), " · ", _attempt(version.terms)]]
    else:
        lines = roll_lines(roll, title)
    if version.event is Event.CORRECTED:
        lines.append([quiet(_before(roll.versions[-2], version))])
    elif version.event is Event.REVEALED and version.void:
        lines.append([Text("Ce jet a été annulé.", "This roll was voided.")])
    if version.reason:
        lines.append([labelled(Text("Motif", "Reason"), version.reason)])
    lines += spending_lines(result.items) + contest_lines(result.contests)
    return lines + effect_lines(result.effects)


@lines_of.register
def _planned(result: RollPlanned) -> Lines:
    terms = result.terms
    title = Text("Jet secret", "Secret roll") if terms.secret else Text("Jet", "Roll")
    lines: Lines = [[strong(title), " · ", _attempt(terms)], *remark(terms.note)]
    if terms.threshold is not None:
        lines.append([threshold_breakdown(terms)])
    lines += [[text] for text in odds_lines(result)]
    if stake := _stake(terms):
        lines.append([labelled(Text("En cas de réussite", "On a success"), stake)])
    return lines


def odds_by_outcome(check: Check, odds: CheckOdds) -> list[tuple[Text, int]]:
    """Each outcome's name and its percentage."""
    return [
        (row_name(row) or as_text(row.text or number), percent(chance))
        for number, (row, chance) in enumerate(zip(check.outcomes, odds.rows, strict=True), 1)
    ]


def odds_lines(planned: RollPlanned) -> list[Text]:
    """The chance of success, and those of the outcomes where they have names of their own."""
    check, odds, lines = planned.terms.check, planned.odds, []
    if check is None:
        return []
    if check.can_succeed:
        n = planned.success_percent
        lines.append(phrase("{n} % de chances de réussite", "{n}% chance of success", n=n))
    if odds and any(row.name or not row.result for row in check.outcomes):
        each = (phrase("{x} {n} %", "{x} {n}%", x=x, n=n) for x, n in odds_by_outcome(check, odds))
        lines.append(joined(" · ", each))
    if odds and odds.estimated:
        lines.append(Text("Ces chances sont estimées.", "These odds are estimated."))
    return lines


def _stake(terms: Terms) -> Text | None:
    if weapon := terms.weapon:
        amount = weapon.text if terms.damage is None else terms.damage
        if terms.raw:
            return phrase("dégâts bruts {n}", "raw damage {n}", n=amount)
        return phrase("dégâts {n}", "damage {n}", n=amount)
    heals = terms.ability.heals if terms.ability and terms.target else None
    if heals is None:
        return None
    most = throw(heals, terms.names, lambda draw: draw.sides).total
    hp = name_of(Tally.HP, terms.rulebook)
    return phrase("jusqu'à +{n} {hp}", "up to +{n} {hp}", n=most, hp=hp)


def unconscious(name: str, hp_name: Value = DEFAULT_HP_NAME) -> Text:
    return phrase(
        "{name} est hors de combat (0 {hp}) et ne fait pas de jet.",
        "{name} is unconscious (0 {hp}) and makes no roll.",
        name=name,
        hp=hp_name,
    )


@lines_of.register
def _skipped(result: RollSkipped) -> Lines:
    return [[unconscious(result.name, result.hp_name)]]
