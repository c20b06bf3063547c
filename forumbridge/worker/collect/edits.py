"""Comparing the tags of two versions of a post, whatever their accents, case and spaces."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from forumbridge.game.posts.resolving import fingerprint

_ALIKE = 0.8
# The comparison takes time with the square of this.
_COMPARED = 500


def same_tags(these: Sequence[str], those: Sequence[str]) -> bool:
    return len(these) == len(those) and begins_with(these, those)


def begins_with(tags: Sequence[str], earlier: Sequence[str]) -> bool:
    """The earlier tags all still stand, unchanged, before any new one."""
    return len(tags) >= len(earlier) and all(
        fingerprint(tag) == fingerprint(old) for tag, old in zip(tags, earlier, strict=False)
    )


def without(tags: Sequence[str], old: Sequence[str]) -> tuple[str, ...]:
    """Each old tag takes away the first that is like it."""
    left = list(tags)
    for gone in map(fingerprint, old):
        if (like := next((tag for tag in left if fingerprint(tag) == gone), None)) is not None:
            left.remove(like)
    return tuple(left)


def resembles(these: Sequence[str], those: Sequence[str]) -> bool:
    """The ones may well be the others, mended."""
    one, other = ("".join(map(fingerprint, tags))[:_COMPARED] for tags in (these, those))
    return SequenceMatcher(None, one, other, autojunk=False).ratio() >= _ALIKE
