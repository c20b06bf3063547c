"""Forumactif's addresses. Themes rewrite all else, but the board itself writes these."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from urllib.parse import parse_qs, urlsplit

from forumbridge.forum.board import PostLink
from forumbridge.forum.http.site import Site
from forumbridge.forum.markup.nodes import Node

_PATH = r"/([ft])([0-9]{1,12})(?:p([0-9]{1,9}))?-[^/?#]*"
_PLACE = re.compile(rf"{_PATH}(?:\?[^#]*)?$")
_LINK = re.compile(rf"({_PATH})(?:#([0-9]{{1,12}}))?$")
_MEMBER = re.compile(r"(?:^|/)u([0-9]{1,12})(?:-[^/?#]*)?$")
_NUMBER = re.compile(r"p?([0-9]{1,12})")


class Kind(Enum):
    SECTION = "f"
    TOPIC = "t"


@dataclass(frozen=True)
class Link:
    """A link to a page of a section or of a topic, and perhaps to a post on that page."""

    node: Node
    kind: Kind
    id: int
    offset: int
    post_id: int | None
    address: str


def find_links(root: Node, site: Site) -> Iterator[Link]:
    for node in root.find_all("a"):
        href = node.get("href")
        match = _LINK.search(href)
        if match and (address := match[1] if match.start() == 0 else site.address(href)):
            post_id = int(match[5]) if match[5] else None
            yield Link(node, Kind(match[2]), int(match[3]), int(match[4] or 0), post_id, address)


def offset_in(address: str, kind: Kind, place_id: int) -> int | None:
    """Tell how far into that section or topic the address is; None if it is somewhere else."""
    match = _PLACE.search(address)
    if match and Kind(match[1]) is kind and int(match[2]) == place_id:
        return int(match[3] or 0)
    return None


def member_id(href: str) -> int | None:
    match = _MEMBER.search(href)
    return int(match[1]) if match else None


def read_post_link(url: str, site: Site) -> PostLink | None:
    """Read a link such as ``/t12p15-slug#345``, ``/viewtopic?t=12#345`` or ``/post?p=345``."""
    address = site.address(url)
    if address is None:
        return None
    path, _, query = address.partition("?")
    values = {key: each[-1] for key, each in parse_qs(query).items()}
    place = _PLACE.search(path)
    if place and Kind(place[1]) is Kind.TOPIC:
        values["t"] = place[2]
    elif not path.removesuffix(".forum").endswith(("/viewtopic", "/post")):
        return None
    post_id = _number(urlsplit(url.strip()).fragment) or _number(values.get("p", ""))
    return PostLink(post_id, _number(values.get("t", ""))) if post_id else None


def _number(text: str) -> int | None:
    match = _NUMBER.fullmatch(text)
    return int(match[1]) if match else None
