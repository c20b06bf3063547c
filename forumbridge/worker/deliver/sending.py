"""Step three: post the replies, in order within each topic, each exactly once."""

import logging
from collections import defaultdict
from dataclasses import replace
from datetime import timedelta

from forumbridge.forum.board import Form, TopicPage
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.errors import BoardError, Busy, Gone
from forumbridge.forum.paging import read_back_to
from forumbridge.language import Text
from forumbridge.worker.campaign import OnlineCampaign
from forumbridge.worker.collect.authorship import AuthorCheck
from forumbridge.worker.collect.read_back import bot_references
from forumbridge.worker.replies.queueing import confirm, hold
from forumbridge.worker.round import LOCAL_FAILURES, Round, back_off
from storage import outbox, topics
from storage.outbox import Reply, ReplyState

log = logging.getLogger(__name__)

MOST_REFUSALS = 12
MOST_UNKNOWN_FATES = 5
FIRST_BACK_OFF_SECONDS = 2

_TOO_MANY_TRIES = Text(
    "Le bot a trop souvent essayé d'envoyer cette réponse. Regardez le sujet, puis réessayez ou "
    "publiez-la vous-même.",
    "The bot has tried too often to send this reply. Look at the topic, then retry or post it "
    "yourself.",
)
_NO_ANSWER = Text(
    "Le forum n'a pas dit s'il a enregistré la réponse. Le bot la cherchera avant de la renvoyer.",
    "The board did not say whether it stored the reply. The bot will look for it before resending.",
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
            if reply.due_at > self._campaign.clock():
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
        """False if nothing more should be tried in this round."""
        last_page = self._read_back(reply)
        if not self._undelivered(reply.id):
            return True
        if reply.unknown_fates >= MOST_UNKNOWN_FATES:
            hold(self._campaign, reply, _TOO_MANY_TRIES)
            return True
        form = self._campaign.board.reply_form(self._topic_id, last_page)
        delivery = self._send(reply, form) if isinstance(form, Form) else form
        return self._record(reply, delivery)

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
        for reference in bot_references(campaign.db, authors):
            confirm(campaign.db, reference)
        self._address, self._searched_to = pages[-1].address, pages[-1].posts[0].id
        return pages[-1]

    def _send(self, reply: Reply, form: Form) -> Delivery:
        # Stored before the request: if the process dies now, nobody knows what the board did.
        self._mark_unsure(reply)
        return self._campaign.board.send(form, reply.bbcode)

    def _mark_unsure(self, reply: Reply) -> None:
        wait = timedelta(seconds=self._campaign.config.forum.resend_after_seconds)
        unsure = replace(
            reply,
            state=ReplyState.UNSURE,
            due_at=self._campaign.clock() + wait,
            unknown_fates=reply.unknown_fates + 1,
        )
        outbox.save(self._campaign.db, unsure)

    def _record(self, reply: Reply, delivery: Delivery) -> bool:
        reason = delivery.reason or _NO_ANSWER
        match delivery.result:
            case SendResult.STORED:
                confirm(self._campaign.db, reply.reference)
            case SendResult.REFUSED | SendResult.MODERATED:
                hold(self._campaign, reply, reason)
            case SendResult.NOT_NOW:
                self._postpone(reply, reason, delivery.retry_after)
                if delivery.busy:
                    raise Busy(reason, delivery.retry_after)
            case SendResult.UNKNOWN:
                # Again, so that the wait counts from the end of a request that took long.
                self._mark_unsure(reply)
                self._report(reply, reason)
                return False
        return True

    def _postpone(self, reply: Reply, reason: Text, retry_after: float | None) -> None:
        """The first refusal is tried again at once: it is usually a form gone stale."""
        log.info("Reply %s must wait: %s", reply.reference, reason.en)
        if reply.refusals >= MOST_REFUSALS:
            hold(self._campaign, reply, reason + _TOO_MANY_TRIES)
            return
        wait = back_off(FIRST_BACK_OFF_SECONDS, reply.refusals) if reply.refusals else timedelta()
        due_at = self._campaign.clock() + max(wait, timedelta(seconds=retry_after or 0))
        outbox.save(self._campaign.db, replace(reply, due_at=due_at, refusals=reply.refusals + 1))

    def _note_failure(self, reply: Reply, error: BoardError) -> None:
        """The topic could not be read, so nothing was sent."""
        self._report(reply, error.text)
        if isinstance(error, Gone):
            hold(self._campaign, reply, error.text)
        else:
            self._postpone(reply, error.text, None)

    def _report(self, reply: Reply, reason: Text) -> None:
        which = Text(f"Réponse {reply.reference} :", f"Reply {reply.reference}:")
        self._round.problems.append(which + reason)
