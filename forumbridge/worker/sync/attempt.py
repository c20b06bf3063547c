"""One try at one part, the ways in which it can end early, and finding the bot's own posts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from forumbridge.forum.abilities import EditsPosts
from forumbridge.forum.board import Post, TopicPage
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.errors import Busy
from forumbridge.forum.http.session import FLOOD
from forumbridge.language import Text
from forumbridge.phrases import phrase
from forumbridge.worker import flood
from forumbridge.worker.campaign import OnlineCampaign
from forumbridge.worker.collect.authorship import AuthorCheck
from forumbridge.worker.round import Round
from storage import outbox

NOT_OFFERED = phrase("This kind of board does not offer it. Remove that setting.")
TURNED_AWAY = phrase("The board denied the bot that page. Check its account's permissions.")
_FLOOD_REMEDY = phrase(
    "Shorten that wait in the board's admin panel, or make the bot a moderator, which exempts it."
)
_NO_ANSWER = phrase("The board did not say clearly whether it stored the change.")


class Later(Exception):
    """Nothing is wrong: something else comes first."""

    def __init__(self, until: datetime | None = None) -> None:
        self.until = until


class Setback(Exception):
    """It may pass by itself. The GM is told only if it lasts."""

    def __init__(self, text: Text) -> None:
        self.text = text


class Blocked(Setback):
    """Only the GM can mend it."""


@dataclass
class Attempt:
    campaign: OnlineCampaign
    round: Round
    # New tags wait while the bot writes, so the rest is left to the next round.
    ends_at: datetime
    # How many tries before this one have failed in a row.
    failures: int = 0
    # Something was written, so a setback is a new one.
    has_advanced: bool = False

    def check_time(self) -> None:
        if self.round.stopping.is_set() or self.campaign.now() >= self.ends_at:
            raise Later

    def wait_for_flood_control(self) -> None:
        if until := flood.free_at(self.campaign):
            raise Later(until)

    def require_stored(self, delivery: Delivery, *, is_an_edit: bool = False) -> None:
        if not is_an_edit or self.campaign.board.traits.paces_edits:
            flood.note(self.campaign, delivery)
        if delivery.result is not SendResult.STORED:
            raise failure_of(delivery)
        self.has_advanced = True


def failure_of(delivery: Delivery) -> Exception:
    reason = delivery.reason or _NO_ANSWER
    if delivery.busy:
        return Busy(reason, delivery.retry_after)
    if delivery.turned_away:
        return Blocked(TURNED_AWAY)
    if delivery.result in (SendResult.REFUSED, SendResult.MODERATED):
        return Blocked(reason)
    if delivery.result is SendResult.UNKNOWN:
        return Setback(_NO_ANSWER)
    return Setback(reason + _FLOOD_REMEDY if delivery.reason == FLOOD.reason else reason)


_UNCONFIRMED = phrase(
    "The board does not confirm who wrote a post in the topic. Check that the topic is not locked."
)


def editor_for(attempt: Attempt, topic_id: int) -> EditsPosts:
    """Return the board to edit with.

    Wait while a reply is on its way, since an edit could erase a merged one.
    """
    campaign = attempt.campaign
    if not isinstance(campaign.board, EditsPosts):
        raise Blocked(NOT_OFFERED)
    attempt.check_time()
    waiting = [x.due_at for x in outbox.undelivered(campaign.db) if x.topic_id == topic_id]
    if waiting:
        raise Later(max(waiting))
    if campaign.board.traits.paces_edits:
        attempt.wait_for_flood_control()
    return campaign.board


def own_posts(
    attempt: Attempt, topic_id: int, pages: list[TopicPage], is_sought: Callable[[str], object]
) -> Iterator[Post]:
    """Yield the bot's posts whose words are sought.

    A post that only looks like the bot's is left out.
    """
    # This round's listing may be older than the bot's last post, so it can vouch for nothing.
    authors = AuthorCheck(attempt.campaign, replace(attempt.round, rows={}), topic_id, pages)
    for shown in authors.shown_posts:
        if any(
            is_sought(claim.unsure_words) or (authors.is_the_bot(claim) and is_sought(claim.text))
            for claim in shown.claims
        ):
            checked = authors.verify(shown)
            if checked.unanswered:
                raise Blocked(_UNCONFIRMED)
            if checked.post and authors.is_the_bot(checked.post) and is_sought(checked.post.text):
                yield checked.post
