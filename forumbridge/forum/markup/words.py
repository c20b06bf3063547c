"""A post's own words, from its HTML: what its author says, and not what they quote or show."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from forumbridge.folding import MUTED
from forumbridge.forum.markup.source import unescape
from forumbridge.forum.markup.tree import Element

Attributes = Mapping[str, str | None]

# Stands for a picture inside brackets, where it may be a smiley that has eaten part of a tag.
PICTURE = "\ufffc"

_SILENT = {
    *("code", "xmp", "textarea", "select"),
    *("script", "style", "template", "title", "svg"),
    *("iframe", "object", "noscript", "noembed", "noframes"),
}
_SILENT_CLASSES = {
    *("codebox", "codeblock", "cont_code"),
    *("signature", "signature_div", "sig-content", "edited-message", "attachbox"),
}
_SIGNATURE_ID = re.compile(r"sig[0-9]+")
_QUOTE_CLASSES = {"quote", "quotebox", "quote_content", "mycode_quote"}
BLOCKS = {
    *("br", "hr", "p", "div", "pre", "center", "marquee", "h1", "h2", "h3", "h4", "h5", "h6"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td", "th", "details", "summary"),
    *("address", "article", "aside", "fieldset", "figure", "footer", "header", "section"),
}
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_STRUCK = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through", re.I)
_MUTED_OPENING = re.compile(rf"\[(?:{MUTED}|(?= {MUTED}))")
# Left as text, these had no partner; once the post is quoted, they pair with the quote's own.
_STRAY_BBCODE = re.compile(r"\[/?(?:quote|code)[\]=]|\[quote\s+\w+=", re.I)
_QUOTE_ELEMENT = re.compile(r"<(/?)blockquote\b", re.I)
_HIDDEN_NOTICE = re.compile(
    r"^\s*$|répond|repl[yi]|respond|antwort|connect|log(?:ged)? in|caché|masqué|hidden|oculto", re.I
)
_LONGEST_NOTICE = 200
_AS_SPACES = re.compile(r"[\t\r\n\f]")
_SPACES = re.compile("  +")
_LONGEST_BRACKET = 1_000
_TAG = re.compile(r"</?([a-zA-Z][a-zA-Z0-9]*)([^<>]*)>?")
_FILE_NAME = re.compile(r"""\bsrc=["'][^"'<>]*?(\w{1,40})(?:\.\w{1,5})?["']""")


@dataclass(frozen=True)
class Words:
    text: str
    has_quote: bool
    breaks_quotes: bool
    has_hidden_text: bool = False
    framed: str = ""  # the words of its quotes, which a presentation uses as frames
    picture: str = ""  # the address of its first picture


def typed_smiley(image: Attributes) -> str:
    """Return what was typed for a smiley, if the picture says.

    A number there is only the smiley's id.
    """
    return smiley_code(image.get("longdesc"))


def smiley_code(candidate: str | None) -> str:
    """A picture's attributes may be anyone's words, so only what looks like a code counts."""
    code = str(candidate or "")
    is_code = re.fullmatch(r"\S{1,30}", code) and not re.search(r"\[\w|^\w+$", code)
    return code if is_code else ""


def words_in(
    body: Element,
    leave_out: Iterable[Element] = (),
    smiley: Callable[[Attributes], str] = typed_smiley,
    is_a_frame: bool = False,
) -> Words:
    """Read the author's words.

    ``leave_out`` adds elements, such as a theme's signature, to those left out on all engines.
    """
    left_out = {element.mem_id for element in leave_out}
    parts: list[str] = []
    frames: list[str] = []
    pictures: list[str] = []
    has_quote = has_hidden_text = False
    # Each with whether it is struck out or in a link.
    pending: list[tuple[Element | None, bool]] = _children(body, False)
    while pending:
        node, is_muted = pending.pop()
        if node is None or (name := node.tag) == "br":
            parts.append("\n")
        elif name == "-text":
            words = _AS_SPACES.sub(" ", node.text_content or "")
            words = _SPACES.sub(" ", words).replace(PICTURE, "")
            parts.append(MUTED + words.replace("[", "[" + MUTED) if is_muted else words)
        elif not node.is_element_node:
            continue
        elif node.mem_id in left_out or is_left_out(node):
            has_quote |= (is_a_quote := _is_quote(name, node.attributes))
            if is_a_quote and not is_a_frame:
                frames.append(words_in(node, is_a_frame=True).text)
            parts.append("\n")
        elif name == "dl" and _is_a_notice_of_hidden_text(node):
            has_hidden_text = True
            parts.append("\n")
        elif name == "img":
            parts.append(smiley(node.attributes) or PICTURE)
            pictures += _address_unless_a_smiley(node.attributes)
        else:
            edge = [(None, False)] if name in BLOCKS else []
            pending += [*edge, *_children(node, is_muted or _mutes(name, node.attributes)), *edge]
    lines = _with_pictures_in_brackets(_with_muted_brackets("".join(parts))).split("\n")
    text = "\n".join(filter(None, (_SPACES.sub(" ", line).strip(" ") for line in lines)))
    is_stray = bool(_STRAY_BBCODE.search(text.replace(MUTED, "")))
    return Words(text, has_quote, is_stray, has_hidden_text, "\n".join(frames), *pictures[:1])


def _children(node: Element, is_muted: bool) -> list[tuple[Element | None, bool]]:
    return [(child, is_muted) for child in list(node.iter(include_text=True))[::-1]]


def _address_unless_a_smiley(image: Attributes) -> list[str]:
    address = image.get("src") or ""
    is_a_smiley = "longdesc" in image or "smil" in f"{address} {image.get('class')}"
    return [] if is_a_smiley or not address.startswith("https://") else [address]


def _is_a_notice_of_hidden_text(box: Element) -> bool:
    """Tell whether a ``[hide]`` box holds the board's own notice, and not its author's words."""
    if "hidecode" not in _classes(box.attributes):
        return False
    words = box.text()
    return "[" not in words and len(words) < _LONGEST_NOTICE and bool(_HIDDEN_NOTICE.search(words))


def _mutes(name: str | None, attributes: Attributes) -> bool:
    """A mention is a link too, but its words are a name, which may well open a bracket."""
    if name == "a":
        return "href" in attributes and not any("mention" in each for each in _classes(attributes))
    is_styled = "mycode_s" in _classes(attributes) or _STRUCK.search(attributes.get("style") or "")
    return name in ("s", "strike", "del") or bool(is_styled)


def _with_muted_brackets(text: str) -> str:
    """The mark is kept only where it muted a "[", or the first word after one."""
    if MUTED not in text:
        return text
    return ("[" + MUTED).join(part.replace(MUTED, "") for part in _MUTED_OPENING.split(text))


def all_text(markup: str) -> str:
    """Return every word between the tags. Nothing is parsed, so no markup can hide anything."""

    def stand_in(tag: re.Match[str]) -> str:
        if tag[1].lower() == "img":
            # With its file's name, so that one smiley can be told from another.
            return PICTURE + "".join(_FILE_NAME.findall(tag[2][:_LONGEST_BRACKET])[:1])
        return "\n" if tag[1].lower() in BLOCKS else ""

    return unescape(_TAG.sub(stand_in, markup))


def closes_unopened_quote(markup: str) -> bool:
    """Look for a stray ``</blockquote>`` in the source, since a parser would drop it."""
    depth = 0
    for closing in _QUOTE_ELEMENT.findall(markup):
        depth += -1 if closing else 1
        if depth < 0:
            return True
    return False


def is_left_out(element: Element) -> bool:
    """Tell whether this is a quote, code, a signature or a spoiler's label, on any engine."""
    name, attributes = element.tag, element.attributes
    if name in _SILENT or _is_quote(name, attributes):
        return True
    if name == "dt" and element.parent is not None and is_spoiler(element.parent.attributes):
        return True
    if not attributes:
        return False
    if is_spoiler(attributes):
        return False
    if _SILENT_CLASSES.intersection(_classes(attributes)):
        return True
    if _SIGNATURE_ID.fullmatch(attributes.get("id") or ""):
        return True
    # Any other hidden element may be a board's own spoiler. A paragraph cannot hold one.
    hidden = "hidden" in attributes or _INVISIBLE.search(attributes.get("style") or "")
    return name == "p" and bool(hidden)


def is_from_bbcode(class_name: str) -> bool:
    """MyBB and phpBB give these to what a member has formatted, so they are not the theme's."""
    return class_name.startswith("mycode_") or class_name in (
        "text-strong",
        "text-italics",
        "postlink",
    )


def is_spoiler(attributes: Attributes) -> bool:
    return any(name.startswith(("spoiler", "hidecode")) for name in _classes(attributes))


def _classes(attributes: Attributes) -> list[str]:
    return (attributes.get("class") or "").split()


def _is_quote(name: str | None, attributes: Attributes) -> bool:
    return name == "blockquote" or not _QUOTE_CLASSES.isdisjoint(_classes(attributes))


def _with_pictures_in_brackets(text: str) -> str:
    """A picture is kept after a "[" or before a "]", since a smiley may have eaten the other."""
    if PICTURE not in text:
        return text
    parts = ["", *re.split(r"([\[\]])", text), ""]
    for place in range(1, len(parts) - 1, 2):
        bracketed = parts[place - 1] == "[" or parts[place + 1] == "]"
        if not bracketed or len(parts[place]) > _LONGEST_BRACKET:
            parts[place] = parts[place].replace(PICTURE, "")
    return "".join(parts)
