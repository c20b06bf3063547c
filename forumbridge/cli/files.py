"""The commands that move a campaign to and from files: import, export, backup and restore."""

import sys
from contextlib import closing, nullcontext
from pathlib import Path

import click

from forumbridge.cli.console import language, tell, wording
from forumbridge.config import load_config
from forumbridge.errors import ConfigError
from forumbridge.game.errors import GameError
from forumbridge.game.files.campaign_export import write_campaign_json
from forumbridge.game.files.columns import AnyColumn, any_column_of
from forumbridge.game.files.headings import ColumnChoices
from forumbridge.game.files.sheet_export import sheets_csv, sheets_workbook
from forumbridge.game.files.sheet_file import Choices, SheetFile
from forumbridge.game.files.sheet_import import (
    ImportSummary,
    apply_file,
    read_file,
    unknown_players,
)
from forumbridge.home import Home
from forumbridge.language import Text
from forumbridge.phrases import joined, labelled, phrase, quoted
from forumbridge.worker.backups import keep_spare, take_in_settings
from forumbridge.worker.campaign import offline_game
from forumbridge.worker.checkup import look_up_players
from forumbridge.worker.restore import restore_backup
from rules.rulebook import Rulebook
from storage.backup import back_up, copy_to_read
from storage.copies import clear_leftovers
from storage.database import Database, dry_run
from storage.errors import CannotWrite


def campaign_to_read(home: Home) -> Database:
    """It works on a full or failing disk too, which is when the GM most needs a copy."""
    home.require_campaign()
    try:
        with closing(home.open_database()) as db:
            take_in_settings(home, db)
    except (CannotWrite, OSError):
        if not home.database_file.exists():
            raise
        return copy_to_read(home.database_file, is_disk_full=True)
    return copy_to_read(home.database_file)


@click.command(
    "import", help=wording("Create or update sheets from a workbook or a CSV file, all or nothing.")
)
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--preview", is_flag=True, help=wording("Change nothing."))
@click.option("--tab", help=wording("The tab to read."))
@click.option(
    "--column",
    "mapped",
    multiple=True,
    metavar=wording("HEADING=COLUMN"),
    help=wording("What a column holds: health=hp."),
)
@click.option("--ignore", multiple=True, help=wording("A column to ignore."))
@click.option("--keep", multiple=True, help=wording("The number of a row to keep."))
@click.option("--skip", multiple=True, help=wording("The number of a row to leave out."))
@click.option("--look-up", is_flag=True, help=wording("Look the players up on the board."))
@click.pass_obj
def import_(
    home: Home,
    file: Path,
    preview: bool = False,
    tab: str | None = None,
    mapped: tuple[str, ...] = (),
    ignore: tuple[str, ...] = (),
    keep: tuple[str, ...] = (),
    skip: tuple[str, ...] = (),
    look_up: bool = False,
) -> None:
    rows = {label.upper(): label not in skip for label in (*keep, *skip)}
    data = file.read_bytes()
    config = load_config(home) if look_up or home.config_file.exists() else None
    with closing(home.open_database()) as db:
        game = offline_game(db, config)
        choices = Choices(tab, _column_choices(mapped, ignore, game.rulebook), rows)
        sheets = read_file(game, data, choices)
        if look_up and config:
            for name in look_up_players(home, config, db, unknown_players(db, sheets)):
                tell(phrase("Not found on the board: {x}.", x=name))
        try:
            with dry_run(db) if preview else nullcontext():
                summary = apply_file(game, sheets, "import")
        except GameError as error:
            raise GameError(joined("\n", [error.text, *_notes(db, sheets)])) from error
        for note in _notes(db, sheets):
            tell(note)
        for name, differences in summary.differences.items():
            tell(labelled(name, joined(" · ", differences)))
        if not preview:
            keep_spare(home, db)
    tell(_outcome(summary, preview))


def _column_choices(
    mapped: tuple[str, ...], ignored: tuple[str, ...], rulebook: Rulebook
) -> ColumnChoices:
    choices: dict[str, AnyColumn | None] = dict.fromkeys(ignored)
    for pair in mapped:
        heading, _, meaning = pair.rpartition("=")
        choices[heading] = any_column_of(meaning, rulebook)
        if not (heading and choices[heading]):
            text = phrase(
                "{x}: this takes a heading, “=”, then a column of the sheets, as in health=hp.",
                x=quoted(pair),
            )
            raise click.UsageError(text.say(language()))
    return {int(key) if key.isdecimal() else key: column for key, column in choices.items()}


def _notes(db: Database, file: SheetFile) -> list[Text]:
    """Return the preview's remarks, then the options that stand for its lists and buttons."""
    ways_out = [
        (len(file.layout.tabs) > 1, phrase("Another tab: --tab NAME.")),
        (
            any(each.is_in_question and not each.is_chosen for each in file.columns),
            phrase("For a column: --column health=hp, or --ignore health."),
        ),
        (
            any(not each.is_chosen for each in file.doubtful_rows),
            phrase("To keep a row or leave it out: --keep 7, or --skip 7."),
        ),
        (bool(unknown_players(db, file)), phrase("To look the players up: --look-up.")),
    ]
    return [*file.remarks, *(text for applies, text in ways_out if applies)]


def _outcome(summary: ImportSummary, preview: bool) -> Text:
    created, updated, unchanged = map(len, (summary.created, summary.updated, summary.unchanged))
    counts = phrase(
        "Sheets created: {created}, updated: {updated}, unchanged: {unchanged}.",
        created=created,
        updated=updated,
        unchanged=unchanged,
    )
    return phrase("A preview: nothing changed.") + counts if preview else counts


@click.command(help=wording("Print the campaign or the sheets."))
@click.option("--json", "as_json", is_flag=True, help=wording("The whole campaign."))
@click.option("--csv", "as_csv", is_flag=True, help=wording("The sheets, as 'import' reads them."))
@click.option("--xlsx", "as_xlsx", is_flag=True, help=wording("The sheets, as a workbook."))
@click.pass_obj
def export(home: Home, as_json: bool, as_csv: bool, as_xlsx: bool = False) -> None:
    if as_json + as_csv + as_xlsx != 1:
        raise click.UsageError(wording("Choose --json, --csv or --xlsx."))
    # As bytes, so that Windows does not double the CSV's line ends.
    output = sys.stdout.buffer
    with closing(campaign_to_read(home)) as db:
        if as_json:
            write_campaign_json(db, output)
        else:
            output.write(sheets_csv(db).encode() if as_csv else sheets_workbook(db, language()))
    output.flush()


@click.command(help=wording("Copy the campaign to a file, safely while the service runs."))
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.pass_obj
def backup(home: Home, file: Path) -> None:
    home.require_campaign()
    if home.owns(file):
        raise ConfigError(
            phrase("{file} is in use by the campaign. Choose another name.", file=str(file))
        )
    clear_leftovers(home.path, home.backups)
    with closing(campaign_to_read(home)) as db:
        back_up(db, file)
    tell(phrase("Campaign backed up to {file}.", file=str(file)))


@click.command(help=wording("Go back to a backup."))
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--preview", is_flag=True, help=wording("Change nothing."))
@click.option("--old-rules", is_flag=True, help=wording("Put its rules back in force too."))
@click.pass_obj
def restore(home: Home, file: Path, preview: bool, old_rules: bool) -> None:
    for line in restore_backup(home, file, old_rules=old_rules, preview=True).account:
        tell(line)
    if preview:
        tell(phrase("A preview: nothing changed."))
        return
    if sys.stdin.isatty():
        click.confirm(wording("Restore?"), abort=True)
    previous = restore_backup(home, file, old_rules=old_rules).previous
    tell(phrase("Backup restored."))
    if previous:
        tell(phrase("The campaign as it was is kept in {file}.", file=str(previous)))
