"""Where an engine and its themes put the parts of a post, and the faults of not finding them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from forumbridge.forum.board import Theme
from forumbridge.forum.markup.words import Attributes, typed_smiley
from forumbridge.phrases import phrase


@dataclass(frozen=True)
class Layout:
    """CSS selectors, of which the first match in a post counts."""

    author: str
    body: str
    # Beside the usual classes and ids of signatures, which are always left out.
    signature: str = ""
    # Otherwise a name found past the start of the body is the post's own HTML.
    author_may_follow: bool = False


@dataclass(frozen=True)
class Mark:
    """A post's id in an attribute. The pattern matches one whole word of its value."""

    attribute: str
    # A few characters that every match holds, by which a long page is searched quickly.
    needle: str
    pattern: re.Pattern[str]


def mark(attribute: str, needle: str, pattern: str) -> Mark:
    """In the pattern, N stands for the id."""
    return Mark(attribute, needle, re.compile(pattern.replace("N", "([0-9]{1,12})")))


@dataclass(frozen=True)
class PostFormat:
    """How one engine writes posts."""

    # What the stock themes put on a post's outer element.
    marker: Mark
    # What the engine writes in a post whatever the theme: its quote link first, then anchors.
    other_marks: tuple[Mark, ...]
    # Marks that the rest of a page may hold too. They serve only if there is no other.
    weak_marks: tuple[Mark, ...]
    layouts: tuple[Layout, ...]
    # The id in a link to a member's profile.
    account_id: Callable[[str], int | None]
    raw_html: bool
    smiley: Callable[[Attributes], str] = typed_smiley


def with_theme(layouts: Sequence[Layout], theme: Theme) -> tuple[Layout, ...]:
    """Return the known layouts, each with the theme's selectors in place of its own."""
    merged = tuple(
        Layout(
            theme.author or known.author,
            theme.body or known.body,
            theme.signature or known.signature,
            bool(theme.author) or known.author_may_follow,
        )
        for known in layouts
    )
    # With both selectors given the rows are alike, but for a signature that is not this theme's.
    return merged[:1] if theme.author and theme.body else merged


NO_AUTHOR = phrase("The post's author was not found.")
NO_BODY = phrase("The post's text was not found.")
NO_AUTHOR_OR_BODY = phrase("Neither the post's author nor its text is recognised.")
# On every post of a page, these mean that the theme is not the expected one.
THEME_FAULTS = (NO_AUTHOR, NO_BODY, NO_AUTHOR_OR_BODY)
AUTHOR_IN_DOUBT = phrase("The post's HTML may be imitating its author's name.")
BROKEN_QUOTE = phrase("A quote holds badly closed HTML, so there is no telling where it ends.")
TOO_MANY_POSTS = phrase("It holds too many posts.")
