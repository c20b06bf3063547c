"""``forumbridge open`` and ``forumbridge stop``: the service in the background of a computer."""

import logging
import webbrowser
from contextlib import closing, suppress

import click

from forumbridge.background import control
from forumbridge.background.log_file import LogFile, log_path
from forumbridge.background.passes import Pass, new_pass_path
from forumbridge.cli.console import language, show, tell, wording
from forumbridge.cli.dialog import has_no_terminal, show_dialog
from forumbridge.cli.serve import ADMIN_PORT
from forumbridge.failures import EXPECTED, explain
from forumbridge.home import Home
from forumbridge.language import Text


@click.command(
    "open",
    help=wording(
        "Lance le bot en arrière-plan s'il le faut, et ouvre la page d'administration.",
        "Start the bot in the background if need be, and open the admin page.",
    ),
)
@click.option("--port", default=ADMIN_PORT, show_default=True, type=click.IntRange(0, 65535))
@click.option(
    "--no-browser",
    is_flag=True,
    help=wording("Affiche le lien sans l'ouvrir.", "Print the link and do not open it."),
)
@click.pass_obj
def open_(home: Home, port: int, no_browser: bool) -> None:
    try:
        address = control.ensure_service(home, port)
        link = address + new_pass_path(home, Pass.AT_COMPUTER)
    except EXPECTED as error:
        _report_failure(home, explain(error))
        raise SystemExit(1) from None
    show(Text(f"Page d'administration : {address}/", f"Admin page: {address}/"))
    if no_browser or not webbrowser.open(link):
        invitation = Text(
            f"Ouvrez ce lien à usage unique dans votre navigateur :\n{link}",
            f"Open this one-time link in your browser:\n{link}",
        )
        show(invitation)
        if not no_browser and has_no_terminal():
            show_dialog(invitation.say(language()))


@click.command(
    help=wording(
        "Arrête le bot, sa page d'administration et le forum d'essai.",
        "Stop the bot, its admin page and the practice forum.",
    )
)
@click.pass_obj
def stop(home: Home) -> None:
    if any([control.stop(home), control.stop(control.practice_home(home))]):
        tell(Text("Forumbridge est arrêté.", "Forumbridge has stopped."))
    else:
        tell(Text("Forumbridge ne tournait pas.", "Forumbridge was not running."))


def _report_failure(home: Home, cause: Text) -> None:
    with closing(LogFile(home)) as log:
        log.handle(logging.makeLogRecord({"levelname": "ERROR", "msg": cause.en}))
    path = log_path(home)
    message = Text(f"{cause.fr}\n\nLe journal : {path}", f"{cause.en}\n\nThe log: {path}")
    tell(message)
    if has_no_terminal():
        with suppress(OSError):
            show_dialog(message.say(language()))
