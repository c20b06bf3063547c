"""Correcting, voiding and revealing a roll. The dice stay as they fell."""

from dataclasses import replace

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import RollAmended
from forumbridge.game.commands.rolls import effects, weapons
from forumbridge.game.commands.rolls.contests import contests_of
from forumbridge.game.commands.rolls.orders import terms_of
from forumbridge.game.commands.rolls.rolling import RollOrder, cast
from forumbridge.game.commands.things.inventory import check_holds
from forumbridge.game.commands.writer import LedgerWriter, clean_reason
from forumbridge.game.errors import GameError, refusal
from rules.sheet import Tally
from storage.dice import rolls
from storage.dice.roll_terms import Terms
from storage.dice.rolls import Event, Roll, Version
from storage.sheets import ledger
from storage.sheets.ledger import Command, CommandKind


def no_such_roll(number: int) -> GameError:
    error = refusal("Il n'y a pas de jet n° {n}.", "There is no roll no. {n}.", n=str(number))
    return error.about("number")


def _existing(context: CommandContext, number: int) -> Roll:
    roll = rolls.get(context.db, number)
    if roll is None:
        raise no_such_roll(number)
    return roll


def unvoided_roll(context: CommandContext, number: int) -> Roll:
    roll = _existing(context, number)
    if roll.present.void:
        raise refusal(
            "Le jet n° {n} est déjà annulé.", "Roll no. {n} is void.", n=str(number)
        ).about("number")
    return roll


def _next_version(context: CommandContext, roll: Roll, event: Event, reason: str) -> Version:
    return replace(roll.present, origin=context.origin, event=event, reason=clean_reason(reason))


def _revise(writer: LedgerWriter, roll: Roll, version: Version) -> RollAmended:
    db = writer.context.db
    old = effects.effects_due(db, roll.key)
    roll = rolls.add_version(db, roll, version)
    new = effects.effects_due(db, roll.key)
    moved = tuple(effects.apply_amendment(writer, roll, old, new))
    contests = contests_of(roll, rolls.with_key(db, roll.key))
    return RollAmended(moved, roll, weapons.settle(writer, roll), contests)


def _amend(context: CommandContext, roll: Roll, version: Version, kind: CommandKind) -> RollAmended:
    writer = LedgerWriter(
        context, kind, version.reason, roll_number=roll.number, roll_version=len(roll.versions)
    )
    return _revise(writer, roll, version)


def _as_then(new: Terms, old: Terms) -> Terms:
    """What the correction leaves alone keeps its value of the day of the roll."""
    new = replace(new, opposers=old.opposers, defends=old.defends)
    if new.character_id is not None and new.character_id == old.character_id:
        then = dict(old.values)
        values = tuple((name, then.get(name, value)) for name, value in new.values)
        new = replace(new, character=old.character, values=values)
        if _reads(new, "wound") and _reads(old, "wound"):
            new = replace(new, penalty=old.penalty)
        if _reads(new, "mod") and _reads(old, "mod"):
            new = replace(new, states=old.states)
        if new.skill == old.skill and not (new.rank_given or old.rank_given):
            new = replace(new, rank=old.rank)
    targets = {target.id: target for target in old.targets}
    if first := targets.get(new.target_id or 0):
        new = replace(new, target=first.name, target_ac=first.ac)
    return replace(new, more_targets=tuple(targets.get(t.id, t) for t in new.more_targets))


def _reads(terms: Terms, name: str) -> bool:
    return terms.check is not None and name in terms.check.uses(terms.given_threshold is not None)


def _check_conscious(context: CommandContext, character_id: int, as_of: int | None) -> None:
    character = context.character(character_id)
    hp = character.sheet.hp
    if as_of is not None:
        if ledger.first_command_on(context.db, character_id) > as_of:
            return
        hp -= ledger.applied_since(context.db, character_id, Tally.HP, as_of)
    if not hp and character.sheet.rulebook.hp:
        raise refusal(
            "{name} est hors de combat (0 {hp}) : ce jet ne peut pas être le sien.",
            "{name} is unconscious (0 {hp}): this roll cannot be theirs.",
            hp=character.sheet.rulebook.hp.name,
            name=character.name,
        ).about("character_id")


def _check_new_terms(context: CommandContext, new: Terms, old: Terms) -> None:
    if new.defends and new.targets:
        raise refusal(
            "Ce jet ne fait que s'opposer à un autre : il n'a pas de cible.",
            "This roll only opposes another: it takes no target.",
        ).about("target_id", fix="")
    is_same_use = (new.character_id, new.item_key) == (old.character_id, old.item_key)
    if new.item and new.character_id is not None and not is_same_use:
        check_holds(context.character(new.character_id), new.item)


def correct(
    context: CommandContext, number: int, order: RollOrder, reason: str, as_of: int | None = None
) -> RollAmended:
    """A correction neither hides nor reveals: ``order.secret`` is ignored.

    A post gives ``as_of``, the last command before it, so that its dice cannot decide a refusal.
    """
    roll = unvoided_roll(context, number)
    old = roll.present.terms
    if order.character_id is not None and order.character_id != old.character_id:
        _check_conscious(context, order.character_id, as_of)
    order = replace(order, secret=old.secret, topic_id=roll.origin.topic_id)
    terms = _as_then(terms_of(context, order, old.rulebook), old)
    _check_new_terms(context, terms, old)
    # To refuse this for a secret roll would let its terms be guessed.
    if terms == old and not roll.present.hidden:
        raise refusal("Cette correction ne change rien au jet.", "This correction changes nothing.")
    version = replace(_next_version(context, roll, Event.CORRECTED, reason), terms=terms)
    version = cast(context.game, roll.key, roll.place, version, roll.versions)
    return _amend(context, roll, version, CommandKind.CORRECT)


def void(context: CommandContext, number: int, reason: str) -> RollAmended:
    roll = unvoided_roll(context, number)
    version = replace(_next_version(context, roll, Event.VOIDED, reason), void=True)
    return _amend(context, roll, version, CommandKind.VOID)


def restore(writer: LedgerWriter, amendment: Command, again: bool) -> RollAmended:
    """Gives the roll the version that it had before this correction or void, or ``again`` after."""
    roll, made = _existing(writer.context, amendment.roll_number or 0), amendment.roll_version or 0
    before, after = roll.versions[made - 1], roll.versions[made]
    if _ruling(roll.present) not in (_ruling(before), _ruling(after)):
        raise refusal(
            "Le jet n° {n} a changé depuis. Annulez d'abord ce qui a suivi, ou corrigez le jet.",
            "Roll no. {n} has changed since. Undo what came after first, or correct the roll.",
            n=str(roll.number),
        ).about("command_id")
    version = replace(
        after if again else before,
        origin=writer.context.origin,
        event=Event.RESTORED,
        reason=writer.reason,
    )
    return _revise(writer, roll, version)


def _ruling(version: Version) -> tuple[Terms, bool]:
    return version.terms, version.void


def reveal(context: CommandContext, number: int, reason: str) -> RollAmended:
    roll = _existing(context, number)
    if not roll.present.hidden:
        raise refusal(
            "Le jet n° {n} est déjà visible de tous.",
            "Roll no. {n} is already there for all to see.",
            n=str(number),
        ).about("number")
    version = replace(_next_version(context, roll, Event.REVEALED, reason), hidden=False)
    roll = rolls.add_version(context.db, roll, version)
    return RollAmended((), roll, contests=contests_of(roll, rolls.with_key(context.db, roll.key)))
