"""The service as a process that nobody watches: finding it, starting it and stopping it.

A port proves nothing, since any program may have taken it. So the service holds a lock in its
home, which the system releases however the process ends. Once it answers, it also keeps a flag
file there, and removing that file asks it to stop: Windows has no signal for that.
"""

import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from forumbridge.errors import ForumbridgeError
from forumbridge.file_system import decode_text, write_private
from forumbridge.home import Home
from forumbridge.language import Text
from forumbridge.phrases import phrase

# Whoever checks the lock holds it for an instant.
_CLAIM_SECONDS = 1


def address_file(home: Home) -> Path:
    """Return where the service last offered the admin page."""
    return home.path / "admin-address"


@dataclass(frozen=True)
class Presence:
    # None if others cannot find this service.
    flag: Path | None

    def is_asked_to_stop(self) -> bool:
        return self.flag is not None and not self.flag.exists()


@contextmanager
def announced(home: Home, address: str) -> Iterator[Presence]:
    """Let others find this process, unless the home has a service already or cannot be written."""
    lock, flag = _lock(home), None
    with suppress(Timeout, OSError):
        lock.acquire(timeout=_CLAIM_SECONDS)
        _flag(home).unlink(missing_ok=True)
        file = address_file(home)
        # On a full disk, the address is usually right already.
        if not (file.exists() and file.read_bytes() == address.encode()):
            write_private(file, address)
        _flag(home).touch()
        flag = _flag(home)
    try:
        yield Presence(flag)
    finally:
        if flag:
            flag.unlink(missing_ok=True)
        lock.release()


def is_alive(home: Home) -> bool:
    """It may still be starting, or already stopping."""
    if not home.path.is_dir():
        return False
    try:
        with _lock(home).acquire(timeout=0):
            # A service that was killed has left it.
            _flag(home).unlink(missing_ok=True)
    except Timeout:
        return True
    return False


def running_at(home: Home) -> str | None:
    """Return the address of the admin page, if the service is answering."""
    if is_alive(home) and _flag(home).exists():
        return address_file(home).read_text("utf-8")
    return None


def ask_to_stop(home: Home) -> None:
    _flag(home).unlink(missing_ok=True)


def _flag(home: Home) -> Path:
    return home.path / "service.running"


def _lock(home: Home) -> BaseFileLock:
    return FileLock(home.path / "service.lock")


# A first start compiles the program under an antivirus's eye; a stop waits for the board's answer.
PATIENCE_SECONDS = 180
_GLANCE_SECONDS = 0.05

_NOT_STARTED = phrase("Forumbridge could not start.")
_TOO_SLOW = phrase("It is still not answering. Try again in a moment.")
_NOT_STOPPED = phrase(
    "Forumbridge has not stopped. Try again, or restart the computer: nothing will be lost."
)


def practice_home(home: Home) -> Home:
    return Home(home.path / "demo", reads_environment=False)


def ensure_service(home: Home, port: int) -> str:
    """Return the address of the admin page."""
    return _ensure(
        home, ["--home", str(home.path.resolve()), "serve", "--desktop", f"--port={port}"]
    )


def ensure_practice(home: Home, language: str) -> str:
    """Return the address of the practice forum's admin page.

    ``language`` counts the first time only.
    """
    practice = practice_home(home)
    options = [] if practice.config_file.exists() else ["--language", language]
    return _ensure(practice, ["--home", str(home.path.resolve()), "demo", *options])


def stop_service(home: Home) -> bool:
    """Stop the service and wait for it to end. Return False if there was none."""
    if not home.path.is_dir():
        return False
    with _one_at_a_time(home):
        was_alive, deadline = is_alive(home), time.monotonic() + PATIENCE_SECONDS
        while is_alive(home):
            if time.monotonic() > deadline:
                raise ForumbridgeError(_NOT_STOPPED)
            ask_to_stop(home)
            time.sleep(_GLANCE_SECONDS)
    return was_alive


def _ensure(home: Home, arguments: Sequence[str]) -> str:
    home.create()
    errors, child = home.path / "start-errors.txt", None
    with _one_at_a_time(home):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (address := running_at(home)):
            if time.monotonic() > deadline:
                if child:
                    # Or each try would leave one more that nobody can find.
                    child.terminate()
                raise ForumbridgeError(_NOT_STARTED + _TOO_SLOW if child else _NOT_STOPPED)
            if child and child.poll() is not None:
                raise ForumbridgeError(_NOT_STARTED + _last_words(errors, child.returncode))
            # One that is stopping is waited for, then replaced.
            if not child and not is_alive(home):
                child = _spawn(arguments, errors)
            time.sleep(_GLANCE_SECONDS)
    return address


def _spawn(arguments: Sequence[str], errors: Path) -> subprocess.Popen[bytes]:
    """Start the service with no window, out of reach of this terminal's Ctrl+C and closing."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    with errors.open("wb") as stream:
        return subprocess.Popen(
            [sys.executable, "-m", "forumbridge", *arguments],
            # The folder that holds this package, so that "-m" finds this very code.
            cwd=Path(__file__).parents[1],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=stream,
            start_new_session=True,
            creationflags=flags,
        )


def _last_words(errors: Path, status: int) -> Text:
    """Return our own message, or the last line of a traceback."""
    lines = decode_text(errors.read_bytes()).strip().splitlines()
    if not lines:
        return phrase("It ended without a message (status {status}).", status=str(status))
    return phrase("{lines} ({errors})", lines=lines[-1], errors=str(errors))


def _one_at_a_time(home: Home) -> BaseFileLock:
    return FileLock(home.path / "control.lock")
