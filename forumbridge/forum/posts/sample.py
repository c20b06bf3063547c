"""A page from which a theme can be learnt, because it shows a post whose words are known."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from forumbridge.forum.http.page import Page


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
