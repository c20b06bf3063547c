"""Slowing down whoever guesses passwords, without letting them lock the GM out."""

import ipaddress
from collections import deque
from datetime import datetime, timedelta
from threading import Lock

WINDOW = timedelta(minutes=10)
TRIES_EACH = 5
# For all unknown browsers together, since one guesser may have many addresses.
TRIES_FOR_STRANGERS = 50

_STRANGERS = "strangers"


class Throttle:
    """A browser that has logged in before has tries of its own, which nobody else can use up."""

    def __init__(self) -> None:
        self._tries: dict[str, deque[datetime]] = {}
        self._lock = Lock()

    def admit(self, address: str, device: str | None, now: datetime) -> timedelta | None:
        """Count a try, or return how long to wait. A refused try does not lengthen the wait."""
        limits = _limits(address, device)
        with self._lock:
            self._tries = {key: at for key, at in self._tries.items() if at[-1] > now - WINDOW}
            waits = [
                self._tries[key][0] + WINDOW - now
                for key, limit in limits.items()
                if len(self._tries.get(key, ())) == limit
            ]
            if waits and max(waits) > timedelta():
                return max(waits)
            for key, limit in limits.items():
                self._tries.setdefault(key, deque(maxlen=limit)).append(now)
        return None

    def forgive(self, address: str, device: str | None) -> None:
        with self._lock:
            self._tries.pop(device or _network(address), None)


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
