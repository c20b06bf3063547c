"""Making sense of the links that a GM pastes."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from forumbridge.forum import forumactif
from forumbridge.forum.engines import detect_engine
from forumbridge.forum.errors import Gone, Unreadable
from forumbridge.forum.http.site import Site

# Forumactif's /u12, phpBB's u=12 and MyBB's uid=12 or user-12.html.
_PROFILE = re.compile(r"(?:/u|[?&]u=|[?&]uid=|/user-)([1-9][0-9]{0,14})(?![0-9])")


def site_of(typed: str) -> Site:
    """Forgive a missing ``https://``. Raises ``BoardError`` if it is no address."""
    if "://" in typed:
        return Site(typed)
    site = Site(f"https://{typed.strip()}")
    return Site(f"http://{typed.strip()}") if site.is_loopback else site


def board_url(site: Site, engine: str) -> str:
    """Return the front page of the board that a link leads into."""
    return site.origin if engine == forumactif.ENGINE.name else site.url("").rstrip("/")


def find_board(site: Site, allow_plain_http: bool) -> tuple[str, str]:
    """Find the board's address and its engine, as a guest."""
    if site.root != "/":
        # The path may be a sub-folder of the host, or only a page of the board.
        with suppress(Gone, Unreadable):
            engine = detect_engine(site.url(""), allow_plain_http)
            return board_url(site, engine), engine
    return site.origin, detect_engine(site.origin, allow_plain_http)


def is_link(typed: str) -> bool:
    return "://" in typed or ("/" in typed and _PROFILE.search(typed) is not None)


def profile_id(link: str, url: str) -> int | None:
    """Return the account that a link to a profile on this board names."""
    scheme = "" if "://" in link or link.startswith("/") else f"{urlsplit(url).scheme}://"
    found = _PROFILE.search(Site(url).address(scheme + link) or "")
    return int(found[1]) if found else None
