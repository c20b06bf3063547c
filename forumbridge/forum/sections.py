"""A board's sections: all of them for the GM to choose from, and what their stamps are worth."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from forumbridge.forum import bounds
from forumbridge.forum.board import Board, Section
from forumbridge.forum.errors import Gone, Unreadable


def all_sections(board: Board) -> tuple[Section, ...]:
    """Return the index's sections, each followed by its sub-forums.

    Opens a bounded number of listings.
    """
    found = {section.id: section for section in board.index().sections}
    waiting = deque(found)
    for _ in range(bounds.MAX_SECTION_PAGES):
        if not waiting:
            break
        section_id = waiting.popleft()
        try:
            listing = board.outline(section_id)
        except (Gone, Unreadable):
            # A link to another site, or a section that is shown but closed to the bot.
            continue
        if listing.ancestor_ids:
            found[section_id] = replace(found[section_id], parent_id=listing.ancestor_ids[-1])
        for section in listing.subsections:
            if section.id not in found:
                waiting.append(section.id)
                found[section.id] = replace(section, parent_id=section.parent_id or section_id)
    tops = [section for section in found.values() if section.parent_id not in found]
    ordered = {each.id: each for top in tops for each in _family(top, found)}
    return tuple((ordered | found).values())


def accounts_for(rows: Iterable[Section], post_id: int) -> bool:
    """Tell whether one of these rows has a stamp that this post has changed.

    If not, none ever will.
    """
    stamped = (row for row in rows if row.stamp is not None)
    return any(row.last_post_id is None or row.last_post_id >= post_id for row in stamped)


def _family(section: Section, found: dict[int, Section]) -> Iterator[Section]:
    yield section
    for other in found.values():
        if other.parent_id == section.id:
            yield from _family(other, found)


def digest(parts: Iterable[str]) -> str:
    """Return a short stamp for the words of a row."""
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]
