"""Learns where a theme puts the author, the body and the signature, from a post's known words."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import copy

from bs4 import BeautifulSoup
from bs4.element import PageElement, Tag

from forumbridge.forum.board import Post, Theme
from forumbridge.forum.errors import Unreadable
from forumbridge.forum.markup.tree import PastBounds, parse_tree, select_first
from forumbridge.forum.markup.words import Attributes, Words, is_from_bbcode, typed_smiley, words_in
from forumbridge.forum.posts.trial_message import Sample, TrialMessage
from forumbridge.phrases import phrase

_NO_BODY = phrase(
    "The post's text has no element of its own in this theme. In the topic template, wrap it in"
    ' <div class="text">…</div>, then run the test again. On Forumactif, it is '
    "{postrow.displayed.MESSAGE}, in viewtopic_body."
)
_NO_AUTHOR = phrase(
    "The author's name has no element of its own in this theme. In the topic template, wrap it "
    'in <span class="writer">…</span>, then run the test again. On Forumactif, it is '
    "{postrow.displayed.POSTER_NAME}, in viewtopic_body."
)
# The board itself wraps a name in these, and not in the same way for every member.
_AROUND_A_NAME = ("a", "span", "strong")
# No BBCode makes these, so inside the body they can only be the theme's.
_THEME_ELEMENTS = ("aside", "footer", "header", "section", "small", "time")
_FORMATTING = ("a", "b", "center", "em", "font", "i", "span", "strike", "strong", "u")
_TELLING_CHARACTERS = 30
_OTHER_POSTS_COMPARED = 15
_MAX_OTHER_POSTS_ASKED = 4


def learn_theme(
    sample: Sample, probe: TrialMessage, bot_name: str, typed: Callable[[int], str | None]
) -> Theme:
    """Learn from the test post.

    ``typed`` gives a post's own words, and ``Unreadable`` the remedy.
    """
    try:
        ends = (probe.first_word, probe.last_word)
        return _learn(sample.posts, sample.own_id, bot_name, ends, typed)
    except Unreadable as error:
        raise sample.page.unreadable(error.text) from None


def theme_from_answer(posts: dict[int, str], original: Post) -> Theme:
    """Learn from the board's own account of one of a page's posts, or raise ``Unreadable``."""
    lines = original.text.splitlines()
    ends = (lines[0][:_TELLING_CHARACTERS], lines[-1][-_TELLING_CHARACTERS:])
    return _learn(posts, original.id, original.author, ends, lambda _: None)


def _learn(
    posts: dict[int, str],
    own_id: int,
    name: str,
    ends: tuple[str, str],
    typed: Callable[[int], str | None],
) -> Theme:
    """Learn the selectors.

    ``ends`` are the words with which the post ``own_id`` starts and stops.
    """
    trees, own = _trees(posts, own_id), parse_soup(posts[own_id])
    body = _smallest_holding(own, *ends)
    body_selector = _best([body], own, trees.values(), selectors_for) if body else None
    if body is None or body_selector is None:
        raise Unreadable(_NO_BODY)
    places = {id(node): place for place, node in enumerate(own.descendants)}
    names = list(_name_elements(own, body, name))
    before = [each for each in names if places[id(each)] < places[id(body)]]
    # After the body, only a class lets the engine see that a post imitates the name.
    author = _best(before, own, trees.values(), selectors_for) or _best(
        names, own, trees.values(), lambda each: (s for s in selectors_for(each) if s[0] == ".")
    )
    if author is None:
        raise Unreadable(_NO_AUTHOR)
    extras = _around_message(body, ends) or _signature_of_others(trees, body_selector, typed)
    signature = ", ".join(dict.fromkeys(_extra_selectors(extras, body_selector)))
    return Theme(author, body_selector, signature)


def _trees(posts: dict[int, str], own_id: int) -> dict[int, Tag]:
    trees: dict[int, Tag] = {}
    for post_id in [each for each in posts if each != own_id][-_OTHER_POSTS_COMPARED:]:
        with suppress(PastBounds):
            trees[post_id] = parse_soup(posts[post_id])
    return trees


def _smallest_holding(root: Tag, *words: str) -> Tag | None:
    """Find the smallest element with these words, less the message's own formatting around them."""
    holder = None
    for tag in root.find_all(True):
        is_deeper = holder is None or tag.parent is holder
        if is_deeper and all(word in _spaced(tag) for word in words):
            holder = tag
    while holder is not None and holder.name in _FORMATTING and not names_of(holder):
        holder = holder.parent
    return holder


def _spaced(node: PageElement) -> str:
    return " ".join(node.get_text().split())


def _best(
    elements: list[Tag], own: Tag, others: Iterable[Tag], propose: Callable[[Tag], Iterable[str]]
) -> str | None:
    """Choose the first selector that finds one of the elements and fits the most other posts."""
    fitting = [
        selector
        for element in elements
        for selector in propose(element)
        if select_first(own, selector) is element
    ]
    trees = list(others)
    return max(
        fitting,
        key=lambda selector: sum(bool(select_first(tree, selector)) for tree in trees),
        default=None,
    )


def _name_elements(root: Tag, body: Tag, name: str) -> Iterator[Tag]:
    """Find the theme's closest element around each place that shows the name."""
    for text in root.find_all(string=True):
        element = text.parent
        if element is None or _spaced(element) != name or element is body:
            continue
        while (
            element.name in _AROUND_A_NAME
            and not names_of(element)
            and element.parent is not None
            # Another element beside it may be a rank, empty for the bot and not for the GM.
            and len(element.parent.find_all(True, recursive=False)) == 1
            and element.parent.get_text().strip() == element.get_text().strip()
        ):
            element = element.parent
        yield element


def _around_message(body: Tag, ends: tuple[str, str]) -> list[Tag]:
    """Return what the theme puts in the body's element, before or after the message."""
    texts = list(enumerate(map(_spaced, body.contents)))
    first = next((place for place, text in texts if ends[0] in text), 0)
    last = next((place for place, text in texts[first:] if ends[1] in text), len(texts))
    around = (*body.contents[:first], *body.contents[last + 1 :])
    return [child for child in around if isinstance(child, Tag) and child.get_text().strip()]


def _signature_of_others(
    trees: dict[int, Tag], body_selector: str, typed: Callable[[int], str | None]
) -> list[Tag]:
    """Find an element that ends another post and that nobody typed, for a bot with no signature."""
    ends = [
        (post_id, body, children[-1])
        for post_id, tree in trees.items()
        if (body := select_first(tree, body_selector))
        and (children := body.find_all(True, recursive=False))
        and any(_extra_selectors(children[-1:], body_selector))
    ]
    for post_id, body, end in ends[-_MAX_OTHER_POSTS_ASKED:]:
        without = read_words(body, [end]).text.split()
        if without != read_words(body).text.split() and without == (typed(post_id) or "").split():
            return [end]
    return []


def _extra_selectors(extras: list[Tag], body_selector: str) -> Iterator[str]:
    for extra in extras:
        if names := names_of(extra):
            yield names[0]
        elif extra.name in _THEME_ELEMENTS:
            yield f"{body_selector} > {extra.name}"


_POST_ELEMENT = '[class*="post--"]'
# A name with a digit varies with the post or the row, and these with the member or the moment.
_STEADY = re.compile(r"[A-Za-z_][A-Za-z_-]*")
_VARYING = re.compile(r"online|offline|color-groups|usr_grp|^group|^(?:odd|even|first|last)$", re.I)
_NAMING_ATTRIBUTES = ("itemprop", "role", "id")


def selectors_for(element: Tag) -> Iterator[str]:
    """Propose selectors by the element's own names, then by its path from each named one above."""
    path = ""
    for node in (element, *element.parents):
        for name in names_of(node):
            yield name + path
        if any(name.startswith("post--") for name in classes(node)):
            yield _POST_ELEMENT + path
            return
        if node.name == "body":
            yield f"body{path}"
            return
        place = len(node.find_previous_siblings(node.name)) + 1
        path = f" > {node.name}:nth-of-type({place}){path}"


def names_of(element: Tag) -> list[str]:
    """Return selectors that rest on the element's own attributes."""
    names = [f".{name}" for name in classes(element) if _is_steady(name)]
    for key, value in element.attrs.items():
        if not (_STEADY.fullmatch(key) and (key.startswith("data-") or key in _NAMING_ATTRIBUTES)):
            continue
        stem = str(value).rstrip("0123456789")
        if _is_steady(stem):
            names.append(f'[{key}{"=" if stem == value else "^="}"{stem}"]')
        elif not value:
            names.append(f"[{key}]")
    return names


def _is_steady(name: str) -> bool:
    return bool(_STEADY.fullmatch(name)) and not (_VARYING.search(name) or is_from_bbcode(name))


def parse_soup(markup: str) -> BeautifulSoup:
    """Parse one post's markup. Raise ``PastBounds`` if it is too large or too deep."""
    return BeautifulSoup(parse_tree(markup).html or "", "html.parser")


def classes(tag: Tag) -> list[str]:
    return [name for name in tag.get_attribute_list("class") if name]


def read_words(
    body: Tag, leave_out: Iterable[Tag] = (), smiley: Callable[[Attributes], str] = typed_smiley
) -> Words:
    """Do what ``words_in`` does, for an element of Beautiful Soup's."""
    left_out, twin = {id(tag) for tag in leave_out}, copy(body)
    for tag, its_twin in zip(body.find_all(True), twin.find_all(True), strict=True):
        if id(tag) in left_out:
            its_twin.clear()
    return words_in(parse_tree(twin.decode_contents()), smiley=smiley)
