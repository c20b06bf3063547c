"""Learns where a theme puts the author, the body and the signature, from the bot's own post."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from bs4 import Tag

from forumbridge.forum.board import Theme
from forumbridge.forum.diagnosis.trial_message import Probe
from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.soup import PastBounds, parse, select_first
from forumbridge.forum.markup.words import read_words
from forumbridge.forum.posts.selectors import names_of, selectors_for
from forumbridge.language import Text

_NO_BODY = Text(
    "Le texte du message n'a pas d'élément à lui dans ce thème. Dans le template viewtopic_body, "
    'entourez {postrow.displayed.MESSAGE} de <div class="texte">…</div>, puis refaites le test.',
    "The post's text has no element of its own in this theme. In the viewtopic_body template, wrap "
    '{postrow.displayed.MESSAGE} in <div class="text">…</div>, then run the test again.',
)
_NO_AUTHOR = Text(
    "Le nom de l'auteur n'a pas d'élément à lui dans ce thème. Dans le template viewtopic_body, "
    'entourez {postrow.displayed.POSTER_NAME} de <span class="auteur">…</span>, puis refaites le '
    "test.",
    "The author's name has no element of its own in this theme. In the viewtopic_body template, "
    'wrap {postrow.displayed.POSTER_NAME} in <span class="writer">…</span>, then run the test '
    "again.",
)
# The board itself wraps a name in these, and not in the same way for every member.
_AROUND_A_NAME = ("a", "span", "strong")
# No BBCode makes these, so inside the body they can only be the theme's.
_THEME_ELEMENTS = ("aside", "footer", "header", "section", "small", "time")
_MAX_OTHER_POSTS_ASKED = 4


@dataclass(frozen=True)
class Sample:
    """A topic page that shows the test message, with the markup of each post by its id."""

    page: Page
    posts: dict[int, str]
    own_id: int


@runtime_checkable
class Teachable(Protocol):
    """A board whose engine can tell where a post begins, whatever the theme."""

    def sample(self, topic_id: int, words: str) -> Sample | None:
        """The page near the topic's end on which a post holds these words."""


def learn_theme(
    sample: Sample, probe: Probe, bot_name: str, typed: Callable[[int], str | None]
) -> Theme:
    """``typed`` gives a post's own words from its source. ``Unreadable`` gives the remedy."""
    trees = _trees(sample)
    own = parse(sample.posts[sample.own_id])
    body = _smallest_holding(own, probe.first_word, probe.last_word)
    body_selector = _best([body], own, trees.values(), selectors_for) if body else None
    if body is None or body_selector is None:
        raise sample.page.unreadable(_NO_BODY)
    places = {id(node): place for place, node in enumerate(own.descendants)}
    names = list(_name_elements(own, body, bot_name))
    before = [name for name in names if places[id(name)] < places[id(body)]]
    # After the body, only a class lets the engine see that a post imitates the name.
    author = _best(before, own, trees.values(), selectors_for) or _best(
        names, own, trees.values(), lambda name: (s for s in selectors_for(name) if s[0] == ".")
    )
    if author is None:
        raise sample.page.unreadable(_NO_AUTHOR)
    extras = _around_message(body, probe) or _signature_of_others(trees, body_selector, typed)
    signature = ", ".join(dict.fromkeys(_extra_selectors(extras, body_selector)))
    return Theme(author, body_selector, signature)


def _trees(sample: Sample) -> dict[int, Tag]:
    trees: dict[int, Tag] = {}
    for post_id, markup in sample.posts.items():
        if post_id != sample.own_id:
            with suppress(PastBounds):
                trees[post_id] = parse(markup)
    return trees


def _smallest_holding(root: Tag, *words: str) -> Tag | None:
    holders = [tag for tag in root.find_all(True) if all(word in tag.get_text() for word in words)]
    return holders[-1] if holders else None


def _best(
    elements: list[Tag], own: Tag, others: Iterable[Tag], propose: Callable[[Tag], Iterable[str]]
) -> str | None:
    """Of the selectors that find one of the elements, the first that fits the most other posts."""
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
    """For each place that shows the name, the theme's closest element around it."""
    for text in root.find_all(string=True):
        element = text.parent
        if element is None or " ".join(element.get_text().split()) != name or element is body:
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


def _around_message(body: Tag, probe: Probe) -> list[Tag]:
    """What the theme puts in the body's element, before or after the message."""
    texts = [child.get_text() for child in body.contents]
    first = next(place for place, text in enumerate(texts) if probe.first_word in text)
    last = next(place for place, text in enumerate(texts) if probe.last_word in text)
    around = (*body.contents[:first], *body.contents[last + 1 :])
    return [child for child in around if isinstance(child, Tag) and child.get_text().strip()]


def _signature_of_others(
    trees: dict[int, Tag], body_selector: str, typed: Callable[[int], str | None]
) -> list[Tag]:
    """For a bot with no signature: an element that ends another post, and that nobody typed."""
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
