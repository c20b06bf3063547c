"""A fight's steps, and the whole of it at the end of a reply."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from forumbridge.game.commands.results import (
    FightEnded,
    FightShown,
    OrderLeft,
    Result,
    Rolled,
    RoundBegun,
    StateChanged,
)
from forumbridge.game.fight import Fighter, NamedState
from forumbridge.game.text.phrases import Value, as_text, counted, joined, labelled, phrase, signed
from forumbridge.game.wording import health
from forumbridge.game.wording.lines import Lines, lines_of, quiet, remark, strong
from forumbridge.game.wording.rolls import raises_armour
from forumbridge.language import Text
from storage.dice.roll_terms import Terms
from storage.scenes.fight_steps import Action, FightStep

_STEPS = {
    Action.JOIN: Text("Entrée dans l'ordre", "Into the order"),
    Action.LEAVE: Text("Hors de l'ordre", "Out of the order"),
    Action.NEXT_ROUND: Text("Tour suivant", "Next round"),
    Action.END_FIGHT: Text("Fin du combat", "End of the fight"),
}


def round_title(number: int) -> Text:
    return phrase("Tour {n}", "Round {n}", n=number)


def state_text(state: NamedState) -> Text:
    details: list[Value] = []
    if state.rounds_left is not None:
        details.append(counted(state.rounds_left, Text("tour", "round"), Text("tours", "rounds")))
    if state.modifier:
        details.append(joined(" ", ["mod", signed(state.modifier)]))
    if not details:
        return as_text(state.name)
    return joined("", [state.name, " (", joined(", ", details), ")"])


@lines_of.register
def _order_left(result: OrderLeft) -> Lines:
    return [[labelled(_STEPS[Action.LEAVE], joined(", ", result.names))]]


@lines_of.register
def _round_begun(result: RoundBegun) -> Lines:
    ended: Lines = [[_state_ended([name], state)] for name, state in result.ended_states]
    return [[strong(round_title(result.round))], *ended]


def _state_ended(names: Sequence[str], state: str) -> Text:
    text = phrase("fin de l'état « {x} »", "the state “{x}” ends", x=state)
    return labelled(joined(", ", names), text)


@lines_of.register
def _state_changed(result: StateChanged) -> Lines:
    if result.ended:
        return [[_state_ended(result.names, result.state.name)], *remark(result.reason)]
    who = labelled(joined(", ", result.names), "")
    return [[who, strong(state_text(result.state))], *remark(result.reason)]


@lines_of.register
def _fight_ended(result: FightEnded) -> Lines:
    when = phrase(", au tour {n}.", ", in round {n}.", n=result.round)
    lines: Lines = [[strong(_STEPS[Action.END_FIGHT]), when]]
    ended = Text("Les états prennent fin avec lui.", "Named states end with it.")
    return [*lines, [quiet(ended)]] if result.had_states else lines


def _standing(name: Value, fighter: Fighter) -> Value:
    parts = [health.state(fighter.character), *map(state_text, fighter.states)]
    told = joined(" · ", [part for part in parts if part.fr])
    return labelled(name, told) if told.fr else name


def _rows(fighters: Sequence[Fighter]) -> list[tuple[Fighter, Value]]:
    """Neighbours of one batch who stand alike share a row, so that a crowd fits a phone."""

    def likeness(fighter: Fighter) -> object:
        character = fighter.character
        return character.batch or character.id, fighter.roll_number, _standing("", fighter)

    rows = []
    for _, run in groupby(fighters, key=likeness):
        first, *others = run
        numbers = (each.character.name.removeprefix(first.character.batch) for each in others)
        rows.append((first, _standing(",".join([first.character.name, *numbers]), first)))
    return rows


@lines_of.register
def _fight_shown(result: FightShown) -> Lines:
    fight = result.fight
    lines: Lines = [[strong(joined(" · ", [Text("Combat", "Fight"), round_title(fight.round)]))]]
    for fighter, row in _rows(fight.order):
        lines.append([quiet("–" if fighter.initiative is None else fighter.initiative), " · ", row])
    others = [*fight.others, *map(Fighter, result.bystanders)]
    return lines + [[row] for _, row in _rows(others)]


def step_title(step: FightStep, names: Sequence[str]) -> Text:
    if step.action is Action.SET_STATE:
        state = NamedState(step.state, step.rounds, step.modifier)
        return labelled(joined(", ", names), state_text(state))
    if step.action is Action.END_STATE:
        return _state_ended(names, step.state)
    title = _STEPS[step.action]
    return labelled(title, joined(", ", names)) if names else title


@dataclass(frozen=True)
class _GuardUnmet(Result):
    terms: Terms


def with_unmet_guards(results: Sequence[Result]) -> Iterator[Result]:
    """With a warning after each roll that raises an armour, if no blow follows it in its post."""
    for at, result in enumerate(results):
        yield result
        if isinstance(result, Rolled) and raises_armour(result):
            terms = result.roll.present.terms
            if not any(_is_a_blow(later, terms.character_id) for later in results[at + 1 :]):
                yield _GuardUnmet(terms)


@lines_of.register
def _guard_unmet(result: _GuardUnmet) -> Lines:
    text = phrase(
        "Aucun coup brut ne suit pour {name} : ce jet n'arrête donc rien. Il se place avant le "
        "coup, dans le même message.",
        "No raw blow follows for {name}, so this roll stops nothing. It goes before the blow, in "
        "the same post.",
        name=result.terms.character,
    )
    return [[quiet(text)]]


def _is_a_blow(result: Result, target_id: int | None) -> bool:
    """One that missed counts, since a correction may make it hit."""
    if any(each.armour and each.after.id == target_id for each in result.health_changes):
        return True
    if not isinstance(result, Rolled):
        return False
    terms = result.roll.present.terms
    is_raw = terms.raw or any(row.damage for row in (terms.check.outcomes if terms.check else ()))
    return is_raw and any(target.id == target_id for target in terms.targets)
