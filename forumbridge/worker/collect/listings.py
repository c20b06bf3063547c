"""Walking the listings of a watched section and its sub-forums, down to what has not changed."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial
from typing import ParamSpec

from forumbridge.alert_kinds import AlertKind
from forumbridge.forum import bounds
from forumbridge.forum.board import FindsLastPosts, Index, Listing, Section, TopicLink, TopicRow
from forumbridge.forum.errors import BoardError, Gone, Unreadable
from forumbridge.forum.sections import accounts_for, all_sections
from forumbridge.worker.campaign import Campaign, OnlineCampaign
from forumbridge.worker.round import LOCAL_FAILURES, Round
from storage import alerts, inbox, progress, topics, watched_sections
from storage.database import Database, transaction
from storage.topics import LookedUp, Topic
from storage.watched_sections import NO_STAMP, WatchedSection

P = ParamSpec("P")

_REQUESTS_TO_OPEN_A_TOPIC = 3


@dataclass
class _Tree:
    """One walk of one watched section. The keys are section ids."""

    known: dict[int, WatchedSection]
    visited: set[int] = field(default_factory=set)
    failures: dict[int, BoardError] = field(default_factory=dict)
    # The newest post on the first page of each listing that was read.
    newest: dict[int, int] = field(default_factory=dict)


class ListingReader:
    """Listings are walked first, with the network. What they showed is then stored at once."""

    def __init__(self, campaign: OnlineCampaign, round_: Round, index: Index) -> None:
        self.index = index
        # The newest post seen in a section that the index says nothing of.
        self.newest_off_index = 0
        self._campaign = campaign
        self._round = round_
        self._rows = {row.id: row for row in index.sections}
        # A section that is watched twice, by itself and through its parent, is fetched once.
        self._first_pages: dict[int, Listing] = {}
        self._requests = 0
        self._unstored: list[Callable[[], None]] = []

    def store(self) -> None:
        writes, self._unstored = self._unstored, []
        with transaction(self._campaign.db):
            for write in writes:
                write()

    def _later(self, write: Callable[P, None], *args: P.args, **kwargs: P.kwargs) -> None:
        self._unstored.append(partial(write, *args, **kwargs))

    def newest_post_id(self, believe_index: bool = True) -> int:
        """Return the newest post on the index, or in a watched section that it leaves out."""
        newest = self.index.newest_post_id
        stamped = {row.id for row in self.index.sections if believe_index and row.stamp is not None}
        hidden = [id_ for id_ in self._campaign.config.forum.sections if id_ not in stamped]
        for section_id in hidden:
            try:
                listing = self._first_page(section_id, None)
            except Gone:
                continue
            newest = max(newest, _newest_in(listing))
            hidden.extend({row.id for row in listing.subsections} - set(hidden))
        return newest

    def looks_changed(self, root: WatchedSection) -> bool:
        return self._hint(root) != root.hint

    def walk_tree(self, root_id: int, swept_ids: list[int]) -> BoardError | None:
        """Note the changed topics under a watched section, and how far it is now known."""
        db = self._campaign.db
        tree = _Tree(watched_sections.under(db, root_id))
        root = before = tree.known[root_id]
        is_blind, requests = root.stamp == NO_STAMP, self._requests
        if is_blind and not swept_ids:
            if not may_search(self._campaign, looks_changed=self.looks_changed(root)):
                return None
            root = self._walk(root, tree)
            spend_allowance(self._campaign, self._requests - requests)
        elif root.stamp != self._stamp_on_index(root) or root_id in swept_ids or is_blind:
            root = self._walk(root, tree)
        for section_id in swept_ids:
            self._walk_subsection(tree.known[section_id], tree)
        if tree.failures:
            # With no stamp on the way down to them, they are tried again at each round.
            failed = [tree.known[id_] for id_ in tree.failures if id_ in tree.known]
            with transaction(db):
                self.store()
                watched_sections.save(db, root)
                above = (id_ for section in failed for id_ in section.ancestor_ids)
                watched_sections.forget_stamps(db, {root_id, *above})
            return next(iter(tree.failures.values()))
        root = replace(self._stamped(root, tree), horizon=self._round.ceiling)
        if root != before:
            self._later(watched_sections.save, db, root)
            self._later(alerts.clear, db, AlertKind.SECTION_UNREADABLE, root_id)
        return None

    def _stamped(self, root: WatchedSection, tree: _Tree) -> WatchedSection:
        """The index's stamp is believed only if it shows the newest post that was just found."""
        newest = tree.newest.get(root.id, 0)
        if accounts_for(self._lineage(root), newest):
            return replace(root, stamp=self._stamp_on_index(root), hint="")
        if not self.index.newest_post_id or self._stamp_on_index(root) == NO_STAMP:
            self.newest_off_index = max([self.newest_off_index, *tree.newest.values()])
        return replace(root, stamp=NO_STAMP, hint=self._hint(root))

    def _lineage(self, root: WatchedSection) -> list[Section]:
        """The index rolls a sub-forum up into its parent's row."""
        return [self._rows[id_] for id_ in (root.id, *root.ancestor_ids) if id_ in self._rows]

    def _stamp_on_index(self, root: WatchedSection) -> str:
        return "|".join(row.stamp for row in self._lineage(root) if row.stamp is not None)

    def _hint(self, root: WatchedSection) -> str:
        return self._stamp_on_index(root) + "".join(row.hint for row in self._lineage(root))

    def _first_page(self, section_id: int, horizon: int | None) -> Listing:
        if section_id not in self._first_pages:
            self._first_pages[section_id] = self._listing(section_id, None, horizon)
        return self._first_pages[section_id]

    def _listing(self, section_id: int, address: str | None, horizon: int | None) -> Listing:
        db, board = self._campaign.db, self._campaign.board
        self._requests += 1
        listing = board.listing(section_id, address)
        if listing.links and isinstance(board, FindsLastPosts):
            listing, opened = with_links_settled(db, board, section_id, listing, horizon)
            self._requests += _REQUESTS_TO_OPEN_A_TOPIC * opened
        return listing

    def _walk(self, section: WatchedSection, tree: _Tree) -> WatchedSection:
        """Return the section as it is to be remembered: unstamped if anything in it failed."""
        tree.visited.add(section.id)
        failures, horizon = len(tree.failures), tree.known[section.root_id].horizon
        try:
            listing = self._first_page(section.id, horizon)
            section = replace(section, ancestor_ids=listing.ancestor_ids)
            if self._lies_under_its_root(section, listing):
                tree.newest[section.id] = _newest_in(listing)
                self._note_topics(section.id, listing, horizon)
                self._walk_changed_subsections(section.root_id, listing, tree)
        except LOCAL_FAILURES as error:
            # A sub-forum may be shown and yet closed to the bot.
            if section.id == section.root_id or not isinstance(error, Gone):
                tree.failures[section.id] = error
        stamp = section.stamp if len(tree.failures) == failures else None
        return replace(section, stamp=stamp, walked_at=self._campaign.now())

    def _walk_changed_subsections(self, root_id: int, listing: Listing, tree: _Tree) -> None:
        for row in listing.subsections:
            child = tree.known.get(row.id) or WatchedSection(root_id, row.id)
            if row.stamp is None or row.stamp != child.stamp:
                self._walk_subsection(replace(child, stamp=row.stamp), tree, row)

    def _walk_subsection(
        self, section: WatchedSection, tree: _Tree, row: Section | None = None
    ) -> None:
        if section.id not in tree.visited and section.id != section.root_id:
            walked = self._walk(section, tree)
            if row and not accounts_for([row], tree.newest.get(section.id, 0)):
                walked = replace(walked, stamp=None)
            self._later(watched_sections.save, self._campaign.db, walked)

    def _lies_under_its_root(self, section: WatchedSection, listing: Listing) -> bool:
        """A link in a section's description looks like a sub-forum, and may lead anywhere."""
        if section.root_id in (section.id, *listing.ancestor_ids):
            return True
        row = self._rows.get(section.id)
        return not listing.ancestor_ids and not (row and row.parent_id is None)

    def _note_topics(self, section_id: int, first: Listing, horizon: int) -> None:
        listing, addresses = first, set()
        self._note_rows(section_id, first.topics, horizon)
        while _may_continue(listing, horizon) and listing.next_address not in addresses:
            addresses.add(listing.next_address)
            listing = self._listing(section_id, listing.next_address, horizon)
            self._note_rows(section_id, listing.topics, horizon)
        if addresses:
            # A post meanwhile may have lifted its topic from a later page onto the first.
            self._note_rows(section_id, self._listing(section_id, None, horizon).topics, horizon)
        self._later(self._note_departures, section_id, listing)

    def _note_rows(self, section_id: int, rows: tuple[TopicRow, ...], horizon: int) -> None:
        rows = tuple(row for row in rows if row.last_post_id)
        self._round.rows.update((row.id, row) for row in rows)
        self._later(self._store_rows, section_id, rows, horizon)

    def _store_rows(self, section_id: int, rows: tuple[TopicRow, ...], horizon: int) -> None:
        db, start = self._campaign.db, self._round.start_after_post
        known = topics.among(db, [row.id for row in rows])
        for row in rows:
            topic = known.get(row.id) or Topic(row.id, row.title, cursor=start, floor=horizon)
            changed = (row.last_post_id, row.replies) != (topic.last_post_id, topic.replies)
            if changed and (row.id in known or row.last_post_id > start or row.may_grow):
                # In a topic that is being played, no new post is late, wherever it was made.
                is_played_in = row.id in known and inbox.last_watched_in(db, row.id)
                topic = _as_listed(topic, row, topic.floor if is_played_in else horizon)
            elif row.id not in known:
                continue
            topic = replace(topic, section_id=section_id, is_elsewhere=False)
            if topic != known.get(row.id):
                topics.save(db, topic)

    def _note_departures(self, section_id: int, last_read: Listing) -> None:
        """A topic that is played in and has left the list is read wherever it has gone."""
        db, rows = self._campaign.db, last_read.topics
        if last_read.next_address and (not rows or rows[-1].pinned):
            return
        oldest_listed = rows[-1].last_post_id if last_read.next_address else 0
        for topic in topics.last_seen_in(db, section_id, oldest_listed):
            if topic.id not in self._round.rows:
                is_played_in = inbox.last_watched_in(db, topic.id) is not None
                topics.save(
                    db, replace(topic, is_elsewhere=True, unread=topic.unread or is_played_in)
                )

    def search_the_other_sections(self, since: int) -> None:
        """After a restore, find the topics that may have been played in and then moved away."""
        db, board = self._campaign.db, self._campaign.board
        for section in all_sections(board):
            with suppress(Gone, Unreadable):
                listing = self._listing(section.id, None, since)
                rows, seen = [*listing.topics], set()
                while _may_continue(listing, since) and listing.next_address not in seen:
                    seen.add(listing.next_address)
                    listing = self._listing(section.id, listing.next_address, since)
                    rows += listing.topics
                for row in rows:
                    if row.last_post_id > since and row.id not in self._round.rows:
                        topic = topics.get(db, row.id) or Topic(row.id, row.title, since, since)
                        # Of its posts, only those that were answered run by themselves.
                        topic = replace(_as_listed(topic, row, since), floor=self._round.ceiling)
                        topics.save(db, replace(topic, is_elsewhere=True))


def _newest_in(listing: Listing) -> int:
    return max((row.last_post_id for row in listing.topics), default=0)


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


# Each request books this much time ahead, and searching stops while too much is booked.
_PER_REQUEST = timedelta(hours=1) / bounds.SEARCH_REQUESTS_AN_HOUR
_MOST_BOOKED = _PER_REQUEST * bounds.SEARCH_REQUESTS_AT_ONCE


def may_search(campaign: Campaign, *, looks_changed: bool) -> bool:
    """Half of the allowance is kept for sections whose row on the index has changed."""
    return _booked(campaign) < (_MOST_BOOKED if looks_changed else _MOST_BOOKED / 2)


def spend_allowance(campaign: Campaign, requests: int) -> None:
    until = campaign.now() + _booked(campaign) + requests * _PER_REQUEST
    progress.update(campaign.db, searched_until=until)


def _booked(campaign: Campaign) -> timedelta:
    until = progress.get(campaign.db).searched_until
    return max(until - campaign.now(), timedelta()) if until else timedelta()


# Below this many topics with nothing new, the listing's order says that the rest have none either.
# It is more than one since a theme may not say which topics are pinned.
OLD_TOPICS_BEFORE_STOPPING = 5


def with_links_settled(
    db: Database, board: FindsLastPosts, section_id: int, listing: Listing, old_up_to: int | None
) -> tuple[Listing, int]:
    """Return the listing with a row for each linked topic, and how many had to be opened.

    ``old_up_to`` is the newest post that is not news; None at the first start, when none is.
    """
    known = topics.looked_up_among(db, [link.id for link in listing.links])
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
            topics.save_looked_up(db, topic)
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
