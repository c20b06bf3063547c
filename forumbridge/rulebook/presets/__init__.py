"""The rulebooks that come with the product."""

from hashlib import sha256
from importlib.resources import files

DEFAULT = "default"
NAMES = (DEFAULT, "faces", "d100", "d20", "2d6", "pool")


def preset_text(name: str) -> str:
    """``name`` is one of ``NAMES``."""
    return (files(__name__) / f"{name}.toml").read_text("utf-8")


def digest_of(text: str) -> str:
    """Return what a stored rulebook is known by."""
    return sha256(text.encode()).hexdigest()[:20]
