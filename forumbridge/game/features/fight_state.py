"""A topic's fight as it stands: the replay of its steps, with its rolls as they now are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from forumbridge.folding import key_of
from storage import characters, fight_steps, rolls
from storage.characters import Character
from storage.database import Database
from storage.fight_steps import Action, FightStep


@dataclass(frozen=True)
class NamedState:
    name: str
    rounds_left: int | None = None  # None if only the GM or the end of the fight ends it
    modifier: int = 0


@dataclass(frozen=True)
class Fighter:
    character: Character  # its sheet has the hit points
    states: tuple[NamedState, ...] = ()
    initiative: int | None = None  # None for one who was down, or is not in the order
    roll_number: int | None = None


@dataclass(frozen=True)
class Fight:
    round: int  # 0 while the topic has no fight
    order: tuple[Fighter, ...]  # the first to act comes first
    others: tuple[Fighter, ...]  # those who have a state and no place in the order

    @property
    def is_on(self) -> bool:
        return self.round > 0

    @property
    def everyone(self) -> tuple[Fighter, ...]:
        return self.order + self.others


def fight_in(db: Database, topic_id: int) -> Fight:
    """A topic with no fight is at round 0, and may still have characters with states."""
    steps, states = fight_steps.comings_and_goings(db, topic_id), _states(db, topic_id)
    if not (steps or states):
        return Fight(0, (), ())
    has_begun = any(step.action is Action.JOIN for step in steps)
    round_ = 1 + fight_steps.rounds_after(db, topic_id) if has_begun else 0
    places, apart = _places(db, steps), fight_steps.apart(db, topic_id)
    found = (x.seen_from(apart) for x in characters.several(db, list({*places, *states})))
    present = {c.id: Fighter(c, states.get(c.id, ())) for c in found if not c.archived}
    order = [
        replace(present[id_], initiative=total, roll_number=number)
        for id_, (total, number) in places.items()
        if id_ in present
    ]
    # Rolls are numbered as they were typed, which settles a tie.
    order.sort(key=lambda f: (f.initiative is None, -(f.initiative or 0), f.roll_number or 0))
    return Fight(round_, tuple(order), tuple(f for id_, f in present.items() if id_ not in places))


def states_in(db: Database, topic_id: int, character_id: int) -> tuple[NamedState, ...]:
    return _states(db, topic_id, character_id).get(character_id, ())


def _states(
    db: Database, topic_id: int, character_id: int | None = None
) -> dict[int, tuple[NamedState, ...]]:
    latest = fight_steps.latest_states(db, topic_id, character_id)
    by_name = {(step.character_id or 0, key_of(step.state)): (id_, step) for id_, step in latest}
    states: dict[int, tuple[NamedState, ...]] = defaultdict(tuple)
    for (bearer, _), (id_, step) in by_name.items():
        left = step.rounds and step.rounds - fight_steps.rounds_after(db, topic_id, id_)
        if step.action is Action.SET_STATE and (left is None or left > 0):
            states[bearer] += (NamedState(step.state, left, step.modifier),)
    return dict(states)


def _places(db: Database, steps: Sequence[FightStep]) -> dict[int, tuple[int | None, int | None]]:
    """Return each character's last initiative that is not void, as its total and roll number."""
    made = {n: rolls.get(db, n) for n in {step.roll_number for step in steps} if n}
    places: dict[int, tuple[int | None, int | None]] = {}
    for step in steps:
        id_, roll = step.character_id or 0, made.get(step.roll_number or 0)
        if step.action is Action.LEAVE:
            places.pop(id_, None)
        elif step.action is Action.JOIN and roll is None:
            places.setdefault(id_, (None, None))
        elif step.action is Action.JOIN and roll and not roll.present.void:
            first, now = (v.terms.character_id for v in (roll.versions[0], roll.present))
            # A correction may have given the roll to someone else.
            places[id_ if now == first else now or 0] = roll.present.judged.total, roll.number
    return places
