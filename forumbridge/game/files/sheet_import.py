"""Creating and updating sheets from a CSV file or a workbook, all or nothing."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from forumbridge.folding import key_of
from forumbridge.game import vocabulary
from forumbridge.game.catalogue import catalogue_of
from forumbridge.game.context import CommandContext
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.features import sheets
from forumbridge.game.features.history import change_text
from forumbridge.game.features.sheets import SheetEdit
from forumbridge.game.files.columns import Computed, label_of
from forumbridge.game.files.sheet_file import Choices, SheetFile, number_in
from forumbridge.game.files.spreadsheet import read_spreadsheet, shown
from forumbridge.game.game import Game
from forumbridge.game.names.roster import names_of
from forumbridge.game.tags.name_clashes import NameCheck
from forumbridge.language import Text
from forumbridge.phrases import joined, labelled, phrase, quoted
from rules.sheet import Sheet, stats_of
from storage import board_names, characters, deeds, ledger
from storage.characters import Character, CharacterKind, Detail
from storage.database import Database, transaction
from storage.ledger import Change, CommandKind
from storage.origins import Origin, Source

_STAYS_ARCHIVED = phrase("this sheet is archived. It takes the file's values, and stays archived.")
_LOST_ACCENT = phrase("An accent of this name was lost to a wrong encoding. Type the name again.")

_BY_HAND = (CommandKind.CREATE, CommandKind.EDIT, CommandKind.RULEBOOK)


@dataclass(frozen=True)
class ImportSummary:
    created: tuple[str, ...]
    updated: tuple[str, ...]
    unchanged: tuple[str, ...]
    changes: Mapping[str, tuple[Change, ...]]  # of each updated sheet
    remarks: tuple[Text, ...] = ()  # what was left out, or disagrees with the rules
    # For each updated sheet, its old and new values in words.
    differences: Mapping[str, tuple[Text, ...]] = field(default_factory=dict)


def import_sheets(
    game: Game, data: bytes, by: str, choices: Choices | None = None
) -> ImportSummary:
    """An empty cell, like a missing column, leaves the sheet's value as it is."""
    return apply_file(game, read_file(game, data, choices), by)


def read_file(game: Game, data: bytes, choices: Choices | None = None) -> SheetFile:
    """It needs no transaction, so a large file holds up no post while it is read."""
    choices = choices or Choices()
    by_position = bool(choices.columns) and all(isinstance(key, int) for key in choices.columns)
    found = read_spreadsheet(data, choices.tab, game.rulebook, by_position)
    known = {key_of(sheet.name) for sheet in characters.all_sheets(game.db)}
    return SheetFile(found.headings, found.rows, found.layout, choices, known, game.rulebook)


def apply_file(game: Game, file: SheetFile, by: str) -> ImportSummary:
    """Apply a file, once for each reading. The rules' faults and remarks are added to ``file``."""
    if not (file.edits or file.faults or file.doubtful_rows):
        raise refusal("This file has nothing but headings.")
    context = CommandContext(game, Origin(game.now, by, Source.IMPORT))
    created: list[str] = []
    changes: dict[str, tuple[Change, ...]] = {}
    differences: dict[str, tuple[Text, ...]] = {}
    with transaction(game.db):
        before = deeds.marks_now(game.db)
        existing = {key_of(sheet.name): sheet for sheet in characters.all_sheets(game.db)}
        accounts = _accounts_by_name(game.db) if file.players else {}
        newly_named: dict[int, Character] = {}
        for row, edit in _one_row_a_name(file):
            edit = _with_player(file, row, edit, accounts)
            try:
                if known := existing.get(key_of(edit.name or "")):
                    edit = _afresh(edit, known) if _was_undone(game.db, known) else edit
                    sheet, made = sheets.update(context, known, _without_what_stays(edit, known))
                    changes[known.name] = tuple(made)
                    differences[known.name] = tuple(
                        _difference(game.db, known, x, before.command) for x in made
                    )
                else:
                    sheet = _create(context, edit)
                    created.append(sheet.name)
            except GameError as error:
                file.blame(row, error)
                continue
            if not known or names_of(sheet) != names_of(known):
                newly_named[row] = sheet
            _remark_on(file, row, edit, sheet)
        _check_names(file, NameCheck(game.db, catalogue_of(game.rulebook).lexicon), newly_named)
        sheets.refuse(file.faults)
        deeds.add(game.db, None, deeds.IMPORT, before)
    updated = {name: made for name, made in changes.items() if made}
    unchanged = tuple(name for name in changes if name not in updated)
    told = {name: differences[name] for name in updated}
    return ImportSummary(
        tuple(created), tuple(updated), unchanged, updated, tuple(file.remarks), told
    )


def _was_undone(db: Database, sheet: Character) -> bool:
    return sheet.archived and ledger.is_undone(db, ledger.first_command_on(db, sheet.id))


def _afresh(edit: SheetEdit, undone: Character) -> SheetEdit:
    """Make a sheet whose creation was undone come back as this row would have created it."""
    blank = Sheet(rulebook=undone.sheet.rulebook)
    stats = dict.fromkeys(stats_of(blank.rulebook), 0) | sheets.with_first_gauges(blank, edit.stats)
    empty: dict[str, Any] = {
        "aliases": (),
        "faction": "",
        "grade": "",
        "note": "",
        "items": "",
        "portrait_url": "",
        "owner_id": sheets.NO_OWNER,
        "archived": False,
        "kind": CharacterKind.PC,
    }
    return replace(
        edit, stats=stats, **{k: v for k, v in empty.items() if getattr(edit, k) is None}
    )


def _difference(db: Database, old: Character, change: Change, last_command: int) -> Text:
    rulebook, stat = old.sheet.rulebook, change.field
    if isinstance(stat, Detail):
        text = change_text(change, rulebook)
    else:
        values = joined(" → ", [old.sheet[stat], old.sheet[stat] + change.applied])
        text = labelled(vocabulary.label_of(stat, rulebook), values)
    last = ledger.last_change(db, old.id, stat, last_command)
    was_played = last and (last.origin.post_id or last.kind not in _BY_HAND)
    return text + phrase("(had changed in play)") if was_played else text


def unknown_players(db: Database, file: SheetFile) -> list[str]:
    """Return the names that only the board could turn into accounts."""
    accounts = _accounts_by_name(db) if file.players else {}
    return [
        name for name in dict.fromkeys(file.players.values()) if name.casefold() not in accounts
    ]


def _accounts_by_name(db: Database) -> dict[str, int]:
    """Accents count, as they do on a board. A name that two accounts have borne is left out."""
    bearers = defaultdict(list)
    for account_id, name in board_names.accounts_seen(db).items():
        bearers[shown(name).casefold()].append(account_id)
    return {name: ids[0] for name, ids in bearers.items() if len(ids) == 1}


def _with_player(file: SheetFile, row: int, edit: SheetEdit, accounts: dict[str, int]) -> SheetEdit:
    if row not in file.players:
        return edit
    owner_id = accounts.get(file.players[row].casefold())
    if owner_id is None:
        text = phrase(
            "the bot does not know the account {name}, and leaves this player out. Have it looked "
            "up on the board, or give the link of its profile.",
            name=quoted(file.players[row]),
        )
        file.remark(row, text)
    return replace(edit, owner_id=owner_id)


def _without_what_stays(edit: SheetEdit, sheet: Character) -> SheetEdit:
    """A stored text is not checked again: it may be older than the rule that would refuse it."""
    same: dict[str, Any] = {d: None for d in Detail if getattr(edit, d) == getattr(sheet, d)}
    return replace(replace(edit, **same), name=None)


def _create(context: CommandContext, edit: SheetEdit) -> Character:
    if "\ufffd" in (edit.name or ""):
        raise GameError(_LOST_ACCENT, Detail.NAME)
    return sheets.create(context, edit)


def _remark_on(file: SheetFile, row: int, edit: SheetEdit, character: Character) -> None:
    if character.archived and edit.archived is None:
        file.remark(row, _STAYS_ARCHIVED)
    for column in Computed:
        cell, computed = file.cell(row, column), column.on(character.sheet)
        with suppress(GameError):
            if not cell or number_in(column, cell, file.rulebook) == computed:
                continue
        text = phrase(
            "{label} is {cell} in the file, but the rules give {computed}, and theirs is kept.",
            label=label_of(column, file.rulebook),
            cell=shown(cell),
            computed=computed,
        )
        file.remark(row, text)


def _check_names(file: SheetFile, check: NameCheck, newly_named: dict[int, Character]) -> None:
    """Check the names at the end, since a later row may free an earlier row's alias."""
    for row, character in newly_named.items():
        for clash in check.clashes(character):
            file.blame(row, clash)


def _one_row_a_name(file: SheetFile) -> list[tuple[int, SheetEdit]]:
    first_rows: dict[str, int] = {}
    kept = []
    for row, edit in file.edits:
        key = key_of(edit.name or "")
        first = first_rows.setdefault(key, row)
        if key and first != row:
            text = phrase(
                "This name is already {where} {label}; accents and capitals do not count.",
                where=phrase("in column") if file.layout.is_turned else phrase("on row"),
                label=file.layout.label(first),
            )
            file.blame(row, GameError(text, Detail.NAME))
        else:
            kept.append((row, edit))
    return kept
