"""CSS selectors through Beautiful Soup, which knows more of them than lexbor does."""

from bs4 import BeautifulSoup, Tag
from soupsieve import SelectorSyntaxError

from forumbridge.forum.errors import Unreadable
from forumbridge.language import Text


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
