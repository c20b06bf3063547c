"""What the rolls and blows of one post do to hit points, and how that follows a correction."""

from dataclasses import dataclass, replace

from forumbridge.game.commands.replaying import replayed_shift
from forumbridge.game.commands.results import Armour, HealthChanged
from forumbridge.game.commands.writer import LedgerWriter
from rules import health
from rules.gauges import Move, Step
from rules.house import HouseRules
from rules.sheet import Stat, Tally
from rules.skills import Skill
from storage import blows, gauge_steps, ledger, rolls
from storage.blows import Blow
from storage.characters import Character
from storage.database import Database
from storage.gauge_steps import GaugeStep
from storage.ledger import Change, CommandKind
from storage.rolls import Roll, Version


@dataclass(frozen=True)
class Effect:
    target_id: int
    hp: int
    first_aid: bool = False
    armour: Armour | None = None

    def step(self, house_rules: HouseRules) -> GaugeStep:
        unless_empty = self.first_aid and not health.first_aid_helps(0, house_rules)
        return GaugeStep(self.target_id, Tally.HP, Step(Move.ADD, self.hp, unless_empty))


def cause_of(event: Roll | Blow) -> str:
    return f"roll:{event.number}" if isinstance(event, Roll) else f"blow:{event.id}"


def takes_effect(version: Version) -> bool:
    """A secret roll never does, since its effect would give it away."""
    return version.outcome.succeeded and not version.void and not version.terms.secret


def effects_due(db: Database, key: str) -> dict[str, Effect]:
    """By cause, as the post's rolls now stand.

    The post is gone through in order, since Resistance holds until the next raw blow.
    """
    events: list[Roll | Blow] = [*rolls.with_key(db, key), *blows.with_key(db, key)]
    events.sort(key=lambda e: (e.number, 0) if isinstance(e, Roll) else (e.after_roll, e.id))
    resisting: set[int | None] = set()
    due = {}
    for event in events:
        if isinstance(event, Blow):
            due[cause_of(event)] = _raw(event.target_id, event.target_ac, event.damage, resisting)
        elif takes_effect(event.present):
            terms = event.present.terms
            if effect := _on_target(terms, resisting):
                due[cause_of(event)] = effect
            if terms.skill is Skill.RESISTANCE:
                resisting.add(terms.character_id)
    return due


def _on_target(terms: rolls.Terms, resisting: set[int | None]) -> Effect | None:
    if terms.target_id is None:
        return None
    if terms.skill is Skill.FIRST_AID:
        return Effect(terms.target_id, health.first_aid_hp(terms.rank), first_aid=True)
    if terms.damage is None:
        return None
    if terms.raw:
        return _raw(terms.target_id, terms.target_ac, terms.damage, resisting)
    return Effect(terms.target_id, -terms.damage)


def _raw(target_id: int, ac: int, damage: int, resisting: set[int | None]) -> Effect:
    resisted = target_id in resisting
    resisting.discard(target_id)
    stopped = health.armour(ac, resisted)
    lost = health.damage_through(damage, stopped)
    return Effect(target_id, -lost, armour=Armour(damage, stopped, resisted))


def apply(writer: LedgerWriter, effect: Effect, cause: str | None = None) -> HealthChanged:
    before = writer.context.character(effect.target_id)
    due = effect.step(writer.context.game.house_rules)
    after = writer.move(before, due.gauge, due.step, cause)
    too_late = due.step.is_wasted_on(before.sheet[due.gauge])
    return HealthChanged(before, after, effect.hp, not effect.first_aid, effect.armour, too_late)


@dataclass(frozen=True)
class _Revision:
    """How the steps of one cause have changed on one gauge."""

    cause: str
    asked: int  # the new amount, less the old
    is_new: bool
    is_gone: bool


def apply_amendment(
    writer: LedgerWriter, amended: Roll, old: dict[str, Effect], new: dict[str, Effect]
) -> list[HealthChanged]:
    """Puts the effects now due in the place of the old ones, and replays the gauges concerned."""
    revised: dict[tuple[int, Stat], list[_Revision]] = {}
    for cause in old | new:
        if old.get(cause) != new.get(cause):
            due = [new[cause].step(writer.context.game.house_rules)] if cause in new else []
            was, now = _rewrite(writer, cause, due, cause == cause_of(amended))
            for key in was | now:
                asked = now.get(key, 0) - was.get(key, 0)
                revision = _Revision(cause, asked, key not in was, key not in now)
                revised.setdefault(key, []).append(revision)
    return [_settle(writer, *key, revisions, new) for key, revisions in revised.items()]


def _rewrite(
    writer: LedgerWriter, cause: str, steps: list[GaugeStep], is_amended: bool
) -> list[dict[tuple[int, Stat], int]]:
    """The amounts that counted before and those that count now, by character and gauge."""
    db = writer.context.db
    moment = gauge_steps.moment_of(db, cause)
    was = gauge_steps.at(db, moment)
    gauge_steps.rewrite(db, moment, steps)
    if moment.undone:
        # What was undone by hand stays undone, unless the GM gives this very roll a new effect.
        was = []
        if is_amended and steps and writer.kind is CommandKind.CORRECT:
            gauge_steps.tie(db, moment, writer.id)
            gauge_steps.set_undone(db, writer.id, False)
        else:
            steps = []
    return [{(s.character_id, s.gauge): s.step.amount for s in each} for each in (was, steps)]


def _settle(
    writer: LedgerWriter,
    character_id: int,
    gauge: Stat,
    revisions: list[_Revision],
    due: dict[str, Effect],
) -> HealthChanged:
    """There is an entry even if nothing moves, so that the amendment has a line to undo."""
    db, first = writer.context.db, revisions[0]
    before = writer.context.character(character_id)
    shift = replayed_shift(db, before, gauge)
    effect = due.get(first.cause) if first.is_new and len(revisions) == 1 else None
    change = Change(gauge, effect.hp if effect else shift, shift, cause=first.cause)
    if first.is_gone:
        standing = ledger.entries_in_effect(db, first.cause)
        own = (entry.id for entry in standing if entry.character_id == character_id)
        change = replace(change, reverses=max(own, default=None), takes_back=True)
    result = replayed(before, writer.write(before, [change]))
    if effect and effect.first_aid:
        return replace(result, beyond_first_aid=effect.hp > 0 and not result.after.sheet[gauge])
    if writer.kind is CommandKind.UNDO or first.is_gone:
        return result
    asked = sum(revision.asked for revision in revisions)
    return replace(result, asked=min(asked, 0), armour=effect.armour if effect else None)


def replayed(before: Character, after: Character) -> HealthChanged:
    return HealthChanged(before, after, 0, after.sheet.hp < before.sheet.hp, replayed=True)
