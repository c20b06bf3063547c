"""The compact reply: one line for each roll, with the working kept apart."""

from dataclasses import replace
from functools import singledispatch

from forumbridge.game.commands.results import Contested, Result, Rolled
from forumbridge.game.text.phrases import Value, joined, labelled, phrase, quoted
from forumbridge.game.wording import rolls
from forumbridge.game.wording.contests import contest_lines
from forumbridge.game.wording.health import effect_lines
from forumbridge.game.wording.lines import Lines, Part, lines_of, quiet, strong, verdict
from rules.roll import Outcome
from storage.dice.rolls import Version

_CRITICAL = {Outcome.CRITICAL_SUCCESS: "★", Outcome.CRITICAL_FAILURE: "✖"}


@singledispatch
def summary_of(result: Result) -> tuple[Lines, Lines]:
    """What is shown, and the working behind it. Most results are short enough as they are."""
    return lines_of(result), []


@summary_of.register
def _rolled(result: Rolled) -> tuple[Lines, Lines]:
    roll, version, full = result.roll, result.roll.present, lines_of(result)
    if version.hidden:
        return full, []
    effects = effect_lines(replace(change, armour=None) for change in result.effects)
    terms = version.terms
    who: list[Part] = [strong(terms.character), " · "] if terms.character else []
    what = rolls.what_is_rolled(terms)
    if terms.targets and not effects:
        what = joined(" ", [what, rolls.targets_of(terms)])
    first: list[Part] = [*who, labelled(what, ""), *_outcome(version)]
    amount = rolls.amount_breakdown(version)
    for parts in effects or ([[amount]] if amount else []):
        first += [" · ", *parts]
    if terms.note:
        first += [" ", quiet(quoted(terms.note))]
    first += [
        " ",
        quiet(phrase("n°\N{NO-BREAK SPACE}{n}", "no.\N{NO-BREAK SPACE}{n}", n=str(roll.number))),
    ]
    told_apart = rolls.row_lines(version)
    working = rolls.roll_lines(roll, rolls.roll_title(roll.number)) + effect_lines(result.effects)
    others = [parts for parts in full if parts not in working]
    return [first, *told_apart, *others], [parts for parts in working if parts not in told_apart]


@summary_of.register
def _contested(result: Contested) -> tuple[Lines, Lines]:
    effects = effect_lines(replace(change, armour=None) for change in result.effects)
    pieces = contest_lines(result.contests) + effects
    if len(result.contests) == len(effects) == 1:
        pieces = [[*pieces[0], " ", *pieces[1]]]
    return pieces, lines_of(result)


def _outcome(version: Version) -> list[Part]:
    name, total = rolls.outcome_name(version), version.judged.total
    if name is None:
        return [strong(total)]
    shown: Value = name
    if version.outcome and (sign := _CRITICAL.get(version.outcome)):
        shown = joined("\N{NO-BREAK SPACE}", [sign, name])
    styled = verdict(shown, version.outcome.succeeded) if version.outcome else strong(shown)
    return [styled, joined("", [" (", total, ")"])]
