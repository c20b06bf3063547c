"""A fight's order, its rounds and its named states. Each command can be undone as a whole."""

from collections.abc import Sequence
from dataclasses import replace

from forumbridge.game import limits
from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import (
    FightEnded,
    FightShown,
    OrderLeft,
    Result,
    RoundBegun,
    StateChanged,
)
from forumbridge.game.commands.writer import LedgerWriter
from forumbridge.game.errors import refusal
from forumbridge.game.fight import Fight, NamedState, fight_in, states_in
from forumbridge.game.text.folding import key_of, tidy
from forumbridge.game.text.phrases import joined, quoted
from forumbridge.language import Text
from storage.scenes import fight_steps
from storage.scenes.fight_steps import Action, FightStep
from storage.sheets import characters
from storage.sheets.ledger import CommandKind


def _step(context: CommandContext, topic_id: int, action: Action) -> FightStep:
    """The step of a new command, which is taken once for each character that it concerns."""
    return FightStep(topic_id, LedgerWriter(context, CommandKind.FIGHT).open(), action)


def _take_for(context: CommandContext, step: FightStep, ids: Sequence[int]) -> tuple[str, ...]:
    for id_ in ids:
        fight_steps.add(context.db, replace(step, character_id=id_))
    return tuple(context.in_play(id_).name for id_ in ids)


def check_room(fight: Fight, newcomers: Sequence[int]) -> None:
    if len({*(fighter.character.id for fighter in fight.order), *newcomers}) > limits.MAX_FIGHTERS:
        raise refusal(
            "Un combat compte {most} combattants au plus. Retirez-en d'abord, avec « initiative », "
            "leur nom et « fin ».",
            "A fight holds {most} fighters at most. Take some out first, with “initiative”, their "
            "name and “end”.",
            most=limits.MAX_FIGHTERS,
        )


def join(context: CommandContext, topic_id: int, rolled: dict[int, int | None]) -> None:
    """Starts the fight, or adds to it. ``rolled`` gives each character's roll number."""
    check_room(fight_in(context.db, topic_id), list(rolled))
    step = _step(context, topic_id, Action.JOIN)
    for id_, number in rolled.items():
        _take_for(context, replace(step, roll_number=number), [id_])


def reinforce(
    context: CommandContext, topic_id: int, batch: Sequence[int], new: Sequence[int]
) -> None:
    """Those who join a batch take its place in the order, if it has one."""
    present = [f for f in fight_in(context.db, topic_id).order if f.character.id in batch]
    if present:
        last = max(present, key=lambda fighter: fighter.character.id)
        join(context, topic_id, dict.fromkeys(new, last.roll_number))


def leave(context: CommandContext, topic_id: int, ids: Sequence[int]) -> OrderLeft:
    present = {fighter.character.id for fighter in fight_in(context.db, topic_id).order}
    leaving = [id_ for id_ in ids if id_ in present]
    if not leaving:
        raise refusal(
            "{name} n'est pas dans l'ordre d'un combat de ce sujet.",
            "{name} is not in the order of a fight in this topic.",
            name=context.character(ids[0]).name,
        )
    return OrderLeft(_take_for(context, _step(context, topic_id, Action.LEAVE), leaving))


def next_round(context: CommandContext, topic_id: int) -> RoundBegun:
    before = fight_in(context.db, topic_id)
    fight_steps.add(context.db, _step(context, topic_id, Action.NEXT_ROUND))
    ended = tuple(
        (fighter.character.name, state.name)
        for fighter in before.everyone
        for state in fighter.states
        if state.rounds_left == 1
    )
    return RoundBegun(before.round + 1, ended)


def end_fight(context: CommandContext, topic_id: int) -> FightEnded:
    before = fight_in(context.db, topic_id)
    fight_steps.add(context.db, _step(context, topic_id, Action.END_FIGHT))
    return FightEnded(before.round, had_states=any(each.states for each in before.everyone))


def set_state(
    context: CommandContext, topic_id: int, ids: Sequence[int], state: NamedState
) -> StateChanged:
    """It replaces a state of the same name."""
    limits.check_length(state.name, limits.MAX_NAME_LENGTH, "state")
    if state.rounds_left is not None:
        label = Text("Durée", "Duration")
        limits.check_range(state.rounds_left, 1, limits.MAX_ROUNDS, label, "rounds")
    step = replace(
        _step(context, topic_id, Action.SET_STATE),
        state=tidy(state.name),
        rounds=state.rounds_left,
        modifier=state.modifier,
    )
    names = _take_for(context, step, ids)
    for fighter in fight_in(context.db, topic_id).everyone:
        if fighter.character.id in ids and len(fighter.states) > limits.MAX_STATES:
            raise refusal(
                "{name} a déjà {most} états : terminez-en un d'abord, avec « fin ».",
                "{name} has {most} states already: end one first, with “end”.",
                name=fighter.character.name,
                most=limits.MAX_STATES,
            )
    return StateChanged(names, state)


def end_state(
    context: CommandContext, topic_id: int, ids: Sequence[int], name: str
) -> StateChanged:
    """For those of them who have it."""
    states = {id_: states_in(context.db, topic_id, id_) for id_ in ids}
    bearers = [id_ for id_ in ids if any(key_of(s.name) == key_of(name) for s in states[id_])]
    if not bearers:
        raise refusal(
            "{name} n'a pas l'état {state}. Ses états dans ce sujet : {all}.",
            "{name} does not have the state {state}. Their states in this topic: {all}.",
            name=context.character(ids[0]).name,
            state=quoted(name),
            all=joined(", ", [s.name for s in states[ids[0]]] or [Text("aucun", "none")]),
        )
    step = replace(_step(context, topic_id, Action.END_STATE), state=tidy(name))
    return StateChanged(_take_for(context, step, bearers), NamedState(name), ended=True)


def closed(
    context: CommandContext, topic_id: int, results: Sequence[Result], changed: bool
) -> list[Result]:
    """A post's results, and last of all its topic's fight, if it changed anything or asked."""
    others = [result for result in results if not isinstance(result, FightShown)]
    if not changed and len(others) == len(results):
        return others
    fight = fight_in(context.db, topic_id)
    if not fight.is_on:
        return others
    moved = {change.after.id for r in others for change in r.health_changes if change.moved}
    outside = moved - {fighter.character.id for fighter in fight.everyone}
    bystanders = (c for c in characters.several(context.db, list(outside)) if not c.archived)
    return [*others, FightShown(fight, tuple(bystanders))]
