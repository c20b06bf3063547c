"""Starting a service that outlives this process, and stopping it."""

import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from filelock import BaseFileLock, FileLock

from forumbridge.background import presence
from forumbridge.errors import ForumbridgeError
from forumbridge.home import Home
from forumbridge.language import Text
from forumbridge.text_files import decode_text

# A first start compiles the program under an antivirus's eye; a stop waits for the board's answer.
PATIENCE_SECONDS = 180
_GLANCE_SECONDS = 0.05

_NOT_STARTED = Text("Forumbridge n'a pas pu démarrer.", "Forumbridge could not start.")
_TOO_SLOW = Text(
    "Il ne répond toujours pas. Réessayez dans un moment.",
    "It is still not answering. Try again in a moment.",
)
_NOT_STOPPED = Text(
    "Forumbridge ne s'est pas arrêté. Réessayez, ou redémarrez l'ordinateur : rien ne sera perdu.",
    "Forumbridge has not stopped. Try again, or restart the computer: nothing will be lost.",
)


def practice_home(home: Home) -> Home:
    return Home(home.path / "demo", reads_environment=False)


def ensure_service(home: Home, port: int) -> str:
    """The address of the admin page."""
    return _ensure(
        home, ["--home", str(home.path.resolve()), "serve", "--desktop", f"--port={port}"]
    )


def ensure_practice(home: Home, language: str) -> str:
    """The address of the practice forum's admin page. ``language`` counts the first time only."""
    practice = practice_home(home)
    options = [] if practice.config_file.exists() else ["--language", language]
    return _ensure(practice, ["--home", str(home.path.resolve()), "demo", *options])


def stop(home: Home) -> bool:
    """Returns once the service has ended. False if there was none."""
    if not home.path.is_dir():
        return False
    with _one_at_a_time(home):
        was_alive, deadline = presence.is_alive(home), time.monotonic() + PATIENCE_SECONDS
        while presence.is_alive(home):
            if time.monotonic() > deadline:
                raise ForumbridgeError(_NOT_STOPPED)
            presence.ask_to_stop(home)
            time.sleep(_GLANCE_SECONDS)
    return was_alive


def _ensure(home: Home, arguments: Sequence[str]) -> str:
    home.create()
    errors, child = home.path / "start-errors.txt", None
    with _one_at_a_time(home):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (address := presence.running_at(home)):
            if time.monotonic() > deadline:
                if child:
                    # Or each try would leave one more that nobody can find.
                    child.terminate()
                raise ForumbridgeError(_NOT_STARTED + _TOO_SLOW if child else _NOT_STOPPED)
            if child and child.poll() is not None:
                raise ForumbridgeError(_NOT_STARTED + _last_words(errors, child.returncode))
            # One that is stopping is waited for, then replaced.
            if not child and not presence.is_alive(home):
                child = _spawn(arguments, errors)
            time.sleep(_GLANCE_SECONDS)
    return address


def _spawn(arguments: Sequence[str], errors: Path) -> subprocess.Popen[bytes]:
    """With no window, and out of reach of this terminal's Ctrl+C and of its closing."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    with errors.open("wb") as stream:
        return subprocess.Popen(
            [sys.executable, "-m", "forumbridge", *arguments],
            # The folder that holds this package, so that "-m" finds this very code.
            cwd=Path(__file__).parents[2],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=stream,
            start_new_session=True,
            creationflags=flags,
        )


def _last_words(errors: Path, status: int) -> Text:
    """Our own message, or the last line of a traceback."""
    lines = decode_text(errors.read_bytes()).strip().splitlines()
    if not lines:
        return Text(
            f"Il s'est arrêté sans message (code {status}).",
            f"It ended without a message (status {status}).",
        )
    return Text(f"{lines[-1]} ({errors})", f"{lines[-1]} ({errors})")


def _one_at_a_time(home: Home) -> BaseFileLock:
    return FileLock(home.path / "control.lock")
