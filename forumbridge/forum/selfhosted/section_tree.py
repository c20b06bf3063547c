"""What the index has shown of the board's sections, for listings whose style shows less."""

from dataclasses import replace

from forumbridge.forum.board import Listing, Section
from forumbridge.forum.selfhosted.section_links import above


class SectionTree:
    def __init__(self) -> None:
        self._parents: dict[int, int] = {}
        self._on_index: set[int] = set()
        self._shows_last_posts = True

    def from_index(self, sections: tuple[Section, ...]) -> tuple[Section, ...]:
        self._on_index = {section.id for section in sections}
        self._parents |= {x.id: x.parent_id for x in sections if x.parent_id}
        self._shows_last_posts = any(x.stamp and x.last_post_id != 0 for x in sections)
        return tuple(map(self._believed, sections))

    def placed(self, section_id: int, listing: Listing) -> Listing:
        """With the sections above it if it has no trail, and without those that a menu links to."""
        under = [x for x in listing.subsections if x.stamp or self._may_be_under(x.id, section_id)]
        kept = {section.id for section in under}
        under = [x if x.parent_id in kept else replace(x, parent_id=section_id) for x in under]
        self._parents = {x.id: x.parent_id or section_id for x in under if x.stamp} | self._parents
        return replace(
            listing,
            subsections=tuple(map(self._believed, under)),
            ancestor_ids=listing.ancestor_ids or tuple(above(section_id, self._parents)[::-1]),
        )

    def _may_be_under(self, other_id: int, section_id: int) -> bool:
        if other_id in self._parents:
            return section_id in above(other_id, self._parents)
        return not (other_id in self._on_index and other_id in self._parents.values())

    def _believed(self, section: Section) -> Section:
        """Where no row shows a last post, a row without one is not an empty section's."""
        if self._shows_last_posts:
            return section
        return replace(section, stamp=None, hint=section.stamp or "")
