"""The admin page for any WSGI host: ``forumbridge.wsgi:application``.

The host starts and ends processes as it likes, so none of them visits the board: the host's
scheduler runs ``forumbridge poll``.
"""

import logging
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from threading import Lock
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from forumbridge.admin import create_app
from forumbridge.admin.web.context import Hosting
from forumbridge.cli.console import start_logging
from forumbridge.config import web_address
from forumbridge.errors import ConfigError
from forumbridge.failures import EXPECTED, explain
from forumbridge.home import Home
from forumbridge.log_file import keep_log
from forumbridge.phrases import phrase
from forumbridge.worker.poller import Poller
from forumbridge.worker.schedule import Schedule

log = logging.getLogger(__name__)

_UNAVAILABLE = (
    "Forumbridge n'a pas pu démarrer. La cause est dans le journal d'erreurs de l'hébergeur.\n"
    "Forumbridge could not start. The cause is in the host's error log.\n"
)
_building = Lock()


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    """Build the app at the first request, so that importing this module touches no file."""
    try:
        with _building:
            app = _app()
    except EXPECTED as error:
        # The cause may name files, so a stranger does not get it.
        log.error("Cannot start: %s", explain(error).en)
        start_response("503 Service Unavailable", [("Content-Type", "text/plain; charset=utf-8")])
        return [_UNAVAILABLE.encode()]
    return app(environ, start_response)


@cache
def _app() -> WSGIApplication:
    start_logging()
    folder = os.environ.get("FORUMBRIDGE_HOME")
    home = Home(Path(folder).expanduser()) if folder else Home.default()
    app = create_app(home, Schedule(Poller(home)), _public_url(), Hosting.WSGI)
    keep_log(home)
    return app


def _public_url() -> str | None:
    url = os.environ.get("FORUMBRIDGE_PUBLIC_URL", "").strip().rstrip("/")
    if url and not web_address(url):
        raise ConfigError(
            phrase("FORUMBRIDGE_PUBLIC_URL must be an address such as https://example.org/gm.")
        )
    return url or None
