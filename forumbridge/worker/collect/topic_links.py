"""Finding the last post of topics whose listing does not link to it, with few requests.

A new post changes its topic's number of replies, and lifts the topic to the top of the listing.
So a topic is opened when its row has changed, and where rows show no count, also the top ones.
"""

from dataclasses import replace

from forumbridge.forum.board import FindsLastPosts, Listing, TopicLink, TopicRow
from forumbridge.forum.errors import Gone
from storage.board import looked_up
from storage.board.looked_up import LookedUp
from storage.database import Database

# Below this many topics with nothing new, the listing's order says that the rest have none either.
# It is more than one since a theme may not say which topics are pinned.
OLD_TOPICS_BEFORE_STOPPING = 5


def with_links_settled(
    db: Database, board: FindsLastPosts, section_id: int, listing: Listing, old_up_to: int | None
) -> tuple[Listing, int]:
    """The listing with a row for each of its own linked topics, and how many had to be opened.

    ``old_up_to`` is the newest post that is not news; None at the first start, when none is.
    """
    known = looked_up.among(db, [link.id for link in listing.links])
    rows: list[TopicRow] = []
    opened = old_in_a_row = 0
    past_the_news = False
    for link in listing.links:
        before = topic = known.get(link.id)
        # Among known topics, one never seen is news, however many unmarked pinned ones are above.
        is_newcomer = before is None and bool(known)
        if is_newcomer or _is_worth_opening(link, before, section_id, old_in_a_row, past_the_news):
            topic, opened = _look_up(board, link), opened + 1
        topic = replace(
            topic or LookedUp(link.id, "", None), stamp=link.stamp, replies=link.replies
        )
        if topic != before:
            looked_up.save(db, topic)
        if not _belongs(topic, link, section_id):
            continue
        rows.append(_row(link, topic))
        if not link.pinned:
            is_old = old_up_to is None or topic.last_post_id <= old_up_to
            old_in_a_row = old_in_a_row + 1 if is_old else 0
            past_the_news |= is_old and before is not None
    # The listing's last row tells whether its next page is worth reading.
    pinned_first = sorted((*listing.topics, *rows), key=lambda row: not row.pinned)
    return replace(listing, topics=tuple(pinned_first), links=()), opened


def _is_worth_opening(
    link: TopicLink, before: LookedUp | None, section_id: int, old_above: int, past_the_news: bool
) -> bool:
    if before and before.replies != link.replies:
        return True
    if before is None or before.stamp != link.stamp:
        return link.pinned or old_above < OLD_TOPICS_BEFORE_STOPPING
    # With no count, two posts by one member in one minute leave the row as it was.
    may_hide_news = link.replies is None and not link.is_global
    return may_hide_news and _belongs(before, link, section_id) and not past_the_news


def _look_up(board: FindsLastPosts, link: TopicLink) -> LookedUp:
    try:
        section_id, row = board.look_up(link)
    except Gone:
        return LookedUp(link.id, link.stamp, link.replies, section_id=0)
    return LookedUp(
        link.id, link.stamp, link.replies, section_id, row.last_post_id, row.last_address
    )


def _belongs(topic: LookedUp, link: TopicLink, section_id: int) -> bool:
    """A menu or a widget links to topics too."""
    return topic.section_id == section_id or (topic.section_id is None and not link.is_global)


def _row(link: TopicLink, topic: LookedUp) -> TopicRow:
    address = topic.last_address or link.address
    return TopicRow(
        link.id, link.title, topic.last_post_id, address, replies=link.replies, pinned=link.pinned
    )
