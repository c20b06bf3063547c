"""The second half of collecting: read what is new or due for another look, and store it."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from forumbridge.alert_kinds import AlertKind
from forumbridge.forum.board import TopicPage
from forumbridge.forum.errors import BoardError, Gone, TooLarge, Unreachable, Unreadable
from forumbridge.forum.paging import missing_post, pages_backwards, read_back_to
from forumbridge.language import Text
from forumbridge.phrases import phrase
from forumbridge.worker.alerts import tell_gm
from forumbridge.worker.campaign import Campaign, OnlineCampaign
from forumbridge.worker.collect.intake import PagesRead, note_deletion
from forumbridge.worker.collect.rereading import (
    WATCHED_FOR,
    may_fetch_for,
    this_polls_share,
    with_next_reread,
)
from forumbridge.worker.references import replies_in
from forumbridge.worker.round import FAILURES_BEFORE_ALERT, LOCAL_FAILURES, Round, back_off
from storage import alerts, inbox, progress, topics, watched_sections
from storage.database import transaction
from storage.errors import StorageError
from storage.inbox import InboxPost, PostState
from storage.topics import Topic

log = logging.getLogger(__name__)

# How far back to look for tags that turn up late, and will only be offered to the GM.
PAGES_SEARCHED_FOR_LATE_POSTS = 10
RECENT = timedelta(days=7)
_WILL_TRY_AGAIN = phrase("The bot will try again.")


_DELETE_THE_HEAVY_POSTS = phrase(
    "Delete from that page the posts that have thousands of smileys or pictures."
)
_LATER_PAGES_ARE_READ = phrase(
    "The bot is reading the later pages. The tags of that one will be offered to you afterwards."
)


class _Stopping(Exception):
    """A long topic is left for the next start, with its cursor where it was."""


def read_topics(campaign: OnlineCampaign, round_: Round, *, reread_recent: bool = False) -> None:
    now = campaign.now()
    read: set[int] = set()
    for topic in topics.unread(campaign.db):
        if not round_.stopping.is_set() and not (topic.retry_at and topic.retry_at > now):
            read |= _guarded(campaign, round_, topic, None)
    resting = topics.resting(campaign.db, now)
    due = inbox.to_reread(campaign.db, now)
    posts = this_polls_share(
        campaign, [post for post in due if post.id not in read and post.topic_id not in resting]
    )
    asked = inbox.changed_since(campaign.db, now - RECENT) if reread_recent else []
    # The allowance may not reach to all, so refusals and the newest come first.
    for post in sorted({*posts, *asked}, key=lambda x: (x.state is not PostState.REFUSED, -x.id)):
        if post.id in read or round_.stopping.is_set():
            continue
        home = topics.get(campaign.db, post.topic_id)
        if home is None or (home.retry_at and home.retry_at > now):
            continue
        if reread_recent or may_fetch_for(campaign, post):
            read |= _guarded(campaign, round_, home, post)


def _guarded(
    campaign: OnlineCampaign, round_: Round, topic: Topic, post: InboxPost | None
) -> set[int]:
    """Read the topic's news, or one post again. A failure here leaves the other topics alone."""

    def attempt() -> list[TopicPage]:
        return _reread(campaign, round_, topic, post) if post else _read(campaign, round_, topic)

    try:
        try:
            pages = attempt()
        except Unreachable:
            # Once more at once, so that a passing fault does not change the order of the posts.
            pages = attempt()
    except _Stopping:
        pass
    except LOCAL_FAILURES as error:
        _note_failure(campaign, round_, topic, error)
    except (BoardError, StorageError, OSError):
        raise
    except Exception as error:
        log.exception("Topic %d could not be read.", topic.id)
        _note_failure(campaign, round_, topic, Unreadable(_bug(error)))
    else:
        return {post.id for page in pages for post in page.posts}
    return set()


def _read(campaign: OnlineCampaign, round_: Round, topic: Topic) -> list[TopicPage]:
    pages = _new_pages(campaign, round_, topic)
    if topic.is_elsewhere:
        # No listing says where it ends. The ceiling keeps an imitation from moving the cursor.
        real = (post.id for post in pages[-1].posts if post.id <= round_.ceiling)
        topic = replace(topic, last_post_id=max(real, default=pages[-1].posts[0].id), replies=None)
        round_.rows.pop(topic.id, None)
        if not _has_been_played_in(campaign, topic, pages):
            _save_as_readable(campaign, replace(topic, unread=False))
            return pages
    # The listing sets the cursor, since the page may hold imitations with any id.
    limit = max(topic.cursor, min(topic.last_post_id, round_.ceiling))
    complete = any(post.id == topic.last_post_id for page in pages for post in page.posts)
    if not complete:
        watched_sections.forget_stamps(campaign.db)
        topics.forget_looked_up(campaign.db, topic.id)
        raise Unreachable(missing_post(topic.last_post_id) + _WILL_TRY_AGAIN)
    read = PagesRead(campaign, round_, topic, pages, limit)
    read.examine()
    unread = limit < topic.last_post_id
    replies_read = None if unread else topic.replies
    after = replace(topic, cursor=limit, unread=unread, replies_read=replies_read)
    with transaction(campaign.db):
        read.store()
        _save_as_readable(campaign, after)
        progress.update(campaign.db, active_at=campaign.now())
    round_.last_pages[topic.id] = pages[-1]
    return pages


def _new_pages(campaign: OnlineCampaign, round_: Round, topic: Topic) -> list[TopicPage]:
    pages: list[TopicPage] = []
    spare = PAGES_SEARCHED_FOR_LATE_POSTS
    for page in _readable_pages(campaign, topic):
        if round_.stopping.is_set():
            raise _Stopping
        pages.append(page)
        first_id = page.posts[0].id
        if first_id > max(topic.cursor, topic.floor):
            continue
        more = first_id > topic.cursor or _has_a_late_post(topic, pages)
        if not more or not spare or first_id <= round_.start_after_post:
            break
        spare -= 1
    return pages[::-1]


def _readable_pages(campaign: OnlineCampaign, topic: Topic) -> Iterator[TopicPage]:
    """Go backwards through the topic, and stop at a page too large if a later one was read."""
    pages = pages_backwards(campaign.board, topic.id, topic.last_address)
    yield next(pages)
    try:
        yield from pages
    except TooLarge as error:
        text = error.text + _DELETE_THE_HEAVY_POSTS + _LATER_PAGES_ARE_READ
        where = {"topic_id": topic.id, "post_id": topic.cursor}
        tell_gm(campaign, AlertKind.PAGE_SKIPPED, text, topic.id, **where)


def read_skipped_page(campaign: Campaign, topic_id: int) -> None:
    db = campaign.db
    topic, alert = topics.get(db, topic_id), alerts.get(db, AlertKind.PAGE_SKIPPED, topic_id)
    if topic and alert:
        floor = max(topic.floor, topic.cursor)
        topics.save(db, replace(topic, cursor=alert.post_id or 0, floor=floor, unread=True))
        alerts.clear(db, alert.kind, topic_id)


def _has_been_played_in(campaign: Campaign, topic: Topic, pages: list[TopicPage]) -> bool:
    has_replies = any(replies_in(post.text) for page in pages for post in page.posts)
    return has_replies or inbox.last_watched_in(campaign.db, topic.id) is not None


def _has_a_late_post(topic: Topic, pages: list[TopicPage]) -> bool:
    """Tell whether a moderator has approved an older post, by how much the topic has grown."""
    if topic.replies is None or topic.replies_read is None:
        return False
    ids = {post.id for page in pages for post in page.posts}
    new = sum(topic.cursor < post_id <= topic.last_post_id for post_id in ids)
    return topic.replies - topic.replies_read > new


def _reread(
    campaign: OnlineCampaign, round_: Round, topic: Topic, post: InboxPost
) -> list[TopicPage]:
    if topic.is_elsewhere and post == inbox.last_watched_in(campaign.db, topic.id):
        pages = _read(campaign, round_, topic)
        if pages[0].posts[0].id <= post.id:
            return pages
        topic = topics.get(campaign.db, topic.id) or topic
    try:
        pages = read_back_to(campaign.board, topic.id, post.address, post.id, reach=post.id)
    except TooLarge:
        inbox.save(campaign.db, with_next_reread(campaign, post))
        return []
    read = PagesRead(campaign, round_, topic, pages, topic.cursor)
    read.examine()
    with transaction(campaign.db):
        read.store()
        if topic.failures and not topic.unread:
            _save_as_readable(campaign, topic)
    return pages


def _save_as_readable(campaign: OnlineCampaign, topic: Topic) -> None:
    topics.save(campaign.db, replace(topic, failures=0, retry_at=None))
    alerts.clear(campaign.db, AlertKind.TOPIC_UNREADABLE, topic.id)


def _note_failure(campaign: OnlineCampaign, round_: Round, topic: Topic, error: BoardError) -> None:
    db, failures = campaign.db, topic.failures + 1
    text = phrase("Topic '{title}':", title=topic.title) + error.text
    if isinstance(error, TooLarge):
        text += _DELETE_THE_HEAVY_POSTS
    round_.problems.append(text)
    # The first failures are tried again at the next poll, however soon it comes.
    waits = failures - FAILURES_BEFORE_ALERT
    delay = back_off(campaign.config.forum.poll_seconds, waits) if waits > 0 else timedelta()
    after = replace(topic, failures=failures, retry_at=campaign.now() + delay)
    with transaction(db):
        if isinstance(error, Gone) and failures >= FAILURES_BEFORE_ALERT:
            after = _given_up(campaign, after)
        topics.save(db, after)
        if not isinstance(error, Unreachable) or failures >= FAILURES_BEFORE_ALERT:
            where = {"topic_id": topic.id, "post_id": topic.last_post_id}
            tell_gm(campaign, AlertKind.TOPIC_UNREADABLE, text, topic.id, **where)


def _given_up(campaign: OnlineCampaign, topic: Topic) -> Topic:
    """Give up a deleted topic. The cursor stays, and any listing that shows it again wakes it."""
    for post in inbox.to_reread(campaign.db, campaign.now() + WATCHED_FOR):
        if post.topic_id == topic.id:
            deleted = replace(post, deleted=True, reread_at=None)
            inbox.save(campaign.db, deleted)
            note_deletion(campaign, deleted)
    return replace(topic, unread=False, last_post_id=0)


def _bug(error: Exception) -> Text:
    name = type(error).__name__
    return phrase(
        "Reading it caused an internal error ({name}). Please report it, with the log.", name=name
    )
