"""Posts one test message, reads it back, and learns the theme from it if need be."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import islice

from forumbridge.forum.board import Board, BoardSettings, Post, Theme, TopicPage
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.diagnosis import trial_report as steps
from forumbridge.forum.diagnosis.connection import Step, failed
from forumbridge.forum.engines import ENGINES, open_board
from forumbridge.forum.errors import BoardError, Unreadable
from forumbridge.forum.paging import pages_backwards
from forumbridge.forum.posts.learning import learn_theme
from forumbridge.forum.posts.trial_message import SIGNS, Sample, Teachable, TrialMessage

_SIGNATURE_MARKUP = re.compile(r"""signature|sig-content|\bid=["']sig[0-9]""", re.I)


@dataclass(frozen=True)
class PostingCheck:
    steps: list[Step]
    # To be saved. It is the theme that was given, unless something better was found.
    theme: Theme


def check_posting(engine: str, settings: BoardSettings, topic_id: int) -> PostingCheck:
    check = _Check(engine, settings, topic_id)
    done: list[Step] = []
    try:
        with closing(open_board(engine, settings)) as board:
            for step in check.run(board):
                done.append(step)
    except BoardError as error:
        done.append(failed(check.title, error))
    return PostingCheck(done, check.theme)


class _Check:
    def __init__(self, engine: str, settings: BoardSettings, topic_id: int) -> None:
        # That of the step under way.
        self.title = steps.SENDING
        self.theme = settings.theme
        self._engine = engine
        self._settings = settings
        self._topic_id = topic_id
        self._probe = TrialMessage()
        self._sample: Sample | None = None

    def run(self, board: Board) -> Iterator[Step]:
        entities, look_alikes = self._escaped(True), self._escaped(False)
        delivery = self._send(board, self._probe.bbcode(entities, look_alikes))
        if delivery.result in (SendResult.NOT_NOW, SendResult.REFUSED):
            yield steps.not_sent(delivery)
            return
        yield Step(steps.SENDING, True)
        self.title = steps.READING
        post = None if delivery.result is SendResult.MODERATED else self._read_back(board)
        yield steps.visibility(post, delivery)
        if post is None:
            return
        whole = self._reads_well(board, post)
        yield steps.reading(whole, self.theme, self._page())
        if not whole:
            return
        yield steps.quotes(self._probe, post, self._page())
        yield steps.signature(self._probe, post, self._signature_seen(), self._page())
        holds = self._probe.entities_hold(post.text)
        fallback = not holds and self._probe.look_alikes_hold(post.text, look_alikes)
        if holds or fallback:
            self.theme = replace(self.theme, entities_escape=holds)
        yield steps.escaping(holds, fallback, self._page())
        yield steps.accents(self._probe, post, self._page())

    def _escaped(self, entities: bool) -> str:
        theme = replace(self.theme, entities_escape=entities)
        settings = replace(self._settings, theme=theme, session_file=None)
        with closing(open_board(self._engine, settings)) as board:
            return board.escape(SIGNS)

    def _send(self, board: Board, bbcode: str) -> Delivery:
        try:
            last_page = next(pages_backwards(board, self._topic_id, None))
        except Unreadable:
            if not isinstance(board, Teachable):
                raise
            # With no form from the page, the engine asks for the full one.
            last_page = TopicPage("", (), None, None, None)
        form = board.reply_form(self._topic_id, last_page)
        return form if isinstance(form, Delivery) else board.send(form, bbcode)

    def _read_back(self, board: Board) -> Post | None:
        word = self._probe.first_word
        if not isinstance(board, Teachable):
            pages = islice(pages_backwards(board, self._topic_id, None), 2)
            post = next((p for page in pages for p in page.posts if word in p.text), None)
            return self._unmerged(board, post) if post else None
        self._sample = board.sample(self._topic_id, word)
        return self._teach(board, self._sample) if self._sample else None

    def _teach(self, board: Board, sample: Sample) -> Post:
        """Keep the present selectors if they serve, or else use none, or else learn some."""
        for theme in (self.theme, Theme(entities_escape=self.theme.entities_escape)):
            with suppress(Unreadable):
                post = self._own_post(board, sample, theme)
                if post.inferred:
                    continue
                if self._reads_well(board, post) and not self._probe.has_more_after(post.text):
                    self.theme = theme
                    return post

        learnt = learn_theme(sample, self._probe, board.me().name, lambda n: self._typed(board, n))
        post = self._own_post(board, sample, learnt)
        if self._reads_well(board, post):
            self.theme = replace(learnt, entities_escape=self.theme.entities_escape)
        return post

    def _own_post(self, board: Board, sample: Sample, theme: Theme) -> Post:
        # In UTF-8 with its mark, as the page's own charset may have been in a header only.
        posts = ENGINES[self._engine].read_posts(sample.page.text.encode("utf-8-sig"), theme)
        return self._unmerged(board, next(post for post in posts if post.id == sample.own_id))

    def _unmerged(self, board: Board, post: Post) -> Post:
        """Some engines append a post to the same account's last one."""
        start = post.text.find(self._probe.first_word) if board.traits.merges_posts else 0
        return replace(post, text=post.text[max(start, 0) :])

    def _typed(self, board: Board, post_id: int) -> str | None:
        with suppress(Unreadable):
            original = board.original(self._topic_id, post_id)
            return original.text if original else None
        return None

    def _reads_well(self, board: Board, post: Post) -> bool:
        me = board.me()
        own = post.author == me.name and post.author_id in (None, me.id)
        return own and self._probe.is_whole(post.text)

    def _signature_seen(self) -> bool:
        if self._sample is None:
            return False
        after = self._sample.posts[self._sample.own_id].partition(self._probe.last_word)[2]
        return bool(self.theme.signature or _SIGNATURE_MARKUP.search(after))

    def _page(self) -> bytes:
        return self._sample.page.body if self._sample else b""
