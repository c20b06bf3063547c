"""The commands that run the service: ``serve``, ``open``, ``stop`` and ``reset-password``."""

import logging
import webbrowser
from contextlib import closing, suppress

import click

from forumbridge import background
from forumbridge.admin import create_app
from forumbridge.admin.web.context import Hosting
from forumbridge.admin.web.credentials import forget_password, setup_path
from forumbridge.background import address_file, announced
from forumbridge.cli import servers
from forumbridge.cli.console import (
    has_no_terminal,
    language,
    show,
    show_dialog,
    start_logging,
    tell,
    wording,
)
from forumbridge.config import load_config, web_address
from forumbridge.errors import ForumbridgeError
from forumbridge.failures import EXPECTED, explain
from forumbridge.home import Home
from forumbridge.language import Text
from forumbridge.log_file import LogFile, keep_log, log_path
from forumbridge.passes import Pass, new_pass_path
from forumbridge.phrases import phrase
from forumbridge.worker.poller import Poller
from forumbridge.worker.schedule import Schedule

log = logging.getLogger(__name__)

ADMIN_PORT = 8000

_UNANNOUNCED = phrase(
    "Forumbridge is running already, or cannot write in its folder. Check the free disk space."
)


def _public_url(_ctx: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    if value and not web_address(value):
        raise click.BadParameter(wording("use https://…"))
    return value.rstrip("/") if value else None


public_url_option = click.option(
    "--public-url",
    envvar="FORUMBRIDGE_PUBLIC_URL",
    callback=_public_url,
    help=wording("The page's address behind a reverse proxy."),
)


@click.command(help=wording("Run the poller and the admin page."))
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=ADMIN_PORT, show_default=True, type=click.IntRange(0, 65535))
@public_url_option
@click.option("--desktop", is_flag=True, help=wording("As 'open' starts it."))
@click.pass_obj
def serve(home: Home, host: str, port: int, public_url: str | None, desktop: bool = False) -> None:

    start_logging(to_console=not desktop)
    keep_log(home)
    if desktop:
        # It starts whatever state the campaign is in, since its page is the way to mend it.
        listener = servers.listen_near(host, port)
    else:
        if home.config_file.exists():
            load_config(home)
        home.open_database().close()
        listener = servers.listen(host, port)
    schedule = Schedule(Poller(home))
    app = create_app(home, schedule, public_url, Hosting.DESKTOP if desktop else Hosting.CONSOLE)
    servers.serve_in_background(app, listener, public_url)
    address = public_url or servers.address_of(listener)
    with announced(home, address) as presence:
        if desktop and presence.flag is None:
            # Nobody could find it, or stop it.
            raise ForumbridgeError(_UNANNOUNCED)
        show(phrase("Admin page: {address}/", address=address))
        if path := setup_path(home):
            show(setup_invitation(address + path))
        log.info("Started at %s/", address)
        servers.poll_until_stopped(schedule, presence)
        log.info("Stopped.")


def setup_invitation(link: str) -> Text:
    return phrase("To choose the password, open this one-time link:\n{link}", link=link)


@click.command(
    "open", help=wording("Start the bot in the background if need be, and open the admin page.")
)
@click.option("--port", default=ADMIN_PORT, show_default=True, type=click.IntRange(0, 65535))
@click.option("--no-browser", is_flag=True, help=wording("Print the link and do not open it."))
@click.pass_obj
def open_(home: Home, port: int, no_browser: bool) -> None:
    try:
        address = background.ensure_service(home, port)
        link = address + new_pass_path(home, Pass.AT_COMPUTER)
    except EXPECTED as error:
        _report_failure(home, explain(error))
        raise SystemExit(1) from None
    show(phrase("Admin page: {address}/", address=address))
    if no_browser or not webbrowser.open(link):
        invitation = phrase("Open this one-time link in your browser:\n{link}", link=link)
        show(invitation)
        if not no_browser and has_no_terminal():
            show_dialog(invitation.say(language()))


@click.command(help=wording("Stop the bot, its admin page and the practice forum."))
@click.pass_obj
def stop(home: Home) -> None:
    if any(
        [background.stop_service(home), background.stop_service(background.practice_home(home))]
    ):
        tell(phrase("Forumbridge has stopped."))
    else:
        tell(phrase("Forumbridge was not running."))


def _report_failure(home: Home, cause: Text) -> None:
    with closing(LogFile(home)) as log:
        log.handle(logging.makeLogRecord({"levelname": "ERROR", "msg": cause.en}))
    path = log_path(home)
    message = phrase("{cause}\n\nThe log: {path}", cause=cause, path=str(path))
    tell(message)
    if has_no_terminal():
        with suppress(OSError):
            show_dialog(message.say(language()))


@click.command(
    "reset-password",
    help=wording("Forget the admin password, and print a link to choose a new one."),
)
@public_url_option
@click.pass_obj
def reset_password(home: Home, public_url: str | None) -> None:

    home.require_campaign()
    forget_password(home)
    served = address_file(home)
    usual = served.read_text("utf-8") if served.exists() else f"http://127.0.0.1:{ADMIN_PORT}"
    address = public_url or usual
    show(setup_invitation(f"{address}{setup_path(home)}"))
