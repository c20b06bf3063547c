"""``forumbridge serve``: the poller and the admin page."""

import logging

import click

from forumbridge.admin import create_app
from forumbridge.admin.auth.credentials import setup_path
from forumbridge.admin.web.context import Hosting
from forumbridge.background.log_file import keep_log
from forumbridge.background.presence import announced
from forumbridge.cli import servers
from forumbridge.cli.console import show, start_logging, wording
from forumbridge.config import load_config
from forumbridge.config.keys import web_address
from forumbridge.errors import ForumbridgeError
from forumbridge.home import Home
from forumbridge.language import Text
from forumbridge.worker.poller import Poller
from forumbridge.worker.schedule import Schedule

log = logging.getLogger(__name__)

ADMIN_PORT = 8000

_UNANNOUNCED = Text(
    "Forumbridge tourne déjà, ou ne peut pas écrire dans son dossier. Vérifiez l'espace disque.",
    "Forumbridge is running already, or cannot write in its folder. Check the free disk space.",
)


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
@click.option(
    "--desktop",
    is_flag=True,
    help=wording("Comme « open » le lance.", "As 'open' starts it."),
)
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
        show(Text(f"Page d'administration : {address}/", f"Admin page: {address}/"))
        if path := setup_path(home):
            show(setup_invitation(address + path))
        log.info("Started at %s/", address)
        servers.poll_until_stopped(schedule, presence)
        log.info("Stopped.")


def setup_invitation(link: str) -> Text:
    return Text(
        f"Pour choisir le mot de passe, ouvrez ce lien à usage unique :\n{link}",
        f"To choose the password, open this one-time link:\n{link}",
    )
