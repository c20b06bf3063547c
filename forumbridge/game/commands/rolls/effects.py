"""What the rolls and blows of one post do to hit points, and how that follows a correction."""

from dataclasses import dataclass, replace

from forumbridge.game.commands.results import Armour, HealthChanged
from forumbridge.game.commands.writer import LedgerWriter, hp_change, reversal
from rules import health
from rules.skills import Skill
from storage import blows, ledger, rolls
from storage.blows import Blow
from storage.database import Database
from storage.ledger import Entry
from storage.rolls import Roll, Version


@dataclass(frozen=True)
class Effect:
    target_id: int
    hp: int
    first_aid: bool = False
    armour: Armour | None = None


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
    change = hp_change(before.sheet, effect.hp, cause)
    house_rules = writer.context.game.house_rules
    too_late = effect.first_aid and not health.first_aid_helps(before.sheet.hp, house_rules)
    after = writer.write(before, [replace(change, applied=0) if too_late else change])
    return HealthChanged(before, after, effect.hp, not effect.first_aid, effect.armour, too_late)


def apply_amendment(
    writer: LedgerWriter, amended: Roll, old: dict[str, Effect], new: dict[str, Effect]
) -> list[HealthChanged]:
    """Bring hit points from the effects that were due to those that now are."""
    results = []
    for cause in old | new:
        was, now = old.get(cause), new.get(cause)
        entries = ledger.entries_in_effect(writer.context.db, cause)
        undone_by_hand = not entries and cause != cause_of(amended)
        if (was == now and now is not None) or undone_by_hand:
            continue
        if was and now and entries and _same_kind(was, now):
            results += _adjust(writer, cause, entries, was, now)
        else:
            results += [_take_back(writer, entry) for entry in reversed(entries)]
            results += [apply(writer, now, cause)] if now else []
    return results


def _same_kind(one: Effect, other: Effect) -> bool:
    return (one.target_id, one.first_aid) == (other.target_id, other.first_aid)


def _adjust(
    writer: LedgerWriter, cause: str, entries: list[Entry], was: Effect, now: Effect
) -> list[HealthChanged]:
    """Only the difference is applied, so that what has happened since still counts."""
    applied = sum(entry.change.applied for entry in entries)
    cut_short_either_way = abs(applied) < min(abs(was.hp), abs(now.hp))
    if cut_short_either_way or now.hp == applied:
        return []
    before = writer.context.character(now.target_id)
    change = hp_change(before.sheet, now.hp - applied, cause)
    return [HealthChanged(before, writer.write(before, [change]), change.asked, change.asked < 0)]


def _take_back(writer: LedgerWriter, entry: Entry) -> HealthChanged:
    before = writer.context.character(entry.character_id)
    change = reversal(entry, before.sheet)
    return HealthChanged(before, writer.write(before, [change]), change.asked, change.asked < 0)
