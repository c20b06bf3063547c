"""Step three: post the replies, in order within each topic, each exactly once."""

import logging
from collections import defaultdict
from dataclasses import replace
from datetime import timedelta

from forumbridge.forum.board import Form, TopicPage
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.errors import BoardError, Busy, Gone
from forumbridge.forum.http.session import LOCKED
from forumbridge.forum.markup.render import render
from forumbridge.forum.paging import read_back_to
from forumbridge.language import Text
from forumbridge.message import Message, Span, Style
from forumbridge.phrases import phrase
from forumbridge.worker import flood
from forumbridge.worker.campaign import OnlineCampaign
from forumbridge.worker.collect.authorship import AuthorCheck, new_replies
from forumbridge.worker.references import is_a_first_part
from forumbridge.worker.replies import confirm, hold
from forumbridge.worker.round import LOCAL_FAILURES, Round, back_off
from storage import outbox, topics
from storage.database import transaction
from storage.outbox import Hold, Reply, ReplyState

log = logging.getLogger(__name__)

MOST_REFUSALS = 12
MOST_UNKNOWN_FATES = 5
FIRST_BACK_OFF_SECONDS = 2
# Against a 403 or a captcha, which may be a passing whim of the host's firewall.
INSISTS_FOR = timedelta(seconds=45)

_TOO_MANY_TRIES = phrase(
    "The bot has tried too often to send this reply. Look at the topic, then retry or post it "
    "yourself."
)
_TURNED_AWAY = phrase(
    "The board lets the bot read, but refuses its replies (error 403 or a captcha). Post this one "
    "yourself, and check that neither its account nor its IP address is banned."
)
_NO_ANSWER = phrase(
    "The board did not say whether it stored the reply. The bot will look for it before resending."
)


def deliver(campaign: OnlineCampaign, round_: Round) -> None:
    by_topic: dict[int, list[int]] = defaultdict(list)
    for reply in outbox.undelivered(campaign.db):
        by_topic[reply.topic_id].append(reply.id)
    for topic_id, reply_ids in by_topic.items():
        courier = _Courier(campaign, round_, topic_id)
        for reply_id in reply_ids:
            if round_.stopping.is_set() or not courier.settle(reply_id):
                break


class _Courier:
    """Delivers to one topic."""

    def __init__(self, campaign: OnlineCampaign, round_: Round, topic_id: int) -> None:
        self._campaign = campaign
        self._round = round_
        self._topic_id = topic_id
        topic = topics.get(campaign.db, topic_id)
        # The bot's posts up to this id have been searched for references.
        self._searched_to = topic.cursor if topic else None
        self._address = topic.last_address if topic else None
        self._fresh_page = round_.last_pages.get(topic_id)
        if self._fresh_page:
            self._searched_to = self._fresh_page.posts[0].id

    def settle(self, reply_id: int) -> bool:
        """Try to deliver it. False if the topic's later replies must wait behind it."""
        while reply := self._undelivered(reply_id):
            if reply.due_at > self._campaign.now():
                return False
            if reply.state is ReplyState.PENDING and (free_at := flood.free_at(self._campaign)):
                outbox.save(self._campaign.db, replace(reply, due_at=free_at))
                return False
            try:
                if not self._attempt(reply):
                    return False
            except LOCAL_FAILURES as error:
                self._note_failure(reply, error)
                return self._undelivered(reply_id) is None
        return True

    def _undelivered(self, reply_id: int) -> Reply | None:
        reply = outbox.get(self._campaign.db, reply_id)
        return reply if reply and reply.state in (ReplyState.PENDING, ReplyState.UNSURE) else None

    def _attempt(self, reply: Reply) -> bool:
        """Try one sending. Return False if nothing more should be tried in this round."""
        last_page = self._read_back(reply)
        if not self._undelivered(reply.id):
            return True
        if reply.unknown_fates >= MOST_UNKNOWN_FATES:
            hold(self._campaign, reply, _TOO_MANY_TRIES, Hold.TURNED_AWAY)
            return True
        form = self._campaign.board.reply_form(self._topic_id, last_page)
        reply = replace(reply, sent_after_post=last_page.posts[-1].id)
        delivery = self._send(reply, form) if isinstance(form, Form) else form
        with transaction(self._campaign.db):
            flood.note(self._campaign, delivery)
            goes_on = self._record(reply, delivery)
        if delivery.busy:
            raise Busy(delivery.reason or _NO_ANSWER, delivery.retry_after)
        return goes_on

    def _read_back(self, reply: Reply) -> TopicPage:
        """Confirm the replies that the board already has, and return the topic's last page.

        A reply that may have been sent is looked for on every page from its request on.
        """
        fresh, self._fresh_page = self._fresh_page, None
        if fresh and reply.state is ReplyState.PENDING:
            return fresh
        since = self._searched_to
        if since is None or reply.state is ReplyState.UNSURE:
            since = reply.post_id
        campaign = self._campaign
        pages = read_back_to(campaign.board, self._topic_id, self._address, since)
        # This round's listing is older than the bot's last post, so it can vouch for nothing.
        authors = AuthorCheck(campaign, replace(self._round, rows={}), self._topic_id, pages)
        for reference, words in new_replies(campaign, authors).items():
            confirm(campaign.db, reference, words)
        self._address, self._searched_to = pages[-1].address, pages[-1].posts[0].id
        return pages[-1]

    def _send(self, reply: Reply, form: Form) -> Delivery:
        # Stored before the request: if the process dies now, nobody knows what the board did.
        self._mark_unsure(reply)
        return self._campaign.board.send(form, self._link_back(reply) + reply.bbcode)

    def _link_back(self, reply: Reply) -> str:
        """Open a reply that does not directly follow its post with a link to that post."""
        campaign, answers_a_post = self._campaign, reply.tells_of_command is None
        if reply.sent_after_post == reply.post_id or not (
            answers_a_post and is_a_first_part(reply.reference)
        ):
            return ""
        label = phrase("↑ In reply to this post").say(campaign.config.language)
        link = Span(label, Style.SMALL, link=campaign.board.post_url(self._topic_id, reply.post_id))
        return render(Message((((link,),),)), campaign.markup) + "\n"

    def _mark_unsure(self, reply: Reply) -> None:
        wait = timedelta(seconds=self._campaign.config.forum.resend_after_seconds)
        unsure = replace(
            reply,
            state=ReplyState.UNSURE,
            due_at=self._campaign.now() + wait,
            unknown_fates=reply.unknown_fates + 1,
            hold=None,
        )
        outbox.save(self._campaign.db, unsure)

    def _record(self, reply: Reply, delivery: Delivery) -> bool:
        reason = delivery.reason or _NO_ANSWER
        match delivery.result:
            case SendResult.STORED:
                confirm(self._campaign.db, reply.reference)
            case SendResult.MODERATED:
                hold(self._campaign, reply, reason, Hold.MODERATION)
            case SendResult.REFUSED if delivery.turned_away:
                hold(self._campaign, reply, reason, Hold.TURNED_AWAY)
            case SendResult.REFUSED:
                why = Hold.OTHER if delivery == LOCKED else Hold.NO_PERMISSION
                hold(self._campaign, reply, reason, why)
            case SendResult.NOT_NOW if delivery.turned_away and self._has_insisted(reply):
                hold(self._campaign, reply, _TURNED_AWAY, Hold.TURNED_AWAY)
            case SendResult.NOT_NOW:
                if delivery.turned_away and reply.refusals:
                    self._report(reply, reason)
                self._postpone(reply, reason, delivery.retry_after)
            case SendResult.UNKNOWN:
                # Again, so that the wait counts from the end of a request that took long.
                self._mark_unsure(reply)
                self._report(reply, reason)
                return False
        return True

    def _has_insisted(self, reply: Reply) -> bool:
        return reply.refusals > 0 and self._campaign.now() - reply.queued_at >= INSISTS_FOR

    def _postpone(
        self, reply: Reply, reason: Text, retry_after: float | None, why: Hold = Hold.TURNED_AWAY
    ) -> None:
        """The first refusal is tried again at once: it is usually a form gone stale."""
        log.info("Reply %s must wait: %s", reply.reference, reason.en)
        if reply.refusals >= MOST_REFUSALS:
            hold(self._campaign, reply, reason + _TOO_MANY_TRIES, why)
            return
        wait = back_off(FIRST_BACK_OFF_SECONDS, reply.refusals) if reply.refusals else timedelta()
        due_at = self._campaign.now() + max(wait, timedelta(seconds=retry_after or 0))
        outbox.save(self._campaign.db, replace(reply, due_at=due_at, refusals=reply.refusals + 1))

    def _note_failure(self, reply: Reply, error: BoardError) -> None:
        """The topic could not be read, so nothing was sent."""
        self._report(reply, error.text)
        if isinstance(error, Gone):
            hold(self._campaign, reply, error.text)
        else:
            self._postpone(reply, error.text, None, Hold.OTHER)

    def _report(self, reply: Reply, reason: Text) -> None:
        which = phrase("Reply {reference}:", reference=reply.reference)
        self._round.problems.append(which + reason)
