"""A page as a board sent it, decoded as a browser would."""

import codecs
import re
from dataclasses import dataclass, field
from functools import cached_property

import webencodings

from forumbridge.forum.errors import Unreadable
from forumbridge.forum.http.tokens import mask_address
from forumbridge.forum.markup.nodes import Node, parse_page
from forumbridge.forum.markup.source import unescape
from forumbridge.language import Text
from forumbridge.phrases import phrase

_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]{1,40})""", re.I)
_TITLE = re.compile(r"<title>([^<]{1,300})", re.I)
_META = re.compile(r"<meta\s[^<>]{0,300}", re.I)
# Themes put fonts and comments above the declaration, so look further than a browser must.
_HEAD_BYTES = 16_384
_CAPTCHA = re.compile(
    r"""\b(?:id|class)\s*=\s*["']?(?:funcaptcha|g-recaptcha|h-captcha|cf-turnstile|challenge-form)"""
)


@dataclass(frozen=True)
class Page:
    body: bytes = field(repr=False)
    # Where it came from, after any redirect. Empty for a page saved to a file.
    address: str = ""
    status: int = 200
    content_type: str = ""
    # Where a redirect points, as the board wrote it.
    location: str | None = field(default=None, repr=False)

    @cached_property
    def charset(self) -> str:
        """Give Python's name for the encoding in which the page is read and its forms are sent."""
        if self.body.startswith(codecs.BOM_UTF8):
            return "utf-8"
        head = self.body[:_HEAD_BYTES].decode("latin-1")
        for declaration in (self.content_type, *_META.findall(head)):
            label = _CHARSET.search(declaration)
            encoding = webencodings.lookup(label[1]) if label else None
            if encoding and not encoding.name.startswith(("utf-16", "x-user", "replacement")):
                return str(encoding.codec_info.name)
        try:
            self.body.decode()
        except UnicodeDecodeError:
            return "cp1252"
        return "utf-8"

    @cached_property
    def text(self) -> str:
        return self.body.removeprefix(codecs.BOM_UTF8).decode(self.charset, "replace")

    @cached_property
    def root(self) -> Node:
        return parse_page(self.text)

    @property
    def title(self) -> str:
        found = _TITLE.search(self.text, 0, _HEAD_BYTES)
        return " ".join(unescape(found[1]).split()) if found else ""

    @property
    def site_name(self) -> str:
        """On an index whose title is "The board - Index page", the board's name."""
        return self.title.rpartition(" - ")[0] or self.title

    @property
    def shows_captcha(self) -> bool:
        """Ask only of a page with no posts on it: a post can imitate one."""
        return bool(_CAPTCHA.search(self.text))

    def unreadable(self, why: Text) -> Unreadable:
        """Return the error to raise for this page.

        ``why`` is a sentence that says what was missing.
        """
        address = mask_address(self.address)
        where = f" {address}" if address else ""
        opening = phrase("The page{where} cannot be read.", where=where)
        return Unreadable(opening + why, address, self.body)
