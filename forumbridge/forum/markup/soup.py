"""Parses HTML as a browser does, within bounds."""

from typing import Any

from bs4 import BeautifulSoup, Tag
from bs4.builder._html5lib import HTML5TreeBuilder
from soupsieve import SelectorSyntaxError

from forumbridge.forum import bounds
from forumbridge.forum.errors import Unreadable
from forumbridge.forum.markup.scan import Node, scan, without_endless_numbers
from forumbridge.language import Text

# Within this many characters, the builder's own check stops any markup in milliseconds.
_TOO_SHORT_TO_HARM = 8_000


class PastBounds(Unreadable):
    """Markup that would take too long to parse. Its text suits ``Post.fault``."""


def parse(markup: str) -> BeautifulSoup:
    """One post's markup."""
    limit = bounds.MAX_POST_CHARACTERS
    if len(markup) > limit:
        raise PastBounds(
            Text(
                f"Le HTML dépasse {limit} caractères.", f"The HTML is over {limit} characters long."
            )
        )
    if len(markup) > _TOO_SHORT_TO_HARM:
        _check_shape(scan(markup))
    # With no doctype, a table would be parsed by the rules of the 1990s.
    document = f"<!DOCTYPE html>{without_endless_numbers(markup)}"
    return BeautifulSoup(document, builder=_Builder(store_line_numbers=False))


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


def _check_shape(root: Node) -> None:
    level, depth, count = [root], 0, 0
    while level := [each for node in level for each in node.children if isinstance(each, Node)]:
        depth, count = depth + 1, count + len(level)
        _check(depth, count)
        long_tags = (node for node in level if len(node.source) > bounds.MAX_ATTRIBUTES)
        if any(len(node.attributes) > bounds.MAX_ATTRIBUTES for node in long_tags):
            raise _too_many()


def _check(depth: int, elements: int) -> None:
    if depth > bounds.MAX_DEPTH:
        raise PastBounds(
            Text(
                f"Le HTML est imbriqué sur plus de {bounds.MAX_DEPTH} niveaux.",
                f"The HTML is nested more than {bounds.MAX_DEPTH} levels deep.",
            )
        )
    if elements > bounds.MAX_ELEMENTS:
        raise _too_many()


def _too_many() -> PastBounds:
    return PastBounds(
        Text(
            "Le HTML compte trop d'éléments ou d'attributs.",
            "The HTML has too many elements or attributes.",
        )
    )


class _Builder(HTML5TreeBuilder):
    """Mending misnested tags makes elements and depth that no look at the source foresees."""

    def create_treebuilder(self, namespaceHTMLElements: bool) -> Any:  # noqa: N803
        tree: Any = super().create_treebuilder(namespaceHTMLElements)
        make_element, count = tree.elementClass, 0

        def make_counted_element(*args: Any) -> Any:
            nonlocal count
            count += 1
            _check(len(tree.openElements), count)
            return make_element(*args)

        tree.elementClass = make_counted_element
        return tree
