"""Opening the configured board, and staying away from it once it has shut the bot out."""

import hashlib
from datetime import timedelta

from forumbridge.config import Config
from forumbridge.file_system import write_private
from forumbridge.forum.board import Board, BoardSettings
from forumbridge.forum.engines import open_board
from forumbridge.home import Home
from forumbridge.worker.campaign import Campaign
from storage import progress

_SHUT_OUT = "shut-out"


def board_settings(home: Home, config: Config) -> BoardSettings:
    return _settings(home, config, home.forum_password())


def offline_board(home: Home, config: Config) -> Board:
    """Open the board for links and escaping only.

    It has no password, so it must make no request.
    """
    return open_board(config.forum.engine, _settings(home, config, password=""))


def _settings(home: Home, config: Config, password: str) -> BoardSettings:
    return BoardSettings(
        url=config.forum.url,
        username=config.forum.username,
        password=password,
        session_file=home.secret_file("forum-session.json") if password else None,
        request_gap_seconds=config.forum.request_gap_seconds,
        allow_plain_http=config.forum.allow_plain_http,
        theme=config.theme,
    )


def note_shut_out(home: Home, settings: BoardSettings) -> None:
    write_private(home.secret_file(_SHUT_OUT), _digest(settings))


def is_shut_out(home: Home, settings: BoardSettings) -> bool:
    """Tell whether the bot is shut out.

    It stays so until its login changes or ``allow_login`` is called.
    """
    try:
        return home.secret_file(_SHUT_OUT).read_text("ascii") == _digest(settings)
    except FileNotFoundError:
        return False


def allow_login(home: Home) -> None:
    home.secret_file(_SHUT_OUT).unlink(missing_ok=True)


def _digest(settings: BoardSettings) -> str:
    # Kept among the secrets and not in the database, so that no backup holds a trace of it.
    account = f"{settings.url}\n{settings.username}\n{settings.allow_plain_http}".encode()
    return hashlib.pbkdf2_hmac("sha256", settings.password.encode(), account, 50_000).hex()


_MOST_REFUSED_LOGINS = 3
_THEN_WAITS = timedelta(hours=1)


def may_try_again(campaign: Campaign) -> bool:
    """A board locks an account after some ten failed logins."""
    state = progress.get(campaign.db)
    if state.refused_logins < _MOST_REFUSED_LOGINS or state.login_refused_at is None:
        return True
    return campaign.now() - state.login_refused_at > _THEN_WAITS
