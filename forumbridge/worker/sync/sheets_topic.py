"""Keeps the bot's posts in the sheets topic up to date, and makes those that are missing.

Each page of BBCode stands between two lines by which the bot knows it again. A board may merge a
page into a post that also holds a reply or another page, so an edit replaces only those lines.
"""

import html
import re
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from itertools import islice

from forumbridge.forum.board import Form, TopicPage
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.errors import Gone
from forumbridge.forum.markup.render import render, split
from forumbridge.forum.paging import pages_backwards
from forumbridge.forum.sections import digest
from forumbridge.game.composer import packed
from forumbridge.game.published import party_message
from forumbridge.language import Text
from forumbridge.message import Block, Message, Span, Style
from forumbridge.phrases import phrase
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.sync.attempt import (
    Attempt,
    Blocked,
    Later,
    editor_for,
    failure_of,
    own_posts,
)
from storage import sync
from storage.sync import SheetPost

# Nothing on the index tells that a post has been deleted.
CHECKED_EVERY = timedelta(hours=1)
MOST_TOPIC_PAGES = 20
MOST_SENDINGS = 3

_NO_TOPIC = phrase(
    "That topic does not exist, or the bot may not see it. Choose another in the settings."
)
_TOO_LONG = phrase(
    "That topic has more than {most_topic_pages} pages. Open a topic for the sheets alone.",
    most_topic_pages=MOST_TOPIC_PAGES,
)
_NOT_SHOWN = phrase(
    "The bot sent the sheets, but the topic does not show them. If they await a moderator, approve "
    "them and exempt the bot from moderation; otherwise, try again from the settings."
)
_FRAME_CHANGED = phrase(
    "The first or last line of the bot's post has been changed. Delete that post: the bot will "
    "make it again."
)


def update(attempt: Attempt) -> None:
    campaign, topic_id = attempt.campaign, attempt.campaign.config.sync.sheets_topic or 0
    if topic_id:
        topic, pages = _SheetsTopic(attempt, topic_id), pages_of(campaign)
        for number, bbcode in pages.items():
            topic.show(number, bbcode, is_needed=True)
        for number in sorted(topic.known().keys() - pages.keys()):
            topic.show(number, _page_saying(campaign, number, _UNUSED), is_needed=False)
    for post in sync.sheet_posts_elsewhere(campaign.db, topic_id):
        _SheetsTopic(attempt, post.topic_id).give_up(post)


class _SheetsTopic:
    def __init__(self, attempt: Attempt, topic_id: int) -> None:
        self._attempt, self._campaign, self._id = attempt, attempt.campaign, topic_id
        self._db = attempt.campaign.db

    def known(self) -> dict[int, SheetPost]:
        return sync.sheet_posts_in(self._db, self._id)

    def show(self, number: int, bbcode: str, is_needed: bool) -> None:
        post = self.known().get(number)
        obstacle = None
        if post and post.post_id:
            is_fresh = self._campaign.now() - post.at < CHECKED_EVERY
            if is_fresh and post.digest == digest([bbcode]):
                return
            if (obstacle := self._edit(post, bbcode)) is None:
                return
        last_page = self._search()
        found = self.known().get(number)
        if found and found.post_id:
            is_the_same = post is not None and post.post_id == found.post_id
            if obstacle := obstacle if is_the_same else self._edit(found, bbcode):
                raise obstacle
        elif is_needed:
            self._post(number, bbcode, last_page, found)
        else:
            sync.forget_sheet_post(self._db, self._id, number)

    def give_up(self, post: SheetPost) -> None:
        """Say that the page is kept no longer, if the board still lets the bot edit it."""
        if post.post_id:
            with suppress(Blocked, Gone):
                self._edit(post, _page_saying(self._campaign, post.page, _GIVEN_UP))
        sync.forget_sheet_post(self._db, self._id, post.page)

    def _edit(self, post: SheetPost, bbcode: str) -> Exception | None:
        """Edit a page, or return what kept its post from being opened."""
        board = editor_for(self._attempt, self._id)
        form = board.edit_form(post.post_id or 0)
        if isinstance(form, Delivery):
            return failure_of(form)
        source = with_page(form.source, post.page, bbcode)
        if source is None:
            return Blocked(_FRAME_CHANGED)
        if _as_read(source) != _as_read(form.source):
            # From here on, the post may say either.
            sync.save_sheet_post(self._db, replace(post, digest=""))
            self._attempt.require_stored(board.send_edit(form, source), is_an_edit=True)
        sync.save_sheet_post(
            self._db, replace(post, digest=digest([bbcode]), at=self._campaign.now())
        )
        return None

    def _search(self) -> TopicPage:
        """Note which post holds each page, and return the topic's last page."""
        editor_for(self._attempt, self._id)
        backwards = pages_backwards(self._campaign.board, self._id, None)
        try:
            pages = list(islice(backwards, MOST_TOPIC_PAGES))[::-1]
        except Gone:
            raise Blocked(_NO_TOPIC) from None
        if pages[0].previous_address:
            raise Blocked(_TOO_LONG)
        holders: dict[int, int] = {}
        for post in own_posts(self._attempt, self._id, pages, numbers_in):
            holders = dict.fromkeys(numbers_in(post.text), post.id) | holders
        known, now = self.known(), self._campaign.now()
        for number, post_id in holders.items():
            if number not in known or known[number].post_id != post_id:
                sync.save_sheet_post(
                    self._db, SheetPost(self._id, number, post_id, "", now, title=pages[0].title)
                )
        for number in known.keys() - holders.keys():
            if known[number].post_id:
                sync.forget_sheet_post(self._db, self._id, number)
        return pages[-1]

    def _post(self, number: int, bbcode: str, page: TopicPage, earlier: SheetPost | None) -> None:
        campaign, sendings = self._campaign, earlier.sendings if earlier else 0
        if earlier and sendings:
            self._wait_for_it_to_show(earlier)
        self._attempt.wait_for_flood_control()
        form = campaign.board.reply_form(self._id, page)
        if not isinstance(form, Form):
            raise failure_of(form)
        # Stored before the request: if the process dies now, nobody knows what the board did.
        unsure = SheetPost(self._id, number, None, "", campaign.now(), sendings + 1, page.title)
        sync.save_sheet_post(self._db, unsure)
        delivery = campaign.board.send(form, bbcode)
        post = replace(unsure, at=campaign.now())
        if delivery.result is SendResult.STORED and delivery.post_id:
            post = replace(post, post_id=delivery.post_id, digest=digest([bbcode]), sendings=0)
        elif delivery.result in (SendResult.NOT_NOW, SendResult.REFUSED):
            post = earlier or replace(post, sendings=0)
        elif delivery.result is SendResult.MODERATED:
            post = replace(post, sendings=MOST_SENDINGS)
        sync.save_sheet_post(self._db, post)
        self._attempt.require_stored(delivery)

    def _wait_for_it_to_show(self, sent: SheetPost) -> None:
        until = sent.at + timedelta(seconds=self._campaign.config.forum.resend_after_seconds)
        if sent.sendings >= MOST_SENDINGS:
            raise Blocked(_NOT_SHOWN)
        if self._campaign.now() < until:
            raise Later(until)


def _as_read(source: str) -> list[str]:
    """An edit form may give entities back as the signs that they stand for."""
    return html.unescape(source).split()


_OPENING = phrase("Party sheets")
_CLOSING = phrase("Kept up to date by the bot")
_UNUSED = phrase("This page is empty for now.")
_GIVEN_UP = phrase("The sheets are no longer kept in this topic.")
_FRAME_BYTES = 220

_TAGS = r"(?:\[[^\[\]\n]{1,20}\]|[^\S\n])*"
_OPENING_LINE = rf"^{_TAGS}(?:{_OPENING.fr}|{_OPENING.en}){_TAGS}page ([0-9]{{1,4}}){_TAGS}$"
_CLOSING_LINE = rf"^{_TAGS}(?:{_CLOSING.fr}|{_CLOSING.en}), page \1{_TAGS}$"
_PAGE = re.compile(rf"{_OPENING_LINE}.*?{_CLOSING_LINE}", re.M | re.S)
_CLOSING_WORDS = re.compile(rf"(?:{_CLOSING.fr}|{_CLOSING.en}), page ([0-9]{{1,4}})")


def pages_of(campaign: Campaign) -> dict[int, str]:
    """Write the sheets on as few pages as fit, by number."""
    board = campaign.board
    max_bytes = campaign.config.forum.max_reply_bytes or board.traits.max_post_bytes
    room = max_bytes - _FRAME_BYTES
    party = party_message(campaign.game(), campaign.config.forum.trusted_ids)
    parts = split(party, campaign.markup, room, board.traits.max_pictures)
    return {n: _framed(campaign, n, part.blocks) for n, part in enumerate(parts, start=1)}


def _page_saying(campaign: Campaign, number: int, text: Text) -> str:
    """Its link leads the dice button, and the players, to the topic that has the sheets now."""
    words = Span(text.say(campaign.config.language), Style.QUIET, data=packed({}))
    return _framed(campaign, number, (((words,),),))


def numbers_in(words: str) -> list[int]:
    """Return the pages that a post holds, going by what it shows."""
    return [int(number) for number in _CLOSING_WORDS.findall(words)]


def with_page(source: str, number: int, bbcode: str) -> str | None:
    """Return the post's source with that page replaced, or None if it does not hold that page."""
    source = source.replace("\r\n", "\n")
    found = next((page for page in _PAGE.finditer(source) if int(page[1]) == number), None)
    return source[: found.start()] + bbcode + source[found.end() :] if found else None


def _framed(campaign: Campaign, number: int, blocks: tuple[Block, ...]) -> str:
    language = campaign.config.language
    opening = (Span(_OPENING.say(language), Style.STRONG), Span(f" page {number}", Style.SMALL))
    closing = (Span(f"{_CLOSING.say(language)}, page {number}", Style.SMALL),)
    return render(Message(((opening,), *blocks, (closing,))), campaign.markup)
