"""Reading a stretch of a topic without missing a post."""

from collections.abc import Collection, Iterator

from forumbridge.forum.board import Board, TopicPage
from forumbridge.forum.errors import Gone, Unreadable
from forumbridge.language import Text
from forumbridge.phrases import phrase


def pages_backwards(
    board: Board, topic_id: int, address: str | None, reach: int | None = None
) -> Iterator[TopicPage]:
    """Go from the page of post ``reach``, or else the last page, back towards the first.

    A deletion moves posts onto earlier pages. Read backwards, those are still to come, so none is
    stepped over. ``address`` is only a guess at where to begin.
    """
    page = _starting_page(board, topic_id, address)
    visited = {page.address}
    while page.last_address and (reach is None or page.posts[-1].id < reach):
        page = _turn(board, topic_id, page.last_address, visited)
    visited = {page.address}
    yield page
    while page.previous_address:
        page = _turn(board, topic_id, page.previous_address, visited)
        yield page


def read_back_to(
    board: Board, topic_id: int, address: str | None, post_id: int, reach: int | None = None
) -> list[TopicPage]:
    """Return the pages, in order, from that of ``post_id`` to that of ``reach`` or the last."""
    pages = []
    for page in pages_backwards(board, topic_id, address, reach):
        pages.append(page)
        if page.posts[0].id <= post_id:
            break
    return pages[::-1]


def neighbours(places: Collection[int], here: int) -> tuple[int | None, int | None]:
    """Return the previous page and the last among those linked to, each None if there is none."""
    previous = max((place for place in places if place < here), default=None)
    return previous, max((place for place in places if place > here), default=None)


def missing_post(post_id: int) -> Text:
    return phrase(
        "Post {post_id}, which the list of topics announces, is not on the page.",
        post_id=str(post_id),
    )


def _starting_page(board: Board, topic_id: int, address: str | None) -> TopicPage:
    try:
        return board.topic_page(topic_id, address)
    except (Gone, Unreadable):
        if address is None:
            raise
        # Deletions may have left that page past the end.
        return board.topic_page(topic_id)


def _turn(board: Board, topic_id: int, address: str, visited: set[str]) -> TopicPage:
    if address in visited:
        text = phrase(
            "The topic's pages go round in a circle ({address}). Check the theme's pagination.",
            address=address,
        )
        raise Unreadable(text, address)
    visited.add(address)
    return board.topic_page(topic_id, address)
