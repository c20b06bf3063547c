"""A board's address, and which links stay on it."""

import ipaddress
import re
from urllib.parse import SplitResult, urljoin, urlsplit

from forumbridge.forum.errors import BoardError
from forumbridge.phrases import phrase

_DEFAULT_PORTS = {"http": 80, "https": 443}
# People paste the address of the page that they are on.
_PAGE_NAME = re.compile(r"/(?:[^/]*\.(?:php|html?)|[cft]\d+(?:p\d+)?-[^/]*)$")

PLAIN_HTTP = phrase(
    "The board's address starts with http://, so the password would travel in the clear. Use "
    "https://, or turn on allow_plain_http if the board does not offer it."
)


class Site:
    def __init__(self, url: str) -> None:
        parts = _split(url.strip())
        if parts is None:
            raise BoardError(
                phrase(
                    "The board's address must look like https://myboard.forumotion.com, with no "
                    "user name or password in it."
                )
            )
        self._parts = parts
        self.origin = f"{parts.scheme}://{parts.netloc.lower()}"
        # The address of the front page: "/", or "/forum/" for a board under a sub-path.
        self.root = _PAGE_NAME.sub("", parts.path).rstrip("/") + "/"

    @property
    def is_loopback(self) -> bool:
        host = self._parts.hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    @property
    def is_https(self) -> bool:
        return self._parts.scheme == "https"

    @property
    def exposes_passwords(self) -> bool:
        return not (self.is_https or self.is_loopback)

    def url(self, address: str) -> str:
        """Return an address in full. One with no leading slash counts from the board's root."""
        return self.origin + (address if address.startswith("/") else self.root + address)

    def address(self, link: str, base: str = "") -> str | None:
        """Tell where a link on the page at ``base`` leads, or None if it is off the host."""
        parts = self._resolve(link, base)
        if parts is None or _host(parts) != _host(self._parts):
            return None
        return (parts.path or "/") + (f"?{parts.query}" if parts.query else "")

    def other_origin(self, link: str, base: str = "") -> str | None:
        """Return the scheme and host that a redirect leads to, unless they are the board's own."""
        parts = self._resolve(link, base)
        if parts is None:
            return "?"
        if _host(parts) == _host(self._parts) and (self.is_https or parts.scheme == "http"):
            return None
        return f"{parts.scheme}://{parts.netloc}"

    def _resolve(self, link: str, base: str) -> SplitResult | None:
        try:
            return _split(urljoin(self.url(base), link.strip()))
        except ValueError:
            return None


def _split(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url)
        _host(parts)
    except ValueError:
        return None
    if parts.scheme not in _DEFAULT_PORTS or not parts.hostname:
        return None
    return None if re.search(r"[@\\\s]", parts.netloc) else parts


def _host(parts: SplitResult) -> tuple[str | None, int | None]:
    """Return the same for http and https: boards that moved to HTTPS still write old links."""
    return parts.hostname, None if parts.port == _DEFAULT_PORTS.get(parts.scheme) else parts.port
