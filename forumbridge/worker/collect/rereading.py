"""When a post is read again, to notice an edit. Boards do not announce edits."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from forumbridge.worker.campaign import Campaign
from storage import progress, requests, topics
from storage.inbox import InboxPost, PostState

WATCHED_FOR = timedelta(days=30)
_FIRST_LOOKS = [timedelta(minutes=minutes) for minutes in (2, 10, 60)]
_FIRST_LOOKS_IF_REFUSED = [timedelta(minutes=minutes) for minutes in (20, 30, 45, 60)]
# After the first hour, the wait is the longest of these that is at most half the post's age.
_WAITS = [timedelta(hours=hours) for hours in (0.5, 1, 2, 4, 8, 24)]
_LONGEST_WAIT_IF_REFUSED = timedelta(hours=1)
# Each page that is fetched for an old post books this much time ahead.
_PER_PAGE = timedelta(minutes=6)
_MOST_BOOKED = 20 * _PER_PAGE
_REFUSED_AT_EACH_POLL = timedelta(minutes=15)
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


def may_fetch_for(campaign: Campaign, post: InboxPost) -> bool:
    """Book the request for an old post, if the day's allowance has room for it."""
    now = campaign.now()
    if now - post.changed_at < 2 * _FIRST_LOOKS[-1]:
        return True
    booked = max(progress.get(campaign.db).reread_until or now, now)
    if booked - now >= _MOST_BOOKED:
        return False
    progress.update(campaign.db, reread_until=booked + _PER_PAGE)
    return True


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
    if later := [x for x in (_FIRST_LOOKS_IF_REFUSED if refused else _FIRST_LOOKS) if x > age]:
        return post.changed_at + later[0]
    is_watched = refused or post.author_id is None or campaign.trusts(post.author_id)
    if age > WATCHED_FOR or not is_watched:
        return None
    wait = max(each for each in _WAITS if each <= age / 2)
    wait = min(wait, _LONGEST_WAIT_IF_REFUSED) if refused and age < 7 * _WAITS[-1] else wait
    # On the clock's round hours, so that the posts of one page fall due together.
    now = campaign.now()
    return now + wait - (now - datetime.min.replace(tzinfo=UTC)) % wait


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
