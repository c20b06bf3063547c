"""Every section of a board, for the GM to choose from."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from forumbridge.forum import bounds
from forumbridge.forum.board import Board, Section
from forumbridge.forum.errors import Gone, Unreadable


def all_sections(board: Board) -> tuple[Section, ...]:
    """The index's sections, each followed by its sub-forums. Opens a bounded number of listings."""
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


def _family(section: Section, found: dict[int, Section]) -> Iterator[Section]:
    yield section
    for other in found.values():
        if other.parent_id == section.id:
            yield from _family(other, found)
