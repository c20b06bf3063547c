"""Beautiful Soup over markup that lexbor has mended, for learning a theme."""

from collections.abc import Callable, Iterable
from copy import copy

from bs4 import BeautifulSoup, Tag

from forumbridge.forum.markup.tree import parse_tree
from forumbridge.forum.markup.words import Attributes, Words, typed_smiley, words_in


def parse(markup: str) -> BeautifulSoup:
    """One post's markup. ``PastBounds`` if it is too large or too deep."""
    return BeautifulSoup(parse_tree(markup).html or "", "html.parser")


def classes(tag: Tag) -> list[str]:
    return [name for name in tag.get_attribute_list("class") if name]


def read_words(
    body: Tag, leave_out: Iterable[Tag] = (), smiley: Callable[[Attributes], str] = typed_smiley
) -> Words:
    """``words_in``, for an element of Beautiful Soup's."""
    left_out, twin = {id(tag) for tag in leave_out}, copy(body)
    for tag, its_twin in zip(body.find_all(True), twin.find_all(True), strict=True):
        if id(tag) in left_out:
            its_twin.clear()
    return words_in(parse_tree(twin.decode_contents()), smiley=smiley)
