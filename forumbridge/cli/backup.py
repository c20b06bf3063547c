"""``forumbridge backup`` and ``forumbridge restore``."""

from contextlib import closing
from pathlib import Path

import click

from forumbridge.cli.console import tell, wording
from forumbridge.cli.reading import campaign_to_read
from forumbridge.errors import ConfigError
from forumbridge.home import Home
from forumbridge.language import Text
from forumbridge.worker.gm.restore import Restored, restore_backup
from storage.backup import back_up
from storage.scratch import clear_leftovers


@click.command(
    help=wording(
        "Copie la campagne dans un fichier, même pendant que le bot tourne.",
        "Copy the campaign to a file, safely while the service runs.",
    )
)
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.pass_obj
def backup(home: Home, file: Path) -> None:
    home.require_campaign()
    if home.owns(file):
        raise ConfigError(
            Text(
                f"{file} sert déjà à la campagne. Choisissez un autre nom.",
                f"{file} is in use by the campaign. Choose another name.",
            )
        )
    clear_leftovers(home.path, home.backups)
    with closing(campaign_to_read(home)) as db:
        back_up(db, file)
    tell(Text(f"Campagne sauvegardée dans {file}.", f"Campaign backed up to {file}."))


@click.command(
    help=wording("Remplace la campagne par une sauvegarde.", "Replace the campaign with a backup.")
)
@click.argument("file", type=click.Path(path_type=Path))
@click.pass_obj
def restore(home: Home, file: Path) -> None:
    restored = restore_backup(home, file)
    tell(
        Text(
            "Sauvegarde restaurée. Le bot rejouera les messages publiés depuis, avec les mêmes dés "
            "et sans répéter ses réponses.",
            "Backup restored. The bot will replay the posts since, with the same dice and without "
            "repeating its replies.",
        )
    )
    tell(_losses(restored))
    if restored.previous:
        tell(
            Text(
                f"La campagne d'avant est gardée dans {restored.previous}.",
                f"The campaign as it was is kept in {restored.previous}.",
            )
        )


def _losses(restored: Restored) -> Text:
    count = "" if restored.changes_lost is None else f" ({restored.changes_lost})"
    return Text(
        "Ne peuvent pas revenir : les changements faits depuis sur la page d'administration ou par "
        f"import{count}, et les messages supprimés depuis. S'ils contenaient des jets, les numéros "
        "des jets suivants changent.",
        f"What cannot come back: changes made since on the admin page or by import{count}, and "
        "posts deleted since. If they held rolls, the numbers of later rolls change.",
    )
