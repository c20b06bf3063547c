"""A fight's order, its rounds and its named states. Each command can be undone as a whole."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from forumbridge.folding import key_of, tidy
from forumbridge.game import limits
from forumbridge.game.context import CommandContext
from forumbridge.game.errors import refusal
from forumbridge.game.features import gauges
from forumbridge.game.features.fight_state import Fight, Fighter, NamedState, fight_in, states_in
from forumbridge.game.features.gauges import BatchDefeated, gauge_changes_in
from forumbridge.game.features.rolls import rolling
from forumbridge.game.features.rolls.fields import MODIFIER
from forumbridge.game.features.rolls.orders import RollOrder
from forumbridge.game.features.rolls.rolling import RollSkipped
from forumbridge.game.features.rolls.wording import unconscious
from forumbridge.game.names.roster import Bearers, party_in
from forumbridge.game.results import Lines, Part, Result, heading, quiet, remark, strong
from forumbridge.game.tags import who
from forumbridge.game.tags.definition import RunningPost, TagDefinition, example
from forumbridge.game.tags.fields import (
    NOTE,
    WHO,
    Field,
    Named,
    Piece,
    flag,
    free_text,
    number_field,
)
from forumbridge.game.tags.reading import Reading
from forumbridge.game.writer import LedgerWriter
from forumbridge.language import Text
from forumbridge.phrases import Value, as_text, counted, joined, labelled, phrase, quoted, signed
from rules.dice.expressions import MAX_LENGTH
from rules.rulebook import HP, Rulebook
from rules.sheet import Stat
from storage import characters, fight_steps, ledger
from storage.characters import Character
from storage.database import Database
from storage.fight_steps import Action, FightStep
from storage.ledger import Command, CommandKind
from storage.names import Usage
from storage.roll_terms import Purpose


@dataclass(frozen=True)
class OrderLeft(Result):
    names: tuple[str, ...]

    def lines(self) -> Lines:
        return [[labelled(_STEPS[Action.LEAVE], joined(", ", self.names))]]


@dataclass(frozen=True)
class RoundBegun(Result):
    round: int
    ended_states: tuple[tuple[str, str], ...]  # whose, and which
    is_told_below: bool = False  # by the fight that ends the reply

    def lines(self) -> Lines:
        ended: Lines = [[_state_ended([name], state)] for name, state in self.ended_states]
        return ended if self.is_told_below else [heading(round_title(self.round)), *ended]

    def figures(self) -> Iterable[object]:
        return [self.round]


@dataclass(frozen=True)
class StateChanged(Result):
    names: tuple[str, ...]
    state: NamedState
    ended: bool = False
    reason: str = ""
    last_round: int | None = None

    def lines(self) -> Lines:
        if self.ended:
            return [[_state_ended(self.names, self.state.name)], *remark(self.reason)]
        who = labelled(joined(", ", self.names), "")
        until: Value = ""
        if self.last_round:
            until = phrase(", until round {n} ends", n=self.last_round)
        return [[who, strong(state_text(self.state)), until], *remark(self.reason)]

    def figures(self) -> Iterable[object]:
        return self.state.rounds_left, self.state.modifier, self.ended


@dataclass(frozen=True)
class FightEnded(Result):
    round: int
    had_states: bool

    def lines(self) -> Lines:
        when = phrase(", in round {n}.", n=self.round)
        lines: Lines = [[*heading(_STEPS[Action.END_FIGHT]), when]]
        ended = phrase("Named states end with it.")
        return [*lines, [quiet(ended)]] if self.had_states else lines

    def figures(self) -> Iterable[object]:
        return self.round, self.had_states


@dataclass(frozen=True)
class FightShown(Result):
    fight: Fight
    bystanders: tuple[Character, ...] = ()  # outside it, and wounded or healed by this post
    moved: Mapping[int, Collection[Stat]] = field(default_factory=dict)  # by this post

    def lines(self) -> Lines:
        fight, others = self.fight, [*self.fight.others, *map(Fighter, self.bystanders)]
        lines: Lines = [heading(joined(" · ", [phrase("Fight"), round_title(fight.round)]))]
        for fighter, row in _rows(fight.order, self.moved):
            lines.append(
                [quiet("–" if fighter.initiative is None else fighter.initiative), " · ", *row]
            )
        return lines + [row for _, row in _rows(others, self.moved)]


_STEPS = {
    Action.JOIN: phrase("Into the order"),
    Action.LEAVE: phrase("Out of the order"),
    Action.NEXT_ROUND: phrase("Next round"),
    Action.SIDE_STORY: phrase("Side story"),
    Action.MAIN_STORY: phrase("Main story"),
    Action.END_FIGHT: phrase("End of the fight"),
}


def round_title(number: int) -> Text:
    return phrase("Round {n}", n=number)


def state_text(state: NamedState) -> Text:
    details: list[Value] = []
    if state.rounds_left is not None:
        details.append(counted(state.rounds_left, phrase("round"), phrase("rounds")))
    if state.modifier:
        details.append(joined(" ", ["mod", signed(state.modifier)]))
    if not details:
        return as_text(state.name)
    return joined("", [state.name, " (", joined(", ", details), ")"])


def _state_ended(names: Sequence[str], state: str) -> Text:
    text = phrase("the state “{x}” ends", x=state)
    return labelled(joined(", ", names), text)


def _standing(name: Value, fighter: Fighter, shown: Collection[Stat] | None) -> Value:
    parts = [gauges.state_of_gauges(fighter.character, shown), *map(state_text, fighter.states)]
    told = joined(" · ", [part for part in parts if part.fr])
    return labelled(name, told) if told.fr else name


def _rows(
    fighters: Sequence[Fighter], moved: Mapping[int, Collection[Stat]] | None = None
) -> list[tuple[Fighter, list[Part]]]:
    """Neighbours of one batch who stand alike share a row, so that a crowd fits a phone.

    With ``moved``, a gauge other than the hit points shows only if it is among them.
    """

    def standing(name: str, fighter: Fighter) -> Value:
        return _standing(
            name, fighter, None if moved is None else moved.get(fighter.character.id, ())
        )

    def likeness(fighter: Fighter) -> object:
        character = fighter.character
        return character.batch or character.id, fighter.roll_number, standing("", fighter)

    rows = []
    for _, run in groupby(fighters, key=likeness):
        first, *others = run
        numbers = (each.character.name.removeprefix(first.character.batch) for each in others)
        names = ",".join([first.character.name, *numbers])
        rows.append((first, [*gauges.bar(first.character), standing(names, first)]))
    return rows


def step_title(step: FightStep, names: Sequence[str]) -> Text:
    if step.action is Action.SET_STATE:
        state = NamedState(step.state, step.rounds, step.modifier)
        return labelled(joined(", ", names), state_text(state))
    if step.action is Action.END_STATE:
        return _state_ended(names, step.state)
    title = _STEPS[step.action]
    return labelled(title, joined(", ", names)) if names else title


def new_step(context: CommandContext, topic_id: int, action: Action) -> FightStep:
    """Open a new command, and return the step to take for each character that it concerns."""
    return FightStep(topic_id, LedgerWriter(context, CommandKind.FIGHT).open(), action)


def _take_for(context: CommandContext, step: FightStep, ids: Sequence[int]) -> tuple[str, ...]:
    for id_ in ids:
        fight_steps.add(context.db, replace(step, character_id=id_))
    return tuple(context.in_play(id_).name for id_ in ids)


def check_room(fight: Fight, newcomers: Sequence[int]) -> None:
    if len({*(fighter.character.id for fighter in fight.order), *newcomers}) > limits.MAX_FIGHTERS:
        raise refusal(
            "A fight holds {most} fighters at most. Take some out first, with “initiative”, their "
            "name and “end”.",
            most=limits.MAX_FIGHTERS,
        )


def join(context: CommandContext, topic_id: int, rolled: dict[int, int | None]) -> None:
    """Start the fight, or add to it. ``rolled`` gives each character's roll number."""
    check_room(fight_in(context.db, topic_id), list(rolled))
    step = new_step(context, topic_id, Action.JOIN)
    for id_, number in rolled.items():
        _take_for(context, replace(step, roll_number=number), [id_])


def join_with_batch(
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
            "{name} is not in the order of a fight in this topic.",
            name=context.character(ids[0]).name,
        )
    return OrderLeft(_take_for(context, new_step(context, topic_id, Action.LEAVE), leaving))


def next_round(context: CommandContext, topic_id: int) -> RoundBegun:
    before = fight_in(context.db, topic_id)
    fight_steps.add(context.db, new_step(context, topic_id, Action.NEXT_ROUND))
    ended = tuple(
        (fighter.character.name, state.name)
        for fighter in before.everyone
        for state in fighter.states
        if state.rounds_left == 1
    )
    return RoundBegun(before.round + 1, ended)


def end_fight(context: CommandContext, topic_id: int) -> FightEnded:
    before = fight_in(context.db, topic_id)
    fight_steps.add(context.db, new_step(context, topic_id, Action.END_FIGHT))
    return FightEnded(before.round, had_states=any(each.states for each in before.everyone))


def set_state(
    context: CommandContext, topic_id: int, ids: Sequence[int], state: NamedState
) -> StateChanged:
    """Give each of them the state, in the place of any state of the same name."""
    limits.check_length(state.name, limits.MAX_NAME_LENGTH, "state")
    if state.rounds_left is not None:
        label = phrase("Duration")
        limits.check_range(state.rounds_left, 1, limits.MAX_ROUNDS, label, "rounds")
    step = replace(
        new_step(context, topic_id, Action.SET_STATE),
        state=tidy(state.name),
        rounds=state.rounds_left,
        modifier=state.modifier,
    )
    names = _take_for(context, step, ids)
    for fighter in fight_in(context.db, topic_id).everyone:
        if fighter.character.id in ids and len(fighter.states) > limits.MAX_STATES:
            raise refusal(
                "{name} has {most} states already: end one first, with “end”.",
                name=fighter.character.name,
                most=limits.MAX_STATES,
            )
    return StateChanged(names, state)


def end_state(
    context: CommandContext, topic_id: int, ids: Sequence[int], name: str
) -> StateChanged:
    """End the state for those of them who have it."""
    states = {id_: states_in(context.db, topic_id, id_) for id_ in ids}
    bearers = [id_ for id_ in ids if any(key_of(s.name) == key_of(name) for s in states[id_])]
    if not bearers:
        raise refusal(
            "{name} does not have the state {state}. Their states in this topic: {all}.",
            name=context.character(ids[0]).name,
            state=quoted(name),
            all=joined(", ", [s.name for s in states[ids[0]]] or [phrase("none")]),
        )
    step = replace(new_step(context, topic_id, Action.END_STATE), state=tidy(name))
    return StateChanged(_take_for(context, step, bearers), NamedState(name), ended=True)


def closed(
    context: CommandContext, topic_id: int, results: Sequence[Result], changed: bool
) -> list[Result]:
    """Put the topic's fight after a post's results, if the post changed it or asked for it."""
    others = [result for result in results if not isinstance(result, FightShown)]
    if not changed and len(others) == len(results):
        return others
    fight = fight_in(context.db, topic_id)
    if not fight.is_on:
        return others
    moved = gauges.moved_gauges(gauge_changes_in(others))
    outside = sorted(moved.keys() - {fighter.character.id for fighter in fight.everyone})
    others = [
        replace(x, is_told_below=True)
        if isinstance(x, RoundBegun) and x.round == fight.round
        else x
        for x in others
    ]
    bystanders = (c for c in map(context.character, outside) if not c.archived)
    return [*others, FightShown(fight, tuple(bystanders), moved)]


MOST_SHOWN = 50


@dataclass(frozen=True)
class FightLine:
    """One command, with all the steps that it took."""

    command: Command
    title: Text
    undone: bool


def recent_lines(db: Database, topic_id: int) -> list[FightLine]:
    """Return the latest lines of the topic's fights, newest first."""
    undone = {step.command_id: step.undone for step in fight_steps.in_topic(db, topic_id)}
    commands = (ledger.get_command(db, id_) for id_ in list(undone)[: -MOST_SHOWN - 1 : -1])
    return [
        FightLine(each, title, undone[each.id])
        for each in commands
        if each and (title := title_of_steps(db, each.id))
    ]


def title_of_steps(db: Database, command_id: int) -> Text | None:
    steps = fight_steps.of_command(db, command_id)
    named = characters.several(db, [step.character_id for step in steps if step.character_id])
    return step_title(steps[0], [character.name for character in named]) if steps else None


END = flag("end")
ROUNDS = Field(
    "rounds",
    phrase("the duration"),
    ("during? number|article rounds",),
    lambda piece: piece.number if piece.get("number") else 1,
)
BOOST = replace(number_field("boost", MODIFIER.label, "signed"), repeats=True)
_FIXED = number_field("fixed", phrase("the value"), "equals number")
_ROUND = number_field("round", phrase("the round"), "number_sign? number")


def _state_name(piece: Piece) -> str:
    if piece.get("number", "dice") and not piece.get("quoted"):
        raise refusal("A duration is written “2 rounds”, and a modifier with its sign.")
    return str(piece.get("quoted") or piece.text)


STATE = replace(free_text("state", phrase("the state")), meaning=_state_name)


def _fighters(post: RunningPost, reading: Reading) -> list[Named]:
    """With no name, everyone in the scene fights."""
    if reading.has(WHO):
        return reading.names()
    db, roster = post.context.db, post.roster
    npcs = dict.fromkeys(x.batch or x.name for x in characters.npcs_in(db, [post.topic_id]))
    party = [Named("", Bearers(Usage.NAME, (id_,))) for id_ in party_in(roster)]
    if not (party or npcs):
        raise refusal("Nobody is on the scene in this topic yet: name the fighters.")
    return [*party, *(Named(name, roster.find(name)) for name in npcs)]


def _modifier(reading: Reading) -> int:
    return sum([*reading.all(MODIFIER), *reading.all(BOOST)])


def _initiative(post: RunningPost, reading: Reading) -> list[Result]:
    names = _fighters(post, reading)
    context, ids = post.context, who.everyone(post, names)
    if reading.get(END) and _modifier(reading):
        raise refusal("“end” goes with no “mod”.").about("modifier", fix="")
    if reading.get(END):
        return [leave(context, post.topic_id, ids)]
    check_room(fight_in(context.db, post.topic_id), ids)
    results: list[Result] = []
    rolled: dict[int, int | None] = {}
    for members, batch in (side for named in names for side in _sides(post, named)):
        result, number = _roll_for(post, members, batch, _modifier(reading), reading.get(_FIXED))
        results.append(result)
        rolled |= dict.fromkeys(members, number)
    join(context, post.topic_id, rolled)
    return results


def _sides(post: RunningPost, named: Named) -> list[tuple[list[int], bool]]:
    """Return the groups that share a roll, each with whether it is a batch."""
    ids = who.everyone(post, [named])
    return [(ids, True)] if who.is_batch(named) else [([id_], False) for id_ in ids]


def _roll_for(
    post: RunningPost, ids: list[int], is_batch: bool, modifier: int, fixed: int | None
) -> tuple[Result, int | None]:
    context, rulebook = post.context, post.rulebook
    (place,) = post.take_places(1)
    members = list(map(context.character, ids))
    roller = next((each for each in members if not each.sheet.is_down), members[0])
    dice = rulebook.initiative.text if rulebook.initiative and fixed is None else str(fixed)
    dice += f" {'+' if modifier > 0 else '-'} {abs(modifier)}" if modifier else ""
    limits.check_length(dice, MAX_LENGTH, "modifier")
    order = RollOrder(character_id=roller.id, purpose=Purpose.INITIATIVE, dice=dice)
    terms = rolling.checked_terms(context, order)
    terms = replace(terms, character=roller.batch) if is_batch else terms
    if roller.sheet.is_down:
        skipped = RollSkipped(unconscious(roller.name, rulebook.gauges[HP].name))
        return BatchDefeated(roller.batch) if is_batch else skipped, None
    if post.draft:
        return replace(rolling.plan(context, order), terms=terms), None
    rolled = rolling.roll(context, terms, post.key, place)
    return rolled, rolled.roll.number


def _in_a_fight(
    command: Callable[[CommandContext, int], Result],
) -> Callable[[RunningPost, Reading], list[Result]]:
    """With no fight the bracket is prose, and gives nothing to answer."""

    def effect(post: RunningPost, _: Reading) -> list[Result]:
        is_on = fight_in(post.context.db, post.topic_id).is_on
        return [command(post.context, post.topic_id)] if is_on else []

    return effect


_show = _in_a_fight(lambda context, topic_id: FightShown(fight_in(context.db, topic_id)))


class _NoFight(Result):
    def lines(self) -> Lines:
        return [[quiet(phrase("No fight is under way here."))]]


def _is_in_a_fight(reading: Reading) -> bool:
    roster = reading.bracket.roster
    return fight_in(roster.db, roster.topic_id or 0).is_on


def _next_round(post: RunningPost, reading: Reading) -> list[Result]:
    now, asked = fight_in(post.context.db, post.topic_id).round, reading.get(_ROUND)
    if asked is not None and not now:
        return [_NoFight()]
    if asked in (None, now + 1):
        return _in_a_fight(next_round)(post, reading)
    if asked == now:
        return _show(post, reading)
    raise refusal("The fight is in round {n}.", n=now).about("round", str(now + 1))


@dataclass(frozen=True)
class SceneShown(Result):
    cast: tuple[Character, ...]

    def lines(self) -> Lines:
        rows = [row for _, row in _rows([Fighter(each) for each in self.cast])]
        return [heading(phrase("On the scene")), *rows]


def _recap(post: RunningPost, reading: Reading) -> list[Result]:
    if shown := _show(post, reading):
        return shown
    ids = who.everyone(post, _fighters(post, reading))
    return [SceneShown(tuple(map(post.context.character, sorted(ids))))]


def _state(post: RunningPost, reading: Reading) -> list[Result]:
    if not reading.fields_given:
        return _show(post, reading)
    ids, name = who.everyone(post, reading.names()), reading.one(STATE)
    if not reading.get(END):
        state = NamedState(name, reading.get(ROUNDS), _modifier(reading))
        changed = set_state(post.context, post.topic_id, ids, state)
        fight = fight_in(post.context.db, post.topic_id)
        last = fight.round + state.rounds_left - 1 if fight.is_on and state.rounds_left else None
        return [replace(changed, reason=reading.note, last_round=last)]
    if _modifier(reading) or reading.all(ROUNDS):
        raise refusal("“end” ends the state at once: it goes with no duration and no “mod”.")
    ended = end_state(post.context, post.topic_id, ids, name)
    return [replace(ended, reason=reading.note)]


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    if rulebook.initiative is None:
        return
    yield TagDefinition(
        keyword=phrase("initiative"),
        other_keywords=("init", "jet d'initiative", "début du combat", "start fight"),
        title=phrase("Starting a fight"),
        examples=(
            example("One roll each, and the highest goes first", "[initiative Kaël, Mira]"),
            example("Leaving the order", "[initiative Mira | end]"),
        ),
        required=(WHO,),
        optional=(END, MODIFIER, BOOST, _FIXED),
        may_be_bare=True,
        effect=_initiative,
    )
    yield TagDefinition(
        keyword=phrase("round"),
        other_keywords=("tour suivant", "nouveau tour", "next round"),
        title=phrase("The next round"),
        examples=(example("During a fight", "[round]"),),
        required=(),
        optional=(_ROUND,),
        effect=_next_round,
        is_in_place=_is_in_a_fight,
    )
    has_mod = "mod" in rulebook.used_by_checks
    yield TagDefinition(
        keyword=phrase("status"),
        other_keywords=("statut",),
        title=phrase("States"),
        examples=(
            example(
                "Until the second [round], in this topic",
                "[status Mira | stunned | 2 rounds{mod}]",
                mod=" | mod -2" if has_mod else "",
            ),
            example("How the fight stands", "[status]"),
        ),
        required=(WHO, STATE),
        optional=(ROUNDS, END, NOTE, *((MODIFIER, BOOST) if has_mod else ())),
        effect=_state,
        implied_by=(frozenset((WHO.name, STATE.name, ROUNDS.name)),),
        may_be_bare=True,
    )
    yield TagDefinition(
        keyword=phrase("end fight"),
        other_keywords=(
            "fin de combat",
            "fin combat",
            "end of fight",
            "end of the fight",
            "combat terminé",
        ),
        title=phrase("Ending a fight"),
        examples=(example("Named states end too", "[end fight]"),),
        required=(),
        optional=(),
        effect=_in_a_fight(end_fight),
    )
    yield TagDefinition(
        keyword=phrase("recap"),
        other_keywords=("récapitulatif",),
        title=phrase("How the scene stands"),
        examples=(example("In a fight or not", "[recap]"),),
        required=(),
        optional=(),
        effect=_recap,
    )
