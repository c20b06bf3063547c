"""Walking the listings of a watched section and its sub-forums, down to what has not changed."""

from dataclasses import dataclass, field, replace
from functools import cache

from forumbridge.forum.board import Index, Listing, TopicRow
from forumbridge.forum.errors import BoardError, Gone
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.round import LOCAL_FAILURES, Round
from storage import alerts, sections, topics
from storage.alerts import AlertKind
from storage.database import transaction
from storage.sections import WatchedSection
from storage.topics import Topic


@dataclass
class _Tree:
    """One walk of one watched section. The keys are section ids."""

    known: dict[int, WatchedSection]
    visited: set[int] = field(default_factory=set)
    failures: dict[int, BoardError] = field(default_factory=dict)


class Walker:
    def __init__(self, campaign: Campaign, round_: Round, index: Index) -> None:
        self.index = index
        self._campaign = campaign
        self._round = round_
        self._stamps = {row.id: row.stamp for row in index.sections if row.stamp is not None}
        self._top_level = {row.id for row in index.sections if row.parent_id is None}
        # A section that is watched twice, by itself and through its parent, is fetched once.
        self._first_page = cache(campaign.board.listing)

    def newest_post_id(self) -> int:
        """On the index, or in a watched section of which the index says nothing."""
        newest = self.index.newest_post_id
        hidden = [id_ for id_ in self._campaign.config.forum.sections if id_ not in self._stamps]
        for section_id in hidden:
            try:
                listing = self._first_page(section_id)
            except Gone:
                continue
            newest = max([newest, *(row.last_post_id for row in listing.topics)])
            hidden.extend({row.id for row in listing.subsections} - set(hidden))
        return newest

    def walk_tree(self, root_id: int, swept_ids: list[int]) -> BoardError | None:
        """Note the changed topics under a watched section. Its horizon moves if nothing failed."""
        db = self._campaign.db
        tree = _Tree(sections.under(db, root_id))
        root = before = tree.known[root_id]
        stamp = self._stamp_on_index(root)
        if stamp is None or stamp != root.stamp or root_id in swept_ids:
            root = self._walk(root, tree)
        for section_id in swept_ids:
            self._walk_subsection(tree.known[section_id], tree)
        if tree.failures:
            # With no stamp on the way down to them, they are tried again at each round.
            failed = [tree.known[id_] for id_ in tree.failures if id_ in tree.known]
            with transaction(db):
                sections.save(db, root)
                above = (id_ for section in failed for id_ in section.ancestor_ids)
                sections.forget_stamps(db, {root_id, *above})
            return next(iter(tree.failures.values()))
        root = replace(root, stamp=self._stamp_on_index(root), horizon=self._round.ceiling)
        if root != before:
            with transaction(db):
                sections.save(db, root)
                alerts.clear(db, AlertKind.SECTION_UNREADABLE, root_id)
        return None

    def _stamp_on_index(self, root: WatchedSection) -> str | None:
        """The index rolls a sub-forum up into its parent's row."""
        lineage = (root.id, *root.ancestor_ids)
        stamps = [self._stamps[id_] for id_ in lineage if id_ in self._stamps]
        return "|".join(stamps) if stamps else None

    def _walk(self, section: WatchedSection, tree: _Tree) -> WatchedSection:
        """The section as it should be remembered: with no stamp if anything under it failed."""
        tree.visited.add(section.id)
        failures = len(tree.failures)
        try:
            listing = self._first_page(section.id)
            section = replace(section, ancestor_ids=listing.ancestor_ids)
            if self._lies_under_its_root(section, listing):
                self._note_topics(section.id, listing, tree.known[section.root_id].horizon)
                self._walk_changed_subsections(section.root_id, listing, tree)
        except LOCAL_FAILURES as error:
            # A sub-forum may be shown and yet closed to the bot.
            if section.id == section.root_id or not isinstance(error, Gone):
                tree.failures[section.id] = error
        stamp = section.stamp if len(tree.failures) == failures else None
        return replace(section, stamp=stamp, walked_at=self._campaign.clock())

    def _walk_changed_subsections(self, root_id: int, listing: Listing, tree: _Tree) -> None:
        for row in listing.subsections:
            child = tree.known.get(row.id) or WatchedSection(root_id, row.id)
            if row.stamp is None or row.stamp != child.stamp:
                self._walk_subsection(replace(child, stamp=row.stamp), tree)

    def _walk_subsection(self, section: WatchedSection, tree: _Tree) -> None:
        if section.id not in tree.visited and section.id != section.root_id:
            sections.save(self._campaign.db, self._walk(section, tree))

    def _lies_under_its_root(self, section: WatchedSection, listing: Listing) -> bool:
        """A link in a section's description looks like a sub-forum, and may lead anywhere."""
        if section.root_id in (section.id, *listing.ancestor_ids):
            return True
        return not listing.ancestor_ids and section.id not in self._top_level

    def _note_topics(self, section_id: int, first: Listing, horizon: int) -> None:
        board = self._campaign.board
        listing, addresses = first, set()
        self._note_rows(first.topics, horizon)
        while _may_continue(listing, horizon) and listing.next_address not in addresses:
            addresses.add(listing.next_address)
            listing = board.listing(section_id, listing.next_address)
            self._note_rows(listing.topics, horizon)
        if addresses:
            # A post meanwhile may have lifted its topic from a later page onto the first.
            self._note_rows(board.listing(section_id).topics, horizon)

    def _note_rows(self, rows: tuple[TopicRow, ...], horizon: int) -> None:
        db, start = self._campaign.db, self._round.start_after_post
        self._round.rows.update((row.id, row) for row in rows)
        with transaction(db):
            known = topics.among(db, [row.id for row in rows])
            for row in rows:
                topic = known.get(row.id) or Topic(row.id, row.title, cursor=start, floor=horizon)
                changed = (row.last_post_id, row.replies) != (topic.last_post_id, topic.replies)
                if changed and (row.id in known or row.last_post_id > start):
                    topics.save(db, _as_listed(topic, row, horizon))


def _may_continue(listing: Listing, horizon: int) -> bool:
    """Topics come newest first, after the pinned ones."""
    if not listing.next_address or not listing.topics:
        return False
    last = listing.topics[-1]
    return last.pinned or last.last_post_id > horizon


def _as_listed(topic: Topic, row: TopicRow, horizon: int) -> Topic:
    return replace(
        topic,
        title=row.title,
        floor=topic.floor if topic.unread else horizon,
        last_post_id=row.last_post_id,
        last_address=row.last_address,
        replies=row.replies,
        unread=True,
        retry_at=None,
    )
