"""What commands did, as data. ``wording`` puts it into sentences."""

from dataclasses import dataclass

from forumbridge.game.fight import Fight, NamedState
from forumbridge.rulebook.reading import DEFAULT_RULEBOOK
from rules.checks import CheckOdds
from rules.rulebook import DEFAULT_HP_NAME, Label, Rulebook
from rules.sheet import Stat, Tally
from storage.dice.roll_terms import Terms
from storage.dice.rolls import Roll
from storage.sheets.characters import Character
from storage.sheets.ledger import Change, Command
from storage.sheets.loans import Loan


class Result:
    """One block of a reply."""

    @property
    def health_changes(self) -> tuple["HealthChanged", ...]:
        return ()


@dataclass(frozen=True)
class Armour:
    raw_damage: int
    stopped: int
    resisted: bool
    skill: Label | None = None  # the one that it was resisted with


@dataclass(frozen=True)
class HealthChanged(Result):
    before: Character
    after: Character
    asked: int
    is_damage: bool
    armour: Armour | None = None
    beyond_first_aid: bool = False
    replayed: bool = False  # then ``asked`` is 0, unless a roll has published the amount
    gauge: Stat = Tally.HP

    @property
    def moved(self) -> int:
        return self.after.sheet[self.gauge] - self.before.sheet[self.gauge]

    @property
    def health_changes(self) -> tuple["HealthChanged", ...]:
        return (self,)


def gauges_moved(before: Character, after: Character) -> tuple[HealthChanged, ...]:
    moves = {key: after.sheet[key] - before.sheet[key] for key in after.sheet.rulebook.gauges}
    return tuple(HealthChanged(before, after, n, n < 0, gauge=key) for key, n in moves.items() if n)


@dataclass(frozen=True)
class WithEffects(Result):
    effects: tuple[HealthChanged, ...]

    @property
    def health_changes(self) -> tuple[HealthChanged, ...]:
        return self.effects


@dataclass(frozen=True)
class ItemSpent:
    holder: Character
    item: Label
    given_back: bool = False


@dataclass(frozen=True)
class Contest:
    """When both sides fail, it is neither won nor lost."""

    attacker: str
    defender: str
    won: bool
    lost: bool
    tied: bool


@dataclass(frozen=True)
class Rolled(WithEffects):
    roll: Roll
    items: tuple[ItemSpent, ...] = ()
    beaten: bool = False  # an opposed roll that prevails over nobody


@dataclass(frozen=True)
class Contested(WithEffects):
    """It follows the rolls of both sides, and has the effects of the first."""

    contests: tuple[Contest, ...]


@dataclass(frozen=True)
class RollAmended(WithEffects):
    """Corrected, voided or revealed: its latest version says which."""

    roll: Roll
    items: tuple[ItemSpent, ...] = ()
    contests: tuple[Contest, ...] = ()


@dataclass(frozen=True)
class Undone(WithEffects):
    command: Command
    changes: tuple[tuple[Character, tuple[Change, ...]], ...]
    first: Command | None = None  # what the chain of undos began with
    restores: bool = False  # whether that stands again
    roll: Roll | None = None  # if that was its correction or its void


@dataclass(frozen=True)
class RollPlanned(Result):
    terms: Terms
    success_percent: int
    odds: CheckOdds | None = None  # None for dice with no check


@dataclass(frozen=True)
class RollSkipped(Result):
    name: str
    hp_name: Label = DEFAULT_HP_NAME


@dataclass(frozen=True)
class BatchDefeated(Result):
    batch: str


@dataclass(frozen=True)
class NpcsDeclared(Result):
    names: tuple[str, ...]
    replaced: bool
    successors: tuple[tuple[int, Character | None], ...] = ()  # by the id of each one replaced


@dataclass(frozen=True)
class OrderLeft(Result):
    names: tuple[str, ...]


@dataclass(frozen=True)
class RoundBegun(Result):
    round: int
    ended_states: tuple[tuple[str, str], ...]  # whose, and which


@dataclass(frozen=True)
class StateChanged(Result):
    names: tuple[str, ...]
    state: NamedState
    ended: bool = False
    reason: str = ""


@dataclass(frozen=True)
class FightEnded(Result):
    round: int
    had_states: bool


@dataclass(frozen=True)
class FightShown(Result):
    fight: Fight
    bystanders: tuple[Character, ...] = ()  # outside it, and wounded or healed by this post


@dataclass(frozen=True)
class XpChanged(Result):
    before: Character
    after: Character
    reason: str

    @property
    def health_changes(self) -> tuple[HealthChanged, ...]:
        return gauges_moved(self.before, self.after)


@dataclass(frozen=True)
class Trained(Result):
    before: Character
    after: Character
    ability: Stat
    cost: int

    @property
    def health_changes(self) -> tuple[HealthChanged, ...]:
        return gauges_moved(self.before, self.after)


@dataclass(frozen=True)
class CreditsChanged(Result):
    character: Character
    amount: int
    reason: str


@dataclass(frozen=True)
class Transferred(Result):
    payer: Character
    payee: Character
    amount: int
    reason: str


@dataclass(frozen=True)
class Lent(Result):
    character: Character
    loan: Loan
    reason: str


@dataclass(frozen=True)
class Repaid(Result):
    character: Character
    amount: int
    still_owed: int
    reason: str


@dataclass(frozen=True)
class LoanExtended(Result):
    loan: Loan
    reason: str
    rulebook: Rulebook = DEFAULT_RULEBOOK


@dataclass(frozen=True)
class LoanWrittenOff(Result):
    loan: Loan
    reason: str
    rulebook: Rulebook = DEFAULT_RULEBOOK


@dataclass(frozen=True)
class SheetShown(Result):
    character: Character
    loans: tuple[Loan, ...]
