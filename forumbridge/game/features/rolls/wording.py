"""A roll in words, with its working. Of a secret roll, only the number is ever told."""

from collections.abc import Iterable, Iterator, Sequence

from forumbridge.game.results import Lines, Styled, heading, remark, strong, verdict
from forumbridge.game.vocabulary import OUTCOMES, name_of
from forumbridge.language import Text
from forumbridge.message import Style
from forumbridge.phrases import Value, as_text, joined, labelled, phrase, signed
from rules.checks import CheckOdds, percent
from rules.dice.expressions import DiceTerm, Expression
from rules.dice.throwing import Die
from rules.rulebook import DEFAULT_HP_NAME, Check, OutcomeRow
from storage.roll_terms import Purpose, Terms
from storage.rolls import Event, Roll, Version

EVENTS = {
    Event.ROLLED: phrase("rolled"),
    Event.CORRECTED: phrase("corrected"),
    Event.VOIDED: phrase("voided"),
    Event.REVEALED: phrase("revealed"),
    Event.RESTORED: phrase("restored"),
}
_PURPOSES = {
    Purpose.DAMAGE: phrase("Damage"),
    Purpose.CARE: phrase("Care"),
    Purpose.INITIATIVE: phrase("Initiative"),
}
_SECRET = phrase("secret")


def roll_title(number: int) -> Text:
    return phrase("Roll no. {n}", n=str(number))


def event_word(version: Version) -> Text:
    voided_again = version.event is Event.RESTORED and version.void
    return EVENTS[Event.VOIDED if voided_again else version.event]


def what_is_rolled(terms: Terms) -> Text:
    """Return the skill; and the check or the attribute, where they are not the skill's own."""
    rulebook, ability, check = terms.rulebook, terms.ability, terms.check
    if check is None:
        dice = joined(" ", [*filter(None, [_PURPOSES.get(terms.purpose)]), terms.dice])
        return joined(" · ", [terms.item.name, dice]) if terms.item else dice
    if ability is None:
        return as_text(terms.label or check.name)
    names = [terms.item.name, ability.name] if terms.item else [ability.name]
    if terms.attribute and terms.attribute != ability.attribute:
        names.append(rulebook.attributes[terms.attribute].name)
    return joined(" · ", names if ability.check == check.key else [check.name, *names])


def targets_of(terms: Terms) -> Text:
    names = joined(", ", [target.name for target in terms.targets])
    return phrase("on {name}", name=names)


def attempt_text(terms: Terms) -> Text:
    parts: list[Value] = [*filter(None, [terms.character]), what_is_rolled(terms)]
    if terms.targets:
        parts.append(targets_of(terms))
    return joined(" · ", parts)


def row_name(row: OutcomeRow) -> Text | None:
    if row.name:
        return as_text(row.name)
    return OUTCOMES[row.result] if row.result else None


def outcome_name(version: Version) -> Text | None:
    if version.row is None:
        return OUTCOMES[version.outcome] if version.outcome else None
    return row_name(version.row)


def row_lines(version: Version) -> Lines:
    """Return the outcome's own text and picture."""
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
    """Return the damage or the care of a check, where it was rolled or has no target to show it."""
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
        return [[*heading(title), " · ", _SECRET]]
    return [
        [*heading(title), " · ", attempt_text(version.terms)],
        *remark(version.terms.note),
        *_result_lines(version),
    ]


def odds_by_outcome(check: Check, odds: CheckOdds) -> list[tuple[Text, int]]:
    """Return each outcome's name and its percentage."""
    return [
        (row_name(row) or as_text(row.text or number), percent(chance))
        for number, (row, chance) in enumerate(zip(check.outcomes, odds.rows, strict=True), 1)
    ]


def unconscious(name: str, hp_name: Value = DEFAULT_HP_NAME) -> Text:
    return phrase("{name} is unconscious (0 {hp}) and makes no roll.", name=name, hp=hp_name)


def _part_label(name: str, terms: Terms) -> Value:
    rulebook = terms.rulebook
    if name == "wound":
        states = (state for gauge in rulebook.gauges.values() for state in gauge.states)
        fitting = (state.name for state in states if state.wound == terms.penalty)
        return next(fitting, phrase("wounds"))
    if name == "difficulty" and terms.difficulty:
        return rulebook.difficulties[terms.difficulty].name
    if name == "bonus" and rulebook.bonus:
        return rulebook.bonus.name
    if name == "rank":
        return phrase("rank")
    if name == "level":
        return phrase("level")
    return name_of(terms.attribute or name if name == "attribute" else name, rulebook)


def _parts(expression: Expression, terms: Terms) -> list[Text]:
    """List each name that counts. After the first, its sign says which way it pulls."""
    names, rolled, parts = terms.names, (0,) * len(expression.dice), []
    whole = expression.value(names, rolled)
    for name in expression.names:
        value = names.get(name, 0)
        pull = whole - expression.value(names | {name: 0}, rolled) if value else 0
        leads = name == expression.names[0] and (name == "rank" or not expression.dice)
        if name == "mod" and terms.states:
            shares = (("mod", terms.modifier), *terms.states)
            way = -1 if pull * value < 0 else 1
            parts += [joined(" ", [label, signed(way * n)]) for label, n in shares if n]
        elif value or (leads and name == "rank"):
            figure = value if leads else signed(-value if pull * value < 0 else value)
            parts.append(joined(" ", [_part_label(name, terms), figure]))
    return parts


def _with_parts(text: Text, parts: Sequence[Value]) -> Text:
    return joined("", [text, " (", joined(", ", parts), ")"]) if parts else text


def goal_sign(terms: Terms) -> str:
    return terms.goal.replace("<=", "≤").replace(">=", "≥")


def working(version: Version) -> Iterator[Text]:
    """Yield what a compact reply leaves out of a roll: where each of its figures comes from."""
    terms, judged = version.terms, version.judged
    if terms.check and terms.check.threshold and terms.given_threshold is None:
        yield threshold_breakdown(terms)
    if [die.throws for die in judged.dice] != [(judged.total,)]:
        yield throw_breakdown(version)
    if version.effect_dice and (amount := amount_breakdown(version)):
        yield amount


def threshold_breakdown(terms: Terms) -> Text:
    """Write the threshold and all that went into it. It is empty for a roll that has none."""
    if terms.threshold is None:
        return as_text("")
    if terms.goal:
        return phrase("Total {sign} {n}", sign=goal_sign(terms), n=terms.threshold)
    expression = terms.check.threshold if terms.check and terms.given_threshold is None else None
    parts: Sequence[Value] = _parts(expression, terms) if expression else []
    if expression and expression.tree == "difficulty":
        parts = [_part_label("difficulty", terms)]
    return _with_parts(phrase("Threshold {n}", n=terms.threshold), parts)


def faces(dice: Sequence[Die]) -> Text:
    """A die that is dropped stands in parentheses, and one thrown again shows each throw."""
    throws = (
        ("+".join(map(str, die.throws)).replace("+", "→", die.is_rerolled), die.kept)
        for die in dice
    )
    shown = ", ".join(face if kept else f"({face})" for face, kept in throws)
    if not dice:
        return phrase("No dice")
    return joined(" ", [phrase("Die") if len(dice) == 1 else phrase("Dice"), shown])


def throw_breakdown(version: Version) -> Text:
    """Return the faces, then the total if it is anything else than the one face."""
    terms, judged = version.terms, version.judged
    expression, pieces = terms.expression, [faces(judged.dice)]
    term = expression.tree
    if not (
        isinstance(term, DiceTerm) and [die.throws for die in judged.dice] == [(judged.total,)]
    ):
        counts = isinstance(term, DiceTerm) and term.goal is not None
        total = phrase("hits {n}", n=judged.total) if counts else None
        total = total or phrase("total {n}", n=judged.total)
        pieces.append(_with_parts(total, _parts(expression, terms)))
    if terms.check and "margin" in terms.check.outcome_names and judged.threshold is not None:
        pieces.append(phrase("margin {n}", n=signed(judged.margin or 0)))
    return joined(" · ", pieces)


def roll_figures(roll: Roll) -> Iterable[object]:
    """Return those of the roll as it now stands. Earlier versions were in earlier replies."""
    version, judged = roll.present, roll.present.judged
    ruling = version.event, version.outcome, version.void, version.hidden
    thrown = judged.dice, judged.die, judged.total, judged.threshold, judged.margin, judged.row
    return ruling, thrown, version.effect_dice, version.amount
