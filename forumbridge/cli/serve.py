"""``forumbridge serve``: the poller and the admin page."""

import logging
from pathlib import Path

import click

from forumbridge.cli.console import show, start_logging, wording
from forumbridge.config import load_config
from forumbridge.config.keys import web_address
from forumbridge.home import Home
from forumbridge.language import Text
from forumbridge.text_files import write_private
from forumbridge.worker.poller import Poller

log = logging.getLogger(__name__)

ADMIN_PORT = 8000


def _public_url(_ctx: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    if value and not web_address(value):
        raise click.BadParameter(wording("exemple : https://exemple.org/mj", "use https://…"))
    return value.rstrip("/") if value else None


public_url_option = click.option(
    "--public-url",
    envvar="FORUMBRIDGE_PUBLIC_URL",
    callback=_public_url,
    help=wording(
        "L'adresse de la page derrière un proxy inverse.",
        "The page's address behind a reverse proxy.",
    ),
)


@click.command(
    help=wording("Lance le bot et la page d'administration.", "Run the poller and the admin page.")
)
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=ADMIN_PORT, show_default=True, type=click.IntRange(0, 65535))
@public_url_option
@click.pass_obj
def serve(home: Home, host: str, port: int, public_url: str | None) -> None:
    # Imported here, so that a poll from cron does not pay for the web stack.
    from forumbridge.admin import create_app
    from forumbridge.admin.auth.credentials import setup_path
    from forumbridge.cli.servers import address_of, listen, poll_until_stopped, serve_in_background
    from forumbridge.worker.schedule import Schedule

    start_logging()
    if home.config_file.exists():
        load_config(home)
    home.open_database().close()
    listener = listen(host, port)
    schedule = Schedule(Poller(home))
    serve_in_background(create_app(home, schedule, public_url), listener, public_url)
    address = public_url or address_of(listener)
    write_private(address_file(home), address)
    show(Text(f"Page d'administration : {address}/", f"Admin page: {address}/"))
    if path := setup_path(home):
        show(setup_invitation(address + path))
    poll_until_stopped(schedule)
    log.info("Stopped.")


def address_file(home: Home) -> Path:
    """Where ``serve`` last offered the admin page."""
    return home.path / "admin-address"


def setup_invitation(link: str) -> Text:
    return Text(
        f"Pour choisir le mot de passe, ouvrez ce lien à usage unique :\n{link}",
        f"To choose the password, open this one-time link:\n{link}",
    )
