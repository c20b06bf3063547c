"""Forumactif's addresses: ``/f3-slug``, ``/t12p15-slug#345``."""

import re
import unicodedata
from bisect import bisect_left
from dataclasses import dataclass

from forumbridge.practice.records import Section, Topic


def address(kind: str, number: int, title: str, offset: int = 0) -> str:
    letters = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", title.lower()))
    slug = "-".join(re.findall(r"[a-z0-9]+", letters)) or "forum"
    return f"/{kind}{number}{f'p{offset}' if offset else ''}-{slug}"


def section_address(section: Section, offset: int = 0) -> str:
    return address("f", section.id, section.name, offset)


def topic_address(topic: Topic, offset: int = 0) -> str:
    return address("t", topic.id, topic.title, offset)


def post_address(topic: Topic, post_id: int, per_page: int) -> str:
    position = bisect_left(topic.post_ids, post_id)
    return f"{topic_address(topic, position - position % per_page)}#{post_id}"


@dataclass(frozen=True)
class Pager:
    """Where one page stands among the pages of a topic or a listing."""

    offset: int
    per_page: int
    total: int

    @property
    def current(self) -> int:
        return self.offset // self.per_page + 1

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.per_page))

    @property
    def shown(self) -> list[int]:
        """The page numbers that get a link: both ends, and the neighbours."""
        near = {1, 2, self.current - 1, self.current, self.current + 1, self.last - 1, self.last}
        return sorted(number for number in near if 1 <= number <= self.last)

    @property
    def window(self) -> slice:
        return slice(self.offset, self.offset + self.per_page)

    def offset_of(self, page: int) -> int:
        return (page - 1) * self.per_page
