"""A post's own words, from its BBCode source, which may also hold raw HTML."""

import html
import re
from dataclasses import dataclass, replace

from forumbridge.forum.board import Post
from forumbridge.forum.markup.tree import PastBounds, parse_tree
from forumbridge.forum.markup.words import PICTURE, Words, closes_unopened_quote, words_in

_ARGUMENT = r"""(?:="[^"\n]{0,200}"[^\[\]\n]{0,200}|[=\s(][^\[\]\n]{0,500})?"""
_LEFT_OUT = re.compile(rf"\[(/?)(quote|code|php){_ARGUMENT}\]", re.I)
_MEDIA = re.compile(
    rf"\[(img|youtube|dailymotion|video|flash|attachment){_ARGUMENT}\][^\[\]]*\[/\1\]", re.I
)
_PICTURE = re.compile(rf"\[img{_ARGUMENT}\] ?(https://[^\s\[\]]{{1,500}})", re.I)
_QUOTE = re.compile(rf"\[/?quote{_ARGUMENT}\]", re.I)
_INLINE = re.compile(
    rf"\[/?(?:b|i|u|s|strike|sub|sup|color|size|font|url|email|mention|blur){_ARGUMENT}\]", re.I
)
_MUTING = re.compile(rf"\[(/?)(s|strike|url|email){_ARGUMENT}\]", re.I)
_BLOCK = re.compile(
    r"\[/?(?:center|left|right|justify|align|list|\*|hr|table|tr|td|th|h[1-6]|spoiler|hide|scroll"
    rf"|updown){_ARGUMENT}\]|\r\n?|\n",
    re.I,
)
# Prose has angle brackets too: "<Kaël murmure>" is no element.
_NOT_HTML = re.compile(
    r"<(?!!--|/?(?:a|b|big|blockquote|br|center|cite|code|dd|del|details|div|dl|dt|em|font|h[1-6]|hr"
    r"|i|iframe|img|li|link|marquee|ol|p|pre|s|script|section|small|span|strike|strong|style|sub"
    r"|summary|sup|table|tbody|td|template|textarea|th|tr|u|ul)(?:\s[^<>]{0,2000})?/?>)",
    re.I,
)


def own_words(source: str) -> str:
    """Return the words without quotes, code or formatting.

    Any other bracket stays as typed. Raise ``Unreadable`` past the bounds.
    """
    return read_source(source).text


def words_with_frames(source: str) -> str:
    """Return the words of its quotes too, since a presentation uses them as frames."""
    return own_words(_QUOTE.sub("\n", source))


def read_source(source: str) -> Words:
    kept, has_quote, left_open = _without_quotes(source)
    markup = _NOT_HTML.sub("&lt;", _INLINE.sub("", _with_muting_elements(_MEDIA.sub(" ", kept))))
    words = words_in(parse_tree(_BLOCK.sub("<br>", markup)))
    return Words(
        words.text.replace(PICTURE, " "),
        has_quote or words.has_quote,
        left_open or words.breaks_quotes or closes_unopened_quote(source),
        picture=next(iter(_PICTURE.findall(source)), ""),
    )


def _with_muting_elements(source: str) -> str:
    """Turn links and strokes into elements. A board draws neither unless it is closed."""
    opened: dict[str, list[int]] = {}
    elements: dict[int, str] = {}
    for tag in _MUTING.finditer(source):
        unclosed = opened.setdefault(tag[2].lower(), [])
        if not tag[1]:
            unclosed.append(tag.start())
        elif unclosed:
            elements |= {unclosed.pop(): "<del>", tag.start(): "</del>"}
    return _MUTING.sub(lambda tag: elements.get(tag.start(), ""), source)


def _without_quotes(source: str) -> tuple[str, bool, bool]:
    """Return what is left, whether a quote was met, and whether something was never closed.

    An unclosed quote runs to the end: what follows it may be someone else's words.
    """
    kept: list[str] = []
    opened: list[str] = []
    has_quote, position = False, 0
    for tag in _LEFT_OUT.finditer(source):
        closing, name = bool(tag[1]), tag[2].lower()
        if closing and opened and opened[-1] == name:
            opened.pop()
            position = tag.end()
        elif not closing and not (opened and opened[-1] in ("code", "php")):
            if not opened:
                kept.append(source[position : tag.start()])
            opened.append(name)
            has_quote |= name == "quote"
    if not opened:
        kept.append(source[position:])
    return "\n".join(kept), has_quote, bool(opened)


@dataclass(frozen=True)
class Quoted:
    """A post as the quote form gives it."""

    author: str
    author_id: int | None
    source: str

    def as_post(self, post_id: int, *, with_html: bool) -> Post:
        source = self.source
        if not with_html:
            source = re.sub(r"<|&(?!#[0-9]+;)", lambda sign: html.escape(sign[0]), source)
        post = Post(post_id, " ".join(self.author.split()), self.author_id, "")
        try:
            words = read_source(source)
            whole = words_with_frames(source) if words.has_quote else ""
        except PastBounds as error:
            return replace(post, fault=error.text)
        return replace(
            post,
            text=words.text,
            has_quote=words.has_quote,
            breaks_quotes=words.breaks_quotes,
            framed=whole,
            picture=words.picture,
        )
