"""Whether a home's service is running, and where.

A port proves nothing, since any program may have taken it. So the service holds a lock in its
home, which the system releases however the process ends. Once it answers, it also keeps a flag
file there, and removing that file asks it to stop: Windows has no signal for that.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from forumbridge.home import Home
from forumbridge.text_files import write_private

# Whoever checks the lock holds it for an instant.
_CLAIM_SECONDS = 1


def address_file(home: Home) -> Path:
    """Where the service last offered the admin page."""
    return home.path / "admin-address"


@dataclass(frozen=True)
class Presence:
    # None if others cannot find this service.
    flag: Path | None

    def is_asked_to_stop(self) -> bool:
        return self.flag is not None and not self.flag.exists()


@contextmanager
def announced(home: Home, address: str) -> Iterator[Presence]:
    """Lets others find this process, unless the home has a service already or cannot be written."""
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
    """The address of the admin page, if the service is answering."""
    if is_alive(home) and _flag(home).exists():
        return address_file(home).read_text("utf-8")
    return None


def ask_to_stop(home: Home) -> None:
    _flag(home).unlink(missing_ok=True)


def _flag(home: Home) -> Path:
    return home.path / "service.running"


def _lock(home: Home) -> BaseFileLock:
    return FileLock(home.path / "service.lock")
