"""When a post is read again, to notice an edit. Boards do not announce edits."""

from dataclasses import replace
from datetime import datetime, timedelta

from forumbridge.worker.campaign import Campaign
from storage import requests, topics
from storage.inbox import InboxPost, PostState

_SETTLED = [timedelta(minutes=minutes) for minutes in (2, 10, 60)]
_REFUSED_AT_EACH_POLL = timedelta(minutes=15)
_REFUSED = [
    *(timedelta(minutes=minutes) for minutes in (20, 30, 45)),
    *(timedelta(hours=hours) for hours in range(1, 25)),
]
_MERGED_WITHIN = timedelta(minutes=62)
REREADS_FOR_MERGES_A_POLL = 3


def with_next_reread(campaign: Campaign, post: InboxPost) -> InboxPost:
    """Return the post, just read or just answered, with the time at which to read it again."""
    return replace(post, reread_at=_next_reread(campaign, post))


def this_polls_share(campaign: Campaign, due: list[InboxPost]) -> list[InboxPost]:
    """Of the posts that are watched for a merge, keep only those that have waited longest."""
    growing = [x for x in due if x.state is not PostState.REFUSED and _may_grow(campaign, x)]
    growing.sort(key=lambda post: post.reread_at or post.changed_at)
    put_off = {post.id for post in growing[REREADS_FOR_MERGES_A_POLL:]}
    return [post for post in due if post.id not in put_off]


def _next_reread(campaign: Campaign, post: InboxPost) -> datetime | None:
    if post.deleted or post.pasted:
        return None
    age = campaign.now() - post.changed_at
    refused = post.state is PostState.REFUSED
    if refused and age < _REFUSED_AT_EACH_POLL:
        return post.changed_at
    if age <= _MERGED_WITHIN and _may_grow(campaign, post):
        # Due at once, behind those that were read before it.
        return campaign.now()
    is_left = post.state in (PostState.WAITING, PostState.IGNORED) or _is_idle_talk(campaign, post)
    if is_left and not requests.for_post(campaign.db, post.id):
        return None
    later = [delay for delay in (_REFUSED if refused else _SETTLED) if delay > age]
    return post.changed_at + later[0] if later else None


def _is_idle_talk(campaign: Campaign, post: InboxPost) -> bool:
    """A player's post that asks for nothing is not watched for edits."""
    by_a_player = post.author_id is not None and not campaign.trusts(post.author_id)
    return by_a_player and post.state is PostState.SETTLED and not post.ran_tags


def _may_grow(campaign: Campaign, post: InboxPost) -> bool:
    """Some boards append an author's next post to their last, and no listing shows it."""
    if not campaign.board.traits.merges_posts:
        return False
    topic = topics.get(campaign.db, post.topic_id)
    return topic is not None and topic.last_post_id == post.id
