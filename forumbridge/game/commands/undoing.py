"""Taking back a whole command. Gauges are replayed, and other numbers give back what they got."""

from collections import defaultdict
from dataclasses import replace

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.field_kinds import kind_of
from forumbridge.game.commands.replaying import replayed_shift
from forumbridge.game.commands.results import Undone, gauges_moved
from forumbridge.game.commands.rolls import amending, effects, weapons
from forumbridge.game.commands.sheets.growth import points_from_xp
from forumbridge.game.commands.writer import LedgerWriter, reversal, with_changes
from forumbridge.game.errors import refusal
from rules.gauges import gauges_of
from rules.sheet import Tally
from storage.database import Database
from storage.scenes import fight_steps
from storage.sheets import gauge_steps, ledger
from storage.sheets.characters import Character, Detail
from storage.sheets.ledger import AMENDMENTS, Change, Command, CommandKind, Entry, UndoChain

# Rolls may name a character, so one that was created is archived, not erased.
_CREATIONS = (CommandKind.CREATE, CommandKind.DECLARE)


def chain_of(db: Database, command_id: int) -> UndoChain:
    chain = ledger.undo_chain(db, command_id)
    if chain is None:
        raise refusal(
            "Cette ligne d'historique n'existe pas.", "There is no such history line."
        ).about("command_id")
    return chain


def _check_standing(db: Database, chain: UndoChain, command_id: int) -> None:
    if chain.first.kind is CommandKind.RULEBOOK:
        raise refusal(
            "Cette ligne suit un changement de règles : modifiez plutôt les règles, ou la fiche.",
            "This line follows a change of rulebook: edit the rulebook instead, or the sheet.",
        ).about("command_id")
    entries = ledger.entries_of(db, chain.first.id)
    is_fight = chain.first.kind is CommandKind.FIGHT
    is_spent = not is_fight and len(ledger.overruled(db, entries)) == len(entries)
    if chain.is_undone(command_id) or (is_spent and not chain.is_undone(chain.first.id)):
        raise refusal("C'est déjà annulé.", "This is already undone.").about("command_id")


def _reach(context: CommandContext, chain: UndoChain) -> dict[int, list[Entry]]:
    """Everyone concerned, each with the entries to reverse."""
    db = context.db
    by_character: dict[int, list[Entry]] = defaultdict(list)
    entries = ledger.entries_of(db, chain.last.id)
    overruled, is_amendment = ledger.overruled(db, entries), chain.first.kind in AMENDMENTS
    for entry in entries:
        # An item that a roll spends follows the roll's amendments by itself.
        is_settled = ledger.is_spending(entry) and (
            is_amendment
            or entry.id in overruled
            or (entry.change.applied > 0 and not weapons.is_still_owed(context, entry))
        )
        if not is_settled:
            by_character[entry.character_id].append(entry)
    for step in gauge_steps.tied_to(db, chain.first.id):
        by_character.setdefault(step.character_id, [])
    return by_character


def _reversals(character: Character, entries: list[Entry], kind: CommandKind) -> list[Change]:
    """Of all but the gauges."""
    if kind is CommandKind.XP:
        # Later awards may have moved the level: the points follow the level lost now.
        xp = reversal(next(e for e in entries if e.change.field is Tally.XP), character.sheet)
        return [xp, *points_from_xp(character.sheet, xp.applied)]
    changes: list[Change] = []
    for entry in reversed(entries):
        if entry.change.field not in character.sheet.rulebook.gauges:
            changes.append(reversal(entry, with_changes(character, changes).sheet))
    return changes


def _replays(db: Database, character: Character, entries: list[Entry]) -> list[Change]:
    changes = []
    for gauge in gauges_of(character.sheet):
        shift = replayed_shift(db, character, gauge)
        entry = next((entry for entry in entries if entry.change.field == gauge), None)
        if entry:
            change = replace(reversal(entry, character.sheet), asked=shift, applied=shift)
            changes.append(replace(change, reverses=None) if entry.reversed else change)
        elif shift:
            changes.append(Change(gauge, shift, shift))
    return changes


def _changes(
    context: CommandContext, character: Character, entries: list[Entry], kind: CommandKind
) -> list[Change]:
    if kind in _CREATIONS:
        entries = [entry for entry in entries if entry.change.field is Detail.ARCHIVED]
    changes = _reversals(character, entries, kind)
    for change in changes:
        kind_of(change.field).check_undo(context, character, change)
    return changes + _replays(context.db, with_changes(character, changes), entries)


def _retell(db: Database, command: Command, restores: bool) -> None:
    """Takes the command's steps out of the story, or puts them back."""
    fight_steps.set_undone(db, command.id, not restores)
    if command.kind not in AMENDMENTS:
        # A blow goes with its later corrections.
        for entry in ledger.entries_of(db, command.id):
            if entry.change.cause and not ledger.is_spending(entry):
                gauge_steps.tie(db, gauge_steps.moment_of(db, entry.change.cause), command.id)
    if command.kind not in _CREATIONS:
        gauge_steps.set_undone(db, command.id, not restores)


def undo_command(context: CommandContext, command_id: int, reason: str) -> Undone:
    """May raise after it has written, so it needs a transaction. See also ``renamed_by``.

    To undo a line again, once its undo was undone, is to undo the last link of that chain.
    """
    db = context.db
    chain = chain_of(db, command_id)
    _check_standing(db, chain, command_id)
    first, restores = chain.first, chain.is_undone(chain.first.id)
    writer = LedgerWriter(
        context, CommandKind.UNDO, reason, undoes=chain.last.id, roll_number=first.roll_number
    )
    writer.open()
    _retell(db, first, restores)
    roll, moved = None, []
    if first.kind in AMENDMENTS:
        amended = amending.restore(writer, first, restores)
        roll, moved = amended.roll, list(amended.effects)
    touched, settled = [], {effect.after.id for effect in moved}
    for character_id, entries in _reach(context, chain).items():
        if character_id not in settled:
            before = context.character(character_id)
            changes = _changes(context, before, entries, first.kind)
            after = writer.write(before, changes)
            touched.append((after, tuple(changes)))
            moved += [effects.replayed(before, after, c.gauge) for c in gauges_moved(before, after)]
    return Undone(tuple(moved), chain.command(command_id), tuple(touched), first, restores, roll)


def renamed_by(undone: Undone) -> list[Character]:
    """The caller must check these: a name that comes back may have been taken since."""
    return [
        character
        for character, changes in undone.changes
        if any(kind_of(change.field).affects_names for change in changes)
    ]
