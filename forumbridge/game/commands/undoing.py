"""Taking back a whole command, by the amounts that it applied."""

from collections import defaultdict

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.field_kinds import kind_of
from forumbridge.game.commands.results import HealthChanged, Undone
from forumbridge.game.commands.sheets.growth import points_from_xp
from forumbridge.game.commands.writer import LedgerWriter, hp_change, reversal, with_changes
from forumbridge.game.errors import refusal
from rules.sheet import Tally
from storage import ledger
from storage.characters import Character, Detail
from storage.ledger import Change, Command, CommandKind, Entry


def _command(context: CommandContext, command_id: int) -> Command:
    command = ledger.get_command(context.db, command_id)
    if command is None:
        raise refusal(
            "Cette ligne d'historique n'existe pas.", "There is no such history line."
        ).about("command_id")
    return command


def _first_kind(context: CommandContext, command: Command) -> CommandKind:
    """What a chain of undos started with."""
    while command.undoes is not None:
        command = _command(context, command.undoes)
    return command.kind


def _entries_to_reverse(context: CommandContext, command: Command) -> dict[int, list[Entry]]:
    """By character. A blow goes with the later corrections that only adjusted it."""
    found = {e.id: e for e in ledger.entries_of(context.db, command.id) if not e.reversed}
    if not found or ledger.is_undone(context.db, command.id):
        raise refusal("C'est déjà annulé.", "This is already undone.").about("command_id")
    for entry in list(found.values()):
        if entry.change.cause and not entry.change.takes_back:
            in_effect = ledger.entries_in_effect(context.db, entry.change.cause)
            found |= {later.id: later for later in in_effect if later.id > entry.id}
    by_character = defaultdict(list)
    for _, entry in sorted(found.items()):
        by_character[entry.character_id].append(entry)
    return by_character


def _reversals(character: Character, entries: list[Entry], kind: CommandKind) -> list[Change]:
    if any(e.change.field is Detail.NAME and not e.change.old for e in entries):
        # Rolls may name a character, so one that was created is archived, not erased.
        entries = [entry for entry in entries if entry.change.field is Detail.ARCHIVED]
    if kind is CommandKind.XP:
        # Later awards may have moved the level: the points follow the level lost now.
        xp = reversal(next(e for e in entries if e.change.field is Tally.XP), character.sheet)
        return [xp, *points_from_xp(character.sheet, xp.applied)]
    changes: list[Change] = []
    # Hit points last, since their range follows Force.
    for entry in sorted(entries, key=lambda e: (e.change.field is Tally.HP, -e.id)):
        changes.append(reversal(entry, with_changes(character, changes).sheet))
    back_in_range = hp_change(with_changes(character, changes).sheet, 0)
    return [*changes, back_in_range] if back_in_range.applied else changes


def undo_command(context: CommandContext, command_id: int, reason: str) -> Undone:
    """May raise after it has written, so it needs a transaction. See also ``renamed_by``."""
    command = _command(context, command_id)
    kind = _first_kind(context, command)
    writer = LedgerWriter(
        context, CommandKind.UNDO, reason, undoes=command.id, roll_number=command.roll_number
    )
    touched, effects = [], []
    for character_id, entries in _entries_to_reverse(context, command).items():
        before = context.character(character_id)
        changes = _reversals(before, entries, kind)
        for change in changes:
            kind_of(change.field).check_undo(context, before, change)
        after = writer.write(before, changes)
        touched.append((after, tuple(changes)))
        if moved := after.sheet.hp - before.sheet.hp:
            effects.append(HealthChanged(before, after, moved, is_damage=moved < 0))
    return Undone(tuple(effects), command, tuple(touched))


def renamed_by(undone: Undone) -> list[Character]:
    """The caller must check these: a name that comes back may have been taken since."""
    return [
        character
        for character, changes in undone.changes
        if any(kind_of(change.field).affects_names for change in changes)
    ]
