"""What the rolls and blows of one post do to gauges, and how that follows a correction."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from forumbridge.game.features.gauges import Armour, Effect, GaugeChanged, replayed
from forumbridge.game.features.rolls.contests import prevails
from forumbridge.game.writer import LedgerWriter, replayed_shift
from rules.sheet import Sheet, Stat, Tally
from storage import characters, gauge_steps, ledger, rolls, rulebooks
from storage.database import Database
from storage.gauge_steps import GaugeStep
from storage.ledger import Change, CommandKind
from storage.roll_terms import Purpose, Target, Terms
from storage.rolls import Blow, Roll, Version

# By character, the successful roll whose armour has met no blow yet.
_Guards = dict[int | None, Terms]


def cause_of(event: Roll | Blow) -> str:
    return f"roll:{event.number}" if isinstance(event, Roll) else f"blow:{event.id}"


def causes_of(roll: Roll) -> list[str]:
    """Name one cause for each target.

    A roll with no target has one too, as a correction may aim it.
    """
    more = range(2, len(roll.present.terms.targets) + 1)
    return [cause_of(roll), *(f"{cause_of(roll)}/{number}" for number in more)]


def takes_effect(version: Version) -> bool:
    """Tell whether it is a success that counts.

    A secret one never does: that would give it away.
    """
    return bool(version.outcome and version.outcome.succeeded) and _counts(version)


def _counts(version: Version) -> bool:
    return not version.void and not version.terms.secret and not version.terms.defends


def costs_of(db: Database, roll: Roll) -> dict[str, Effect]:
    """Return what the roll takes of its roller, by cause. A miss pays too, and a void does not."""
    terms = roll.present.terms
    roller = terms.character_id or 0
    return {
        f"{cause_of(roll)}/{gauge}": Effect(
            roller, -amount, gauge=gauge, apart=_apart(db, terms, roller), is_a_cost=True
        )
        for gauge, amount in terms.cost.items()
        if not roll.present.void
    }


def _apart(db: Database, terms: Terms, character_id: int) -> int:
    character = characters.get(db, character_id) if terms.apart else None
    return character.seen_from(terms.apart).sheet.apart if character else 0


def _armour_then(db: Database, cause: str, target_id: int, ac: int) -> int:
    """Return the armour that a blow met, less what has since been undone from before it."""
    entries, fell_at = ledger.armour_entries(db, target_id), ledger.first_command_by(db, cause)
    if fell_at is None or not any(first <= fell_at < made for made, first, *_ in entries):
        return ac
    was = now = Sheet(rulebook=rulebooks.current(db))
    for made, first, stat, amount in entries:
        was = was.plus(stat, amount * (made <= fell_at))
        now = now.plus(stat, amount * (first <= fell_at))
    return max(0, ac + now.ac - was.ac)


def effects_due(db: Database, key: str, with_hindsight: bool = False) -> dict[str, Effect]:
    """Work out the effect of each cause, as the post's rolls now stand.

    The post is gone through in order, since a skill's armour holds until the next raw blow.
    An amendment looks ``with_hindsight``, for armour that has since been undone.
    """
    made = rolls.with_key(db, key)
    events: list[Roll | Blow] = [*made, *rolls.blows_with_key(db, key)]
    events.sort(key=lambda e: (e.number, 0) if isinstance(e, Roll) else (e.after_roll, e.id))
    guards: _Guards = {}
    due = {}

    def armour(cause: str, target_id: int, ac: int) -> int:
        return _armour_then(db, cause, target_id, ac) if with_hindsight else ac

    for event in events:
        if isinstance(event, Blow):
            ac = armour(cause_of(event), event.target_id, event.target_ac)
            effect = _raw(event.target_id, ac, event.damage, guards)
            due[cause_of(event)] = replace(effect, apart=event.apart)
            continue
        version, terms = event.present, event.present.terms
        due |= costs_of(db, event)
        if _counts(version) and version.amount is not None:
            for cause, target in zip(causes_of(event), terms.targets, strict=False):
                if prevails(event, made, target.id):
                    met = target._replace(ac=armour(cause, target.id, target.ac))
                    effect = _on_target(version, version.amount, met, guards)
                    due[cause] = replace(effect, apart=_apart(db, terms, target.id))
        if (
            takes_effect(version)
            and terms.ability
            and terms.ability.armour
            and prevails(event, made)
        ):
            guards[terms.character_id] = terms
    return due


def _on_target(version: Version, amount: int, target: Target, guards: _Guards) -> Effect:
    terms, row = version.terms, version.row
    if terms.purpose is Purpose.CARE:
        return Effect(target.id, amount, is_care=True)
    if terms.ability and terms.ability.heals:
        return Effect(target.id, amount, first_aid=True)
    gauge = row.gauge if row else Tally.HP
    is_as_given = row is None or (terms.weapon and row.takes_weapon)
    if terms.rulebook.armour is None or (is_as_given and not terms.raw):
        return Effect(target.id, -amount, gauge=gauge)
    return replace(_raw(target.id, target.ac, amount, guards), gauge=gauge)


def guarded_armour(guard: Terms, ac: int) -> int:
    """Return what a success with this roll's skill makes of an armour."""
    armour = guard.ability.armour if guard.ability else None
    return max(0, armour.value(guard.names | {"ac": ac})) if armour else ac


def _raw(target_id: int, ac: int, damage: int, guards: _Guards) -> Effect:
    guard = guards.pop(target_id, None)
    stopped = guarded_armour(guard, ac) if guard else ac
    skill = guard.ability.name if guard and guard.ability else None
    lost = max(0, damage - stopped)
    return Effect(target_id, -lost, armour=Armour(damage, stopped, guard is not None, skill))


@dataclass(frozen=True)
class _Revision:
    """How the steps of one cause have changed on one gauge."""

    cause: str
    asked: int  # the new amount, less the old
    is_new: bool
    is_gone: bool


def apply_amendment(
    writer: LedgerWriter, amended: Roll | None, old: dict[str, Effect], new: dict[str, Effect]
) -> list[GaugeChanged]:
    """Put the effects now due in the place of the old ones, and replay the gauges concerned."""
    revised: dict[tuple[int, Stat], list[_Revision]] = {}
    for cause in old | new:
        if old.get(cause) != new.get(cause):
            if effect := new.get(cause):
                writer.entered(writer.context.stored(effect.target_id).seen_from(effect.apart))
            due = [effect.step(writer.context.game.house_rules)] if effect else []
            is_amended = amended is not None and cause.partition("/")[0] == cause_of(amended)
            was, now = _rewrite(writer, cause, due, is_amended)
            for key in was | now:
                asked = now.get(key, 0) - was.get(key, 0)
                revision = _Revision(cause, asked, key not in was, key not in now)
                revised.setdefault(key, []).append(revision)
    return [_settle(writer, *key, revisions, new) for key, revisions in revised.items()]


def _rewrite(
    writer: LedgerWriter, cause: str, steps: list[GaugeStep], is_amended: bool
) -> list[dict[tuple[int, Stat], int]]:
    """Return the amounts that counted before and those that count now, by character and gauge."""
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
) -> GaugeChanged:
    """There is an entry even if nothing moves, so that the amendment has a line to undo."""
    db, first = writer.context.db, revisions[0]
    before = writer.context.stored(character_id)
    shift = replayed_shift(db, before, gauge)
    effect = due.get(first.cause) if first.is_new and len(revisions) == 1 else None
    change = Change(gauge, effect.amount if effect else shift, shift, cause=first.cause)
    if first.is_gone:
        standing = ledger.entries_in_effect(db, first.cause)
        own = (entry.id for entry in standing if entry.character_id == character_id)
        change = replace(change, reverses=max(own, default=None), takes_back=True)
    result = replayed(before, writer.write(before, [change]), gauge)
    if effect and effect.first_aid:
        return replace(
            result, beyond_first_aid=effect.amount > 0 and not result.after.sheet[result.gauge]
        )
    if writer.kind is CommandKind.UNDO or first.is_gone:
        return result
    asked = sum(revision.asked for revision in revisions)
    return replace(result, asked=min(asked, 0), armour=effect.armour if effect else None)


def posts_that_hit(db: Database, character_ids: Iterable[int], since: int) -> list[str]:
    """Return the keys of the posts whose rolls or blows have touched them since that command."""
    keys = []
    for character_id in character_ids:
        for cause in ledger.causes_since(db, character_id, since):
            kind, _, number = cause.partition("/")[0].partition(":")
            if kind == "blow":
                keys.append(rolls.key_of_blow(db, int(number)))
            elif kind == "roll" and (roll := rolls.get(db, int(number))):
                keys.append(roll.key)
    return list(dict.fromkeys(keys))
