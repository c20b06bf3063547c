"""Taking back a whole command, by the amounts that it applied."""

from collections import defaultdict

from forumbridge.game.commands.results import HealthChanged, Undone
from forumbridge.game.commands.sheets.growth import points_with
from forumbridge.game.commands.writer import Books, Writing, changed, hp_by, reversal
from forumbridge.game.errors import GameError
from forumbridge.game.limits import stat_range
from forumbridge.game.tags.name_clashes import NameCheck
from forumbridge.game.text.phrases import phrase
from forumbridge.game.text.vocabulary import FIELDS
from forumbridge.language import Text
from rules.sheet import Tally
from storage import ledger
from storage.characters import Character, Detail
from storage.ledger import Change, Command, CommandKind, Entry, LoanField


def _command(books: Books, command_id: int) -> Command:
    command = ledger.get_command(books.db, command_id)
    if command is None:
        text = Text("Cette ligne d'historique n'existe pas.", "There is no such history line.")
        raise GameError(text, "command_id")
    return command


def _first_kind(books: Books, command: Command) -> CommandKind:
    """What a chain of undos started with."""
    while command.undoes is not None:
        command = _command(books, command.undoes)
    return command.kind


def _entries_to_reverse(books: Books, command: Command) -> dict[int, list[Entry]]:
    """By character. A blow goes with the later corrections that only adjusted it."""
    found = {e.id: e for e in ledger.entries_of(books.db, command.id) if not e.reversed}
    if not found or ledger.is_undone(books.db, command.id):
        raise GameError(Text("C'est déjà annulé.", "This is already undone."), "command_id")
    for entry in list(found.values()):
        if entry.change.cause and not entry.change.takes_back:
            standing = ledger.standing(books.db, entry.change.cause)
            found |= {later.id: later for later in standing if later.id > entry.id}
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
        return [xp, *points_with(character.sheet, xp.applied)]
    changes: list[Change] = []
    # Hit points last, since their range follows Force.
    for entry in sorted(entries, key=lambda e: (e.change.field is Tally.HP, -e.id)):
        changes.append(reversal(entry, changed(character, changes).sheet))
    back_in_range = hp_by(changed(character, changes).sheet, 0)
    return [*changes, back_in_range] if back_in_range.applied else changes


def _check(books: Books, character: Character, change: Change) -> None:
    field = change.field
    if isinstance(field, Detail):
        if getattr(character, field) != change.old:
            raise GameError(
                phrase(
                    "Le champ « {field} » de {name} a changé depuis : modifiez plutôt la fiche.",
                    "{name}'s field “{field}” has changed since: edit the sheet instead.",
                    field=FIELDS[field],
                    name=character.name,
                )
            )
        return
    if field is LoanField.DEBT:
        value = books.loan(change.loan_id).owed + change.applied
        possible = value >= 0
    elif isinstance(field, LoanField) or field is Tally.HP:
        return
    else:
        low, high = stat_range(field)
        value = character.sheet[field] + change.applied
        possible = low <= value <= high
    if not possible:
        raise GameError(
            phrase(
                "Impossible : {name} se retrouverait à {value} ({field}). "
                "Annulez d'abord ce qui a suivi.",
                "Not possible: {name} would be left at {value} ({field}). "
                "Undo what came after first.",
                name=character.name,
                value=value,
                field=FIELDS[field],
            )
        )


def undo(books: Books, command_id: int, reason: str) -> Undone:
    """May raise after it has written, so it needs a transaction."""
    command = _command(books, command_id)
    kind = _first_kind(books, command)
    writing = Writing(
        books, CommandKind.UNDO, reason, undoes=command.id, roll_number=command.roll_number
    )
    touched, effects = [], []
    for character_id, entries in _entries_to_reverse(books, command).items():
        before = books.character(character_id)
        changes = _reversals(before, entries, kind)
        for change in changes:
            _check(books, before, change)
        after = writing.write(before, changes)
        touched.append((after, tuple(changes)))
        if moved := after.sheet.hp - before.sheet.hp:
            effects.append(HealthChanged(before, after, moved, is_damage=moved < 0))
    for character, made in touched:
        if any(isinstance(change.field, Detail) for change in made):
            for clash in NameCheck(books.db).clashes(character):
                raise clash
    return Undone(tuple(effects), command, tuple(touched))
