"""Dice that come out the same after a crash, an edit or a restore."""

import hmac
from collections.abc import Callable

from rules.dice.throwing import Draw

D20 = 20

Dice = Callable[[str, int], int]
"""From a key, such as a post's id, and a place under that key to a face of the d20."""
OtherDice = Callable[[str, int, str, Draw], int]
"""The same for any other die, from what it is for and which one it is."""

# Bytes from here up would favour the low faces.
_FAIR_BYTES = 256 - 256 % D20


def keyed_dice(secret: bytes) -> Dice:
    def die(key: str, place: int) -> int:
        digest = f"{key}:{place}".encode()
        while True:
            digest = hmac.digest(secret, digest, "sha256")
            for byte in digest:
                if byte < _FAIR_BYTES:
                    return byte % D20 + 1

    return die


def keyed_other_dice(secret: bytes) -> OtherDice:
    def die(key: str, place: int, purpose: str, draw: Draw) -> int:
        # No first d20 has this input, which ends in no number. 256 bits leave no bias to speak of.
        which = f"{key}:{place}:{purpose}:{':'.join(map(str, draw))}:die"
        return int.from_bytes(hmac.digest(secret, which.encode(), "sha256")) % draw.sides + 1

    return die
