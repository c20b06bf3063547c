"""``forumbridge import`` and ``forumbridge export``."""

import json
from contextlib import closing
from pathlib import Path

import click

from forumbridge.cli.console import tell, wording
from forumbridge.config import load_config
from forumbridge.game.files.campaign_export import campaign_json
from forumbridge.game.files.sheet_export import sheets_csv
from forumbridge.game.files.sheet_import import import_sheets
from forumbridge.home import Home
from forumbridge.language import Text
from forumbridge.worker.campaign import offline_game
from storage.database import snapshot


@click.command(
    "import",
    help=wording(
        "Crée ou met à jour des fiches depuis un fichier CSV : tout ou rien.",
        "Create or update sheets from a CSV file, all or nothing.",
    ),
)
@click.argument("file", type=click.Path(path_type=Path))
@click.pass_obj
def import_(home: Home, file: Path) -> None:
    data = file.read_bytes()
    config = load_config(home) if home.config_file.exists() else None
    with closing(home.open_database()) as db:
        summary = import_sheets(offline_game(db, config), data, "import")
    created, updated, unchanged = map(len, (summary.created, summary.updated, summary.unchanged))
    tell(
        Text(
            f"Fiches créées : {created}, modifiées : {updated}, inchangées : {unchanged}.",
            f"Sheets created: {created}, updated: {updated}, unchanged: {unchanged}.",
        )
    )


@click.command(
    help=wording("Affiche la campagne ou les fiches.", "Print the campaign or the sheets.")
)
@click.option("--json", "as_json", is_flag=True, help=wording("Tout.", "The whole campaign."))
@click.option(
    "--csv",
    "as_csv",
    is_flag=True,
    help=wording("Les fiches, comme « import » les lit.", "The sheets, as 'import' reads them."),
)
@click.pass_obj
def export(home: Home, as_json: bool, as_csv: bool) -> None:
    if as_json == as_csv:
        raise click.UsageError(wording("Choisissez --json ou --csv.", "Choose --json or --csv."))
    home.require_campaign()
    with closing(home.open_database()) as db, snapshot(db):
        if as_json:
            text = json.dumps(campaign_json(db), ensure_ascii=False, indent=2) + "\n"
        else:
            text = sheets_csv(db)
    # As bytes, so that Windows does not double the CSV's line ends.
    click.echo(text.encode(), nl=False)
