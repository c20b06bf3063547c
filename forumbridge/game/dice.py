"""Dice that come out the same after a crash, an edit or a restore."""

import hmac
from collections.abc import Callable

from rules.roll import FACES

Dice = Callable[[str, int], int]
"""From a key, such as a post's id, and a place under that key to a face of the d20."""

# Bytes from here up would favour the low faces.
_FAIR_BYTES = 256 - 256 % FACES


def keyed_dice(secret: bytes) -> Dice:
    def die(key: str, place: int) -> int:
        digest = f"{key}:{place}".encode()
        while True:
            digest = hmac.digest(secret, digest, "sha256")
            for byte in digest:
                if byte < _FAIR_BYTES:
                    return byte % FACES + 1

    return die
