"""The sheets as pages of BBCode, each between two lines by which the bot knows it again.

A board may merge a page into a post that also holds a reply or another page. An edit replaces only
what stands from the first of those lines to the second.
"""

import re

from forumbridge.forum.markup.render import render, split
from forumbridge.game.published import party_message
from forumbridge.language import Text
from forumbridge.message import Block, Message, Span, Style
from forumbridge.worker.campaign import Campaign

_OPENING = Text("Fiches du groupe", "Party sheets")
_CLOSING = Text("Tenu à jour par le bot", "Kept up to date by the bot")
_UNUSED = Text("Cette page est vide pour le moment.", "This page is empty for now.")
_FRAME_BYTES = 200

_TAGS = r"(?:\[[^\[\]\n]{1,20}\]|[^\S\n])*"
_OPENING_LINE = rf"^{_TAGS}(?:{_OPENING.fr}|{_OPENING.en}){_TAGS}page ([0-9]{{1,4}}){_TAGS}$"
_CLOSING_LINE = rf"^{_TAGS}(?:{_CLOSING.fr}|{_CLOSING.en}), page \1{_TAGS}$"
_PAGE = re.compile(rf"{_OPENING_LINE}.*?{_CLOSING_LINE}", re.M | re.S)
_CLOSING_WORDS = re.compile(rf"(?:{_CLOSING.fr}|{_CLOSING.en}), page ([0-9]{{1,4}})")


def pages_of(campaign: Campaign) -> dict[int, str]:
    """By number: as few as fit."""
    board = campaign.board
    max_bytes = campaign.config.forum.max_reply_bytes or board.traits.max_post_bytes
    parts = split(party_message(campaign.game()), board.escape, max_bytes - _FRAME_BYTES)
    return {n: _framed(campaign, n, part.blocks) for n, part in enumerate(parts, start=1)}


def unused_page(campaign: Campaign, number: int) -> str:
    words = Span(_UNUSED.say(campaign.config.language), Style.QUIET)
    return _framed(campaign, number, (((words,),),))


def numbers_in(words: str) -> list[int]:
    """The pages that a post holds, going by what it shows."""
    return [int(number) for number in _CLOSING_WORDS.findall(words)]


def with_page(source: str, number: int, bbcode: str) -> str | None:
    """The post's source with that page replaced. None if it does not hold that page."""
    source = source.replace("\r\n", "\n")
    found = next((page for page in _PAGE.finditer(source) if int(page[1]) == number), None)
    return source[: found.start()] + bbcode + source[found.end() :] if found else None


def _framed(campaign: Campaign, number: int, blocks: tuple[Block, ...]) -> str:
    language = campaign.config.language
    opening = (Span(_OPENING.say(language), Style.STRONG), Span(f" page {number}", Style.QUIET))
    closing = (Span(f"{_CLOSING.say(language)}, page {number}", Style.QUIET),)
    return render(Message(((opening,), *blocks, (closing,))), campaign.board.escape)
