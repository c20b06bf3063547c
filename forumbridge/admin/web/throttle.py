"""Slowing down whoever guesses passwords, without letting them lock the GM out."""

import ipaddress
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from threading import Lock

from filelock import FileLock

from forumbridge.file_system import write_private

WINDOW = timedelta(minutes=10)
TRIES_EACH = 5
# For all unknown browsers together, since one guesser may have many addresses.
TRIES_FOR_STRANGERS = 50

_STRANGERS = "strangers"

# The times of the latest tries, for each browser or network.
_Tries = dict[str, list[float]]


class Throttle:
    """A browser that has logged in before has tries of its own, which nobody else can use up."""

    def __init__(self, file: Path | None = None) -> None:
        """Processes that are given the same file count the tries together."""
        self._file = file
        self._tries: _Tries = {}
        self._is_saved = True
        self._lock = Lock()

    def admit(self, address: str, device: str | None, now: datetime) -> timedelta | None:
        """Count a try, or return how long to wait. A refused try does not lengthen the wait."""
        limits, since = _limits(address, device), (now - WINDOW).timestamp()
        with self._counting() as tries:
            for key in [key for key, times in tries.items() if times[-1] <= since]:
                del tries[key]
            waits = [
                tries[key][0] - since
                for key, limit in limits.items()
                if len(tries.get(key, ())) >= limit
            ]
            if waits and max(waits) > 0:
                return timedelta(seconds=max(waits))
            for key, limit in limits.items():
                tries[key] = [*tries.get(key, ()), now.timestamp()][-limit:]
        return None

    def forgive(self, address: str, device: str | None) -> None:
        with self._counting() as tries:
            tries.pop(device or _network(address), None)

    @contextmanager
    def _counting(self) -> Iterator[_Tries]:
        """On a full disk each process counts alone, so that nobody is locked out or let in."""
        with self._lock, ExitStack() as stack:
            if self._file:
                with suppress(OSError, ValueError):
                    stack.enter_context(FileLock(f"{self._file}.lock", mode=0o600))
                    if self._is_saved:
                        self._tries = json.loads(self._file.read_bytes())
            before = dict(self._tries)
            yield self._tries
            if self._file and self._tries != before:
                self._is_saved = False
                with suppress(OSError):
                    write_private(self._file, json.dumps(self._tries))
                    self._is_saved = True


def _limits(address: str, device: str | None) -> dict[str, int]:
    if device:
        return {device: TRIES_EACH}
    return {_network(address): TRIES_EACH, _STRANGERS: TRIES_FOR_STRANGERS}


def _network(address: str) -> str:
    """One IPv6 subscriber has a whole /64."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv4Address):
        return str(parsed)
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
