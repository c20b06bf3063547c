"""The first half of collecting: from the index and the listings, find the topics to read."""

from dataclasses import replace
from datetime import timedelta
from functools import cache

from forumbridge.forum.board import Index, Listing, TopicRow
from forumbridge.forum.errors import Gone, Unreachable, Unreadable
from forumbridge.language import Text
from forumbridge.worker.alerting import tell_gm
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.round import LOCAL_FAILURES, Round
from storage import alerts, progress, sections, topics
from storage.alerts import AlertKind
from storage.database import transaction
from storage.sections import WatchedSection
from storage.topics import Topic

# The index does not show a late approval or a topic moved in, so listings are also swept.
SWEEP_EVERY = timedelta(hours=1)
SWEEPS_AN_HOUR = 8


def survey(campaign: Campaign, round_: Round) -> None:
    db, watched = campaign.db, campaign.config.forum.sections
    walker = _Walker(campaign, round_, campaign.board.index())
    before = progress.get(db)
    start = campaign.config.forum.start_after_post
    if start is None:
        start = before.first_start_post_id
    if start is None:
        start = walker.newest_post_id()
    round_.start_after_post = start
    # A post that an earlier listing showed was there before this round began, too.
    round_.ceiling = max(walker.index.newest_post_id, before.newest_listed, start)
    with transaction(db):
        progress.update(db, first_start_post_id=start, ceiling=round_.ceiling)
        _set_watched(campaign, horizon=max(before.ceiling, start))
    swept = _due_for_sweep(campaign)
    for root_id in watched:
        try:
            walker.walk_tree(root_id, [row.id for row in swept if row.root_id == root_id])
        except LOCAL_FAILURES as error:
            _report(campaign, round_, root_id, error)
    newest = max((row.last_post_id for row in round_.rows.values()), default=0)
    progress.update(db, newest_listed=max(newest, round_.ceiling))


def _set_watched(campaign: Campaign, horizon: int) -> None:
    db, watched = campaign.db, campaign.config.forum.sections
    sections.keep_only(db, watched)
    for root_id in watched:
        if not sections.under(db, root_id):
            sections.save(db, WatchedSection(root_id, root_id, horizon=horizon))
    for alert in alerts.of_kind(db, AlertKind.SECTION_UNREADABLE):
        if alert.subject_id not in watched:
            alerts.clear(db, alert.kind, alert.subject_id)


def _due_for_sweep(campaign: Campaign) -> list[WatchedSection]:
    """A few at a time, so that thirty sections cost the board no more than eight do."""
    now, last = campaign.clock(), progress.get(campaign.db).swept_at
    share = min((now - last) / SWEEP_EVERY, 1) if last else 1
    allowed = max(int(share * SWEEPS_AN_HOUR), 0)
    due = sections.longest_unwalked(campaign.db, now - SWEEP_EVERY, allowed)
    if due:
        progress.update(campaign.db, swept_at=now)
    return due


def _report(
    campaign: Campaign, round_: Round, root_id: int, error: Gone | Unreachable | Unreadable
) -> None:
    text = Text(f"Section n° {root_id} :", f"Section {root_id}:") + error.text
    round_.problems.append(text)
    walked_at = sections.under(campaign.db, root_id)[root_id].walked_at
    stumbled = walked_at and campaign.clock() - walked_at < SWEEP_EVERY * 2
    if not (isinstance(error, Unreachable) and stumbled):
        tell_gm(campaign, AlertKind.SECTION_UNREADABLE, text, root_id)


class _Walker:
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

    def walk_tree(self, root_id: int, swept_ids: list[int]) -> None:
        """Note the changed topics under a watched section, then move its horizon."""
        db = self._campaign.db
        known = sections.under(db, root_id)
        root = before = known[root_id]
        visited: set[int] = set()
        stamp = self._stamp_on_index(root)
        if stamp is None or stamp != root.stamp or root_id in swept_ids:
            root = self._walk(root, known, visited)
            root = replace(root, stamp=self._stamp_on_index(root))
        for section_id in swept_ids:
            self._walk_subsection(known[section_id], known, visited)
        root = replace(root, horizon=self._round.ceiling)
        if root != before:
            with transaction(db):
                sections.save(db, root)
                alerts.clear(db, AlertKind.SECTION_UNREADABLE, root_id)

    def _stamp_on_index(self, root: WatchedSection) -> str | None:
        """The index rolls a sub-forum up into its parent's row."""
        lineage = (root.id, *root.ancestor_ids)
        stamps = [self._stamps[id_] for id_ in lineage if id_ in self._stamps]
        return "|".join(stamps) if stamps else None

    def _walk(
        self, section: WatchedSection, known: dict[int, WatchedSection], visited: set[int]
    ) -> WatchedSection:
        visited.add(section.id)
        listing = self._first_page(section.id)
        if self._lies_under_its_root(section, listing):
            self._note_topics(section.id, listing, known[section.root_id].horizon)
            for row in listing.subsections:
                child = known.get(row.id) or WatchedSection(section.root_id, row.id)
                if row.stamp is None or row.stamp != child.stamp:
                    self._walk_subsection(replace(child, stamp=row.stamp), known, visited)
        return replace(section, ancestor_ids=listing.ancestor_ids, walked_at=self._campaign.clock())

    def _walk_subsection(
        self, section: WatchedSection, known: dict[int, WatchedSection], visited: set[int]
    ) -> None:
        if section.id in visited or section.id == section.root_id:
            return
        try:
            sections.save(self._campaign.db, self._walk(section, known, visited))
        except Gone:
            sections.forget(self._campaign.db, section)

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
