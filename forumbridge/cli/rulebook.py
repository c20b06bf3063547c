"""``forumbridge rulebook``: print the campaign's, or check and adopt another."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click

from forumbridge.cli.console import language, show, tell, wording
from forumbridge.config import load_config
from forumbridge.file_system import decode_text
from forumbridge.game.errors import refusal
from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.game.rulebook_previews import RulebookPreview, preview_rulebook
from forumbridge.home import Home
from forumbridge.phrases import as_text, joined, labelled, phrase, quoted
from forumbridge.rulebook import presets
from forumbridge.rulebook.faults import RulebookError
from forumbridge.rulebook.loading import MAX_BYTES
from forumbridge.worker.backups import keep_spare
from forumbridge.worker.campaign import offline_game
from storage.database import memory_database


@click.command(
    help=wording("Print the game's rulebook, or adopt a file or a preset: ")
    + ", ".join(presets.NAMES)
    + "."
)
@click.argument("file", required=False)
@click.option("--check", "only_check", is_flag=True, help=wording("Only show what it would do."))
@click.pass_obj
def rulebook(home: Home, file: str | None, only_check: bool) -> None:
    text = None if file is None else _text_of(file)
    config = load_config(home) if home.config_file.exists() else None
    # Looking at a rulebook, or refusing one, makes no campaign.
    has_campaign = home.database_file.exists() or config is not None
    with closing(home.open_database() if has_campaign else memory_database()) as db:
        game = replace(offline_game(db, config), language=language())
        if text is None and not only_check:
            click.echo(game.rulebook.text.encode(), nl=False)
            return
        preview = preview_rulebook(game, game.rulebook.text if text is None else text)
    if preview.rulebook is None:
        raise RulebookError(preview.faults)
    for warning in preview.warnings:
        tell(labelled(phrase("Warning"), warning.text))
    if only_check:
        _show_checks(preview)
    for affected in preview.affected:
        show(labelled(affected.character.name, joined(" ; ", affected.changes)))
    name = as_text(preview.rulebook.name)
    if only_check:
        tell(phrase("“{x}”: no fault. Nothing changed.", x=name))
        return
    with closing(home.open_database()) as db:
        adopt_rulebook(offline_game(db, config), "rulebook", preview.rulebook.text)
        keep_spare(home, db)
    tell(phrase("The rulebook “{x}” is in force.", x=name))


def _text_of(file: str) -> str:
    """A file comes before the preset of the same name."""
    path = Path(file)
    if file in presets.NAMES and not path.is_file():
        return presets.preset_text(file)
    if not path.exists():
        raise refusal(
            "{file} is neither a file nor a preset. The presets: {names}.",
            file=quoted(file),
            names=", ".join(presets.NAMES),
        )
    with path.open("rb") as opened:
        # Enough to refuse one that is too large, even in UTF-16.
        return decode_text(opened.read(4 * MAX_BYTES))


def _show_checks(preview: RulebookPreview) -> None:
    for each in preview.checks:
        situation = joined("", [" (", each.situation, ")"]) if each.situation.fr else ""
        odds = [phrase("{x} {n}%", x=name, n=n) for name, n in each.outcomes]
        estimated = phrase(" (estimated)") if each.estimated else ""
        title = joined("", [each.check.name, situation])
        show(labelled(title, joined("", [joined(" · ", odds), estimated])))
    if preview.sample:
        click.echo(f"\n{preview.sample.plain()}\n")
