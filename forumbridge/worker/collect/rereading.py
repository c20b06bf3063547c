"""When a post is read again, to notice an edit. Boards do not announce edits."""

from dataclasses import replace
from datetime import datetime, timedelta

from forumbridge.worker.campaign import Campaign
from storage import topics
from storage.inbox import InboxPost, PostState

_SETTLED = [timedelta(minutes=minutes) for minutes in (2, 10, 60)]
_REFUSED_AT_EACH_POLL = timedelta(minutes=15)
_REFUSED = [
    *(timedelta(minutes=minutes) for minutes in (20, 30, 45)),
    *(timedelta(hours=hours) for hours in range(1, 25)),
]
_MERGED_WITHIN = timedelta(minutes=62)


def with_next_reread(campaign: Campaign, post: InboxPost) -> InboxPost:
    """The post, just read or just answered, with the time at which to read it again."""
    return replace(post, reread_at=_next_reread(campaign, post))


def _next_reread(campaign: Campaign, post: InboxPost) -> datetime | None:
    if post.deleted or post.pasted or post.state in (PostState.WAITING, PostState.IGNORED):
        return None
    age = campaign.clock() - post.changed_at
    refused = post.state is PostState.REFUSED
    if (refused and age < _REFUSED_AT_EACH_POLL) or _may_grow(campaign, post, age):
        return post.changed_at
    later = [delay for delay in (_REFUSED if refused else _SETTLED) if delay > age]
    return post.changed_at + later[0] if later else None


def _may_grow(campaign: Campaign, post: InboxPost, age: timedelta) -> bool:
    """Some boards append an author's next post to their last, and no listing shows it."""
    if not campaign.board.traits.merges_posts or age > _MERGED_WITHIN:
        return False
    topic = topics.get(campaign.db, post.topic_id)
    return topic is not None and topic.last_post_id == post.id
