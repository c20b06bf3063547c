"""BBCode to HTML, with the markup that Forumactif gives it. What does not pair up stays text."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from random import Random

from forumbridge.language import Language
from forumbridge.phrases import phrase
from forumbridge.practice.records import Account

MAX_DEPTH = 50
SMILEYS = {":)": "smile", ":D": "grin", ";)": "wink", ":(": "sad", ":o": "wow", "8)": "cool"}
# By face: the number and the label that a page gives in place of what was typed.
_SMILEY_NAMES = {
    "grin": (1, "Very Happy"),
    "smile": (2, "Smile"),
    "sad": (3, "Sad"),
    "wow": (4, "Surprised"),
    "cool": (6, "Cool"),
    "wink": (15, "Wink"),
}
SMILEY_PICTURES = {typed: f"/static/smileys.svg#{face}" for typed, face in SMILEYS.items()}

_PLAIN = {
    "b": "<strong>{}</strong>",
    "i": "<i>{}</i>",
    "u": "<u>{}</u>",
    "strike": "<strike>{}</strike>",
    "center": '<div align="center">{}</div>',
    "table": "<table>{}</table>",
    "tr": "<tr>{}</tr>",
    "td": "<td>{}</td>",
    "quote": "<blockquote><div>{}</div></blockquote>",
    "spoiler": '<dl class="codebox spoiler"><dt tabindex="0">Spoiler:</dt>'
    '<dd><div class="spoiler_content">{}</div></dd></dl>',
    "hide": '<dl class="codebox hidecode"><dd>{}</dd></dl>',
}
_LINK = r"(?:https?://|/)[^\s\"<>]*"
# For each tag that takes a value: the values allowed, and the markup.
_VALUED = {
    "color": (r"#?\w{3,20}", '<span style="color: {value}">{inner}</span>'),
    "size": (r"\d\d?", '<span style="font-size: {value}px; line-height: normal">{inner}</span>'),
    "url": (_LINK, '<a href="{value}" class="postlink" rel="nofollow">{inner}</a>'),
    "quote": (r".+", "<blockquote><div><cite>{value} {wrote}:</cite>{inner}</div></blockquote>"),
    "spoiler": (r".+", _PLAIN["spoiler"].replace("Spoiler", "{value}").replace("{}", "{inner}")),
}
# For each tag that holds an address: the markup.
_AROUND_A_LINK = {"url": _VALUED["url"][1], "img": '<img src="{value}" alt="" />'}
_NAMES = "|".join({*_PLAIN, *_VALUED, *_AROUND_A_LINK, "code", "hr", "roll"})
_TAG = re.compile(
    rf'\[(?:/(?P<closes>{_NAMES})|(?P<opens>{_NAMES})(?:=(?P<value>"[^"\n]{{0,200}}"|[^]\n]{{1,500}}))?)]',
    re.IGNORECASE | re.ASCII,
)
_CODE_END = re.compile(r"\[/code]", re.IGNORECASE)
_SMILEY_OR_MENTION = re.compile(
    rf"(?<!\w)({'|'.join(map(re.escape, SMILEYS))}|@\"[^\"\n]{{1,40}}\"|@[\w-]{{1,40}})(?!\w)"
)
_WROTE = phrase("wrote")
_DIE = phrase("Dice roll")


@dataclass
class _Open:
    name: str
    value: str | None
    typed: str
    parts: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Renderer:
    language: Language
    raw_html: bool
    account_named: Callable[[str], Account | None]
    bbcode: bool = True
    smileys: bool = True

    def render(self, source: str, seed: int = 0) -> str:
        """``seed`` fixes the forum's own dice, so that a post reads the same each time."""
        if not self.bbcode:
            return self._words(source)
        stack = [_Open("", None, "")]
        position, code_can_close = 0, True
        while tag := _TAG.search(source, position):
            stack[-1].parts.append(self._words(source[position : tag.start()]))
            position = tag.end()
            if tag[0].lower() == "[code]" and code_can_close:
                if end := _CODE_END.search(source, position):
                    stack[-1].parts.append(_code(source[position : end.start()]))
                    position = end.end()
                    continue
                code_can_close = False
            self._take(tag, stack, seed)
        stack[-1].parts.append(self._words(source[position:]))
        while len(stack) > 1:
            _abandon(stack)
        return "".join(stack[0].parts)

    def _take(self, tag: re.Match[str], stack: list[_Open], seed: int) -> None:
        name = (tag["opens"] or tag["closes"]).lower()
        value = tag["value"].strip('"') if tag["value"] else None
        if name == "roll" and (die := re.fullmatch(r"[dD]([1-9]\d{0,2})", value or "")):
            face = Random(f"{seed}/{tag.start()}").randint(1, int(die[1]))
            result = f"<strong>{_DIE.say(self.language)}</strong> '{die[0]}' : {face}"
            stack[-1].parts.append(result)
        elif name == "roll" and tag["closes"]:
            return
        elif tag[0].lower() == "[hr]":
            stack[-1].parts.append("<hr />")
        elif tag["opens"] and _is_valid(name, value) and len(stack) <= MAX_DEPTH:
            stack.append(_Open(name, value, tag[0]))
        elif tag["closes"] and any(opened.name == name for opened in stack):
            while stack[-1].name != name:
                _abandon(stack)
            closed = stack.pop()
            stack[-1].parts.append(self._wrap(closed))
        else:
            stack[-1].parts.append(_text(tag[0]))

    def _wrap(self, tag: _Open) -> str:
        inner = "".join(tag.parts)
        if tag.value is not None:
            wrote = _WROTE.say(self.language)
            return _VALUED[tag.name][1].format(value=_text(tag.value), inner=inner, wrote=wrote)
        if tag.name in _PLAIN:
            return _PLAIN[tag.name].format(inner)
        if re.fullmatch(_LINK, inner):
            return _AROUND_A_LINK[tag.name].format(value=inner, inner=inner)
        return f"[{tag.name}]{inner}[/{tag.name}]"

    def _words(self, source: str) -> str:
        pieces = _SMILEY_OR_MENTION.split(source)
        return "".join(
            self._smiley_or_mention(piece) if index % 2 else self._plain(piece)
            for index, piece in enumerate(pieces)
        )

    def _plain(self, source: str) -> str:
        return source.replace("\n", "<br />") if self.raw_html else _text(source)

    def _smiley_or_mention(self, typed: str) -> str:
        if self.smileys and typed in SMILEYS:
            number, label = _SMILEY_NAMES[SMILEYS[typed]]
            return f'<img src="{SMILEY_PICTURES[typed]}" alt="{label}" longdesc="{number}" />'
        if typed.startswith("@") and (account := self.account_named(typed[1:].strip('"'))):
            return (
                f'<a href="/u{account.id}" class="mentiontag" data-id="{account.id}" '
                f'rel="nofollow">@{escape(account.name)}</a>'
            )
        return self._plain(typed)


def _is_valid(name: str, value: str | None) -> bool:
    if value is None:
        return name in _PLAIN or name in _AROUND_A_LINK
    return name in _VALUED and re.fullmatch(_VALUED[name][0], value) is not None


def _abandon(stack: list[_Open]) -> None:
    """The innermost open tag was never closed, so it shows as typed."""
    tag = stack.pop()
    stack[-1].parts += [_text(tag.typed), *tag.parts]


def _code(source: str) -> str:
    lines = _text(source.strip("\n"))
    return f'<dl class="codebox"><dt>Code:</dt><dd><code>{lines}</code></dd></dl>'


def _text(source: str) -> str:
    """Numeric entities are left for the browser, which shows the character."""
    return re.sub(r"&amp;(#\d{1,7};)", r"&\1", escape(source)).replace("\n", "<br />")
