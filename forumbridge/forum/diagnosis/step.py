"""One line of a check's report."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from forumbridge.forum.errors import BoardError, Unreadable
from forumbridge.language import Text


@dataclass(frozen=True)
class Step:
    title: Text
    passed: bool
    # The remedy for a step that failed; for one that passed, what is worth knowing.
    detail: Text | None = None
    # The page that could not be read, as it came: mask its tokens before it is shown or saved.
    page: bytes = field(default=b"", repr=False)


def failed(title: Text, error: BoardError) -> Step:
    return Step(title, False, error.text, error.page if isinstance(error, Unreadable) else b"")


def unreadable_page(steps: Iterable[Step]) -> bytes:
    """The first that a failed step kept; empty if there is none."""
    return next((step.page for step in steps if step.page and not step.passed), b"")
