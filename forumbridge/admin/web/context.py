"""What a view works with. Each is made when first asked for, and lasts for one request."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import Enum, auto

from flask import Flask, Response, current_app, g, request

from forumbridge.admin.web.throttle import Throttle
from forumbridge.config import Config, load_config
from forumbridge.errors import ForumbridgeError
from forumbridge.failures import EXPECTED
from forumbridge.game.game import Game
from forumbridge.home import Home
from forumbridge.phrases import phrase
from forumbridge.worker.backups import keep_spare
from forumbridge.worker.campaign import Campaign, offline_game
from forumbridge.worker.connection import offline_board
from forumbridge.worker.health import Health, health
from forumbridge.worker.schedule import Schedule
from rules.rulebook import Rulebook
from storage import rulebooks
from storage.database import Database, connect


class Hosting(Enum):
    """What runs the admin page."""

    CONSOLE = auto()
    # In the background of the GM's own computer, where a shortcut starts it.
    DESKTOP = auto()
    # Several processes with no schedule: the host's own scheduler runs the rounds.
    WSGI = auto()


@dataclass(frozen=True)
class Service:
    """What lasts as long as the process."""

    home: Home
    schedule: Schedule
    started_at: datetime
    throttle: Throttle
    hosting: Hosting


class NotSetUp(ForumbridgeError):
    def __init__(self) -> None:
        super().__init__(
            phrase("The bot is not connected to a board yet. Finish the set-up first.")
        )


def install(app: Flask, service: Service) -> None:
    app.extensions["forumbridge"] = service
    # A campaign that cannot be opened still gets the pages that say why, and mend it.
    app.config["DATABASE_IS_PREPARED"] = False
    with suppress(*EXPECTED):
        service.home.open_database().close()
        app.config["DATABASE_IS_PREPARED"] = True


def service() -> Service:
    found: Service = current_app.extensions["forumbridge"]
    return found


def now() -> datetime:
    return service().schedule.poller.clock()


def running_for() -> timedelta:
    """Return how long the bot has had for its first round.

    A WSGI host renews its processes at will.
    """
    since, file = service().started_at, service().home.config_file
    if service().hosting is Hosting.WSGI and file.exists():
        since = datetime.fromtimestamp(file.stat().st_mtime, UTC)
    return now() - since


def database() -> Database:
    if "database" not in g:
        service().home.refuse_lost_database()
        path = service().home.database_file
        is_prepared = current_app.config.get("DATABASE_IS_PREPARED") and path.exists()
        g.database = connect(path) if is_prepared else service().home.open_database()
    db: Database = g.database
    return db


def config() -> Config | None:
    """Return the settings, or None until set-up has written them.

    A broken file raises ``ConfigError``.
    """
    if "config" not in g:
        home = service().home
        g.config = load_config(home) if home.config_file.exists() else None
    found: Config | None = g.config
    return found


def game() -> Game:
    """Return the game. It works before any board is configured."""
    return offline_game(database(), config(), now)


def rulebook() -> Rulebook:
    """Return the rulebook that was in force when the request began."""
    if "rulebook" not in g:
        g.rulebook = rulebooks.current(database())
    found: Rulebook = g.rulebook
    return found


def campaign() -> Campaign:
    """Return the campaign, whose board is for links only.

    With no settings yet, raise ``NotSetUp``.
    """
    if "campaign" not in g:
        settings = config()
        if settings is None:
            raise NotSetUp
        g.campaign = Campaign(database(), settings, offline_board(service().home, settings), now)
    found: Campaign = g.campaign
    return found


def keep_the_gms_decision(response: Response) -> Response:
    """A form that was applied ends in a redirect. The board could not give its effect back."""
    if request.method == "POST" and response.status_code == 303 and "database" in g:
        keep_spare(service().home, g.database)
    return response


def close(_error: BaseException | None) -> None:
    if "campaign" in g:
        g.pop("campaign").board.close()
    if "database" in g:
        g.pop("database").close()


def current_health() -> Health:
    schedule = service().schedule
    return health(
        database(),
        config(),
        schedule.poller.clock,
        failure=schedule.failure,
        running_for=running_for(),
    )
