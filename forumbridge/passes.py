"""One-time links for someone at the computer itself.

A request's address does not show that: a reverse proxy and the machine's other users come from
loopback too. Only a process of the home's owner can leave a pass in it. A pass is an empty file,
so it needs neither the database nor the settings.
"""

import hashlib
import secrets
import time
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from forumbridge.home import Home

# Long enough for a slow browser to start.
PASS_LASTS_SECONDS = 300


class Pass(StrEnum):
    AT_COMPUTER = "computer"
    # These two log in to the practice campaign, whose password nobody has seen.
    PRACTICE_ADMIN = "admin"
    PRACTICE_FORUM = "forum"


def new_pass_path(home: Home, kind: Pass) -> str:
    home.create()
    for old in home.secret_file("").glob("pass-*"):
        with suppress(FileNotFoundError):
            if _has_expired(old):
                old.unlink()
    token = secrets.token_hex(20)
    _file(home, kind, token).touch(mode=0o600)
    return f"/arrive?pass={token}"


def use_pass(home: Home, token: str) -> Pass | None:
    """Of two requests with one pass, only the one that removes its file gets it."""
    for kind in Pass:
        file = _file(home, kind, token)
        with suppress(FileNotFoundError):
            has_expired = _has_expired(file)
            file.unlink()
            return None if has_expired else kind
    return None


def _file(home: Home, kind: Pass, token: str) -> Path:
    return home.secret_file(f"pass-{kind}-{hashlib.sha256(token.encode()).hexdigest()[:40]}")


def _has_expired(file: Path) -> bool:
    return time.time() - file.stat().st_mtime > PASS_LASTS_SECONDS
