"""A page from which a theme can be learnt, because it shows a post whose words are known."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from forumbridge.forum.http.page import Page
from forumbridge.forum.posts.pieces import CutPage, markup_by_post


@dataclass(frozen=True)
class Sample:
    """A topic page that shows the test message, with the markup of each post by its id."""

    page: Page
    posts: dict[int, str]
    own_id: int


def sample_on(page: Page, cut: CutPage, words: str) -> Sample | None:
    """None if no post of the page holds these words."""
    posts = markup_by_post(cut)
    own_id = next((key for key, markup in posts.items() if words in markup), None)
    return Sample(page, posts, own_id) if own_id else None


@runtime_checkable
class Teachable(Protocol):
    """A board whose engine can tell where a post begins, whatever the theme."""

    def sample(self, topic_id: int, words: str) -> Sample | None:
        """The page near the topic's end on which a post holds these words."""
