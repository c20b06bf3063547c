"""Beautiful Soup over markup that lexbor has mended: for learning a theme, and rare selectors."""

from collections.abc import Callable, Iterable
from copy import copy

from bs4 import BeautifulSoup, Tag
from soupsieve import SelectorSyntaxError

from forumbridge.forum.errors import Unreadable
from forumbridge.forum.markup.tree import parse_tree
from forumbridge.forum.markup.words import Attributes, Words, typed_smiley, words_in
from forumbridge.language import Text


def parse(markup: str) -> BeautifulSoup:
    """One post's markup. ``PastBounds`` if it is too large or too deep."""
    return BeautifulSoup(parse_tree(markup).html or "", "html.parser")


def select_first(root: Tag, selector: str) -> Tag | None:
    return next(iter(select(root, selector, limit=1)), None)


def select(root: Tag, selector: str, limit: int = 0) -> list[Tag]:
    """For a selector that a user may have typed."""
    try:
        return list(root.select(selector, limit=limit))
    except (SelectorSyntaxError, NotImplementedError, ValueError):
        raise Unreadable(
            Text(
                f"« {selector} » n'est pas un sélecteur CSS valide. Corrigez-le dans [theme].",
                f'"{selector}" is not a valid CSS selector. Correct it in [theme].',
            )
        ) from None


def places_matching(mended: str, selector: str) -> list[int]:
    """Where the matches stand among all the elements, as lexbor counts them."""
    root = BeautifulSoup(mended, "html.parser")
    for template in root.find_all("template"):
        template.clear()
    found = {id(tag) for tag in select(root, selector)}
    return [place for place, tag in enumerate(root.find_all(True)) if id(tag) in found]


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
