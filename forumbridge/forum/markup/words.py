"""A post's own words, from its HTML: what its author says, and not what they quote or show."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bs4.element import NavigableString, PageElement, Tag

_SILENT = {
    *("code", "xmp", "textarea", "select"),
    *("script", "style", "template", "title", "svg"),
    *("iframe", "object", "noscript", "noembed", "noframes"),
}
_SILENT_CLASSES = {
    *("codebox", "codeblock", "cont_code", "hidecode"),
    *("signature", "signature_div", "sig-content", "edited-message", "attachbox"),
}
_QUOTE_CLASSES = {"quote", "quotebox", "quote_content", "mycode_quote"}
_BLOCKS = {
    *("br", "hr", "p", "div", "pre", "center", "marquee", "h1", "h2", "h3", "h4", "h5", "h6"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td", "th", "details", "summary"),
    *("address", "article", "aside", "fieldset", "figure", "footer", "header", "section"),
}
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
# Left as text, these had no partner; once the post is quoted, they pair with the quote's own.
_STRAY_BBCODE = re.compile(r"\[/?(?:quote|code)[\]=]|\[quote\s+\w+=", re.I)
_QUOTE_ELEMENT = re.compile(r"<(/?)blockquote\b", re.I)


@dataclass(frozen=True)
class Words:
    text: str
    has_quote: bool
    breaks_quotes: bool


def typed_smiley(image: Tag) -> str:
    """What was typed for a smiley. A picture's ``alt`` may be anyone's words, so not that."""
    typed = str(image.get("longdesc") or image.get("alt") or "")
    return typed if re.fullmatch(r"\S{1,30}", typed) and not re.search(r"\[\w", typed) else ""


def read_words(
    body: Tag, leave_out: Iterable[Tag] = (), smiley: Callable[[Tag], str] = typed_smiley
) -> Words:
    """``leave_out`` adds elements, such as a theme's signature, to those known on all engines."""
    left_out = {id(tag) for tag in leave_out}
    parts: list[str] = []
    has_quote = False
    pending: list[PageElement | None] = list(reversed(body.contents))
    while pending:
        node = pending.pop()
        if node is None:
            parts.append("\n")
        elif not isinstance(node, Tag):
            # Comments and the like are subclasses.
            if type(node) is NavigableString:
                parts.append(re.sub(r"[ \t\r\n\f]+", " ", node))
        elif id(node) in left_out or _is_silent(node) or _is_quote(node):
            has_quote |= _is_quote(node)
            parts.append("\n")
        elif node.name == "img":
            parts.append(smiley(node))
        else:
            edge = [None] if node.name in _BLOCKS else []
            pending += [*edge, *reversed(node.contents), *edge]
    lines = (re.sub(" +", " ", line).strip(" ") for line in "".join(parts).split("\n"))
    text = "\n".join(line for line in lines if line)
    return Words(text, has_quote, bool(_STRAY_BBCODE.search(text)))


def closes_unopened_quote(markup: str) -> bool:
    """For raw HTML: a parser drops a stray ``</blockquote>``, so only the source shows it."""
    depth = 0
    for closing in _QUOTE_ELEMENT.findall(markup):
        depth += -1 if closing else 1
        if depth < 0:
            return True
    return False


def classes(tag: Tag) -> list[str]:
    return [name for name in tag.get_attribute_list("class") if name]


def _is_quote(tag: Tag) -> bool:
    return tag.name == "blockquote" or not _QUOTE_CLASSES.isdisjoint(classes(tag))


def _is_spoiler(tag: Tag | None) -> bool:
    return tag is not None and any(name.startswith("spoiler") for name in classes(tag))


def _is_silent(tag: Tag) -> bool:
    if tag.name in _SILENT or (tag.name == "dt" and _is_spoiler(tag.parent)):
        return True
    if not tag.attrs:
        return False
    if _is_spoiler(tag):
        return "hidecode" in classes(tag)
    if not _SILENT_CLASSES.isdisjoint(classes(tag)):
        return True
    invisible = tag.has_attr("hidden") or bool(_INVISIBLE.search(str(tag.get("style", ""))))
    return invisible and not _is_spoiler(tag.parent)
