"""The first half of collecting: from the index and the listings, find the topics to read."""

from datetime import timedelta

from forumbridge.alert_kinds import AlertKind
from forumbridge.folding import tidy
from forumbridge.language import Text
from forumbridge.phrases import phrase
from forumbridge.worker.alerts import tell_gm
from forumbridge.worker.campaign import Campaign, OnlineCampaign
from forumbridge.worker.collect.listings import ListingReader
from forumbridge.worker.collect.rewinding import check_newest_id
from forumbridge.worker.round import Round, Stopped
from storage import alerts, pastes, progress, watched_sections
from storage.database import transaction
from storage.watched_sections import WatchedSection

# The index does not show a late approval or a topic moved in, so listings are also swept.
SWEEP_EVERY = timedelta(hours=1)
SWEEPS_AN_HOUR = 8

BOT_IS_GM = phrase(
    "This is a GM's account, and the bot never reads its own posts. Make the bot an account of its "
    "own on the board, and give that one in the settings."
)


_LONGEST_NAME = 80


def survey(campaign: OnlineCampaign, round_: Round) -> None:
    db, began = campaign.db, campaign.now()
    listings = ListingReader(campaign, round_, campaign.board.index())
    on_index = listings.index.newest_post_id
    if campaign.board.me().id in campaign.config.forum.gm_ids:
        raise Stopped(AlertKind.BOT_IS_GM, BOT_IS_GM)
    check_newest_id(campaign, round_, on_index)
    start = round_.start_after_post = starting_post(campaign, listings)
    before = progress.get(db)
    # A post that an earlier listing showed was there before this round began, too.
    round_.ceiling = max(on_index, before.newest_listed, start)
    with transaction(db):
        _set_watched(campaign, horizon=max(before.ceiling, start))
    try:
        _walk_the_watched(campaign, round_, listings)
    finally:
        # Even after a failure, or a board that allows few requests would never be walked whole.
        newest = max([round_.ceiling, *(row.last_post_id for row in round_.rows.values())])
        with transaction(db):
            listings.store()
            progress.update(
                db,
                first_start_post_id=start,
                ceiling=round_.ceiling,
                newest_listed=newest,
                highest_on_index=max(on_index, before.highest_on_index),
                board_name=tidy(listings.index.name)[:_LONGEST_NAME],
            )
    if before.search_board_from is not None:
        listings.search_the_other_sections(max(before.search_board_from, start))
        progress.update(db, search_board_from=None)
    round_.ceiling = max(round_.ceiling, listings.newest_off_index)
    if on_index:
        pastes.note_newest_post(db, newest, began)


def _walk_the_watched(campaign: OnlineCampaign, round_: Round, listings: ListingReader) -> None:
    db, swept = campaign.db, _due_for_sweep(campaign)
    roots = [watched_sections.under(db, id_)[id_] for id_ in campaign.config.forum.sections]
    # The allowance may not reach to all, so the likeliest and the longest unread come first.
    roots.sort(
        key=lambda x: (not listings.looks_changed(x), x.walked_at.timestamp() if x.walked_at else 0)
    )
    for root_id in (root.id for root in roots):
        swept_ids = [row.id for row in swept if row.root_id == root_id]
        # Twice if need be, so that a passing fault does not alarm the GM.
        failure = listings.walk_tree(root_id, swept_ids) and listings.walk_tree(root_id, [])
        if failure:
            text = phrase("Section {root_id}:", root_id=str(root_id)) + failure.text
            round_.problems.append(text)
            tell_gm(campaign, AlertKind.SECTION_UNREADABLE, text, root_id)


def _set_watched(campaign: OnlineCampaign, horizon: int) -> None:
    db, watched = campaign.db, campaign.config.forum.sections
    watched_sections.keep_only(db, watched)
    for root_id in watched:
        if not watched_sections.under(db, root_id):
            watched_sections.save(db, WatchedSection(root_id, root_id, horizon=horizon))
    for alert in alerts.of_kind(db, AlertKind.SECTION_UNREADABLE):
        if alert.subject_id not in watched:
            alerts.clear(db, alert.kind, alert.subject_id)


def _due_for_sweep(campaign: OnlineCampaign) -> list[WatchedSection]:
    """Pick a few sections at a time, so that thirty cost the board no more than eight do."""
    now, last = campaign.now(), progress.get(campaign.db).swept_at
    share = min((now - last) / SWEEP_EVERY, 1) if last else 1
    allowed = max(int(share * SWEEPS_AN_HOUR), 0)
    due = watched_sections.longest_unwalked(campaign.db, now - SWEEP_EVERY, allowed)
    if due:
        progress.update(campaign.db, swept_at=now)
    return due


# Pages give no date to rely on, so the time for which the bot was kept out is counted in post ids.
_IDS_LOOKED_BACK = 200
_IDS_LOOKED_BACK_A_DAY = 500
_MOST_IDS_LOOKED_BACK = 3000


def starting_post(campaign: Campaign, listings: ListingReader) -> int:
    chosen, state = campaign.config.forum.start_after_post, progress.get(campaign.db)
    first = state.first_start_post_id
    if first is None:
        first = _note_first_start(campaign, listings.newest_post_id())
    if chosen is None:
        return first
    if chosen > max(listings.index.newest_post_id, state.newest_listed, first):
        newest = listings.newest_post_id(believe_index=False)
        if chosen > newest:
            raise Stopped(AlertKind.START_TOO_HIGH, _too_high(chosen, newest))
    return chosen


def _note_first_start(campaign: Campaign, newest: int) -> int:
    """If the GM has been counting on the bot for a while, their recent tags count as late ones."""
    db, state = campaign.db, progress.get(campaign.db)
    runs_them_anyway = campaign.config.forum.start_after_post is not None and not state.era
    if state.awaited_since is None or runs_them_anyway:
        progress.update(db, first_start_post_id=newest)
        return newest
    days = (campaign.now() - state.awaited_since) / timedelta(days=1)
    span = min(_IDS_LOOKED_BACK + int(days * _IDS_LOOKED_BACK_A_DAY), _MOST_IDS_LOOKED_BACK)
    first = max(newest - span, 0)
    progress.update(db, first_start_post_id=first, ceiling=newest, looked_back_from=newest)
    return first


def _too_high(chosen: int, newest: int) -> Text:
    return phrase(
        "The setting start_after_post leaves out every tag up to post {chosen}, but the board's "
        "newest post is {newest}. Remove the setting, or correct it in config.toml.",
        chosen=str(chosen),
        newest=str(newest),
    )
