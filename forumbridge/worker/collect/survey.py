"""The first half of collecting: from the index and the listings, find the topics to read."""

from datetime import timedelta

from forumbridge.language import Text
from forumbridge.worker.campaign import OnlineCampaign
from forumbridge.worker.collect.listings import ListingReader
from forumbridge.worker.collect.rewinding import check_newest_id
from forumbridge.worker.collect.start import starting_post
from forumbridge.worker.round import Round, Stopped
from forumbridge.worker.status.alerting import tell_gm
from storage.board import alerts, pastes, progress, sections
from storage.board.alerts import AlertKind
from storage.board.sections import WatchedSection
from storage.database import transaction

# The index does not show a late approval or a topic moved in, so listings are also swept.
SWEEP_EVERY = timedelta(hours=1)
SWEEPS_AN_HOUR = 8

BOT_IS_GM = Text(
    "Ce compte est celui d'un MJ, et le bot ne lit jamais ses propres messages. Créez sur le forum "
    "un compte à part pour le bot, et indiquez-le dans les réglages.",
    "This is a GM's account, and the bot never reads its own posts. Make the bot an account of its "
    "own on the board, and give that one in the settings.",
)


def survey(campaign: OnlineCampaign, round_: Round) -> None:
    db, watched = campaign.db, campaign.config.forum.sections
    began = campaign.now()
    listings = ListingReader(campaign, round_, campaign.board.index())
    if campaign.board.me().id in campaign.config.forum.gm_ids:
        raise Stopped(AlertKind.BOT_IS_GM, BOT_IS_GM)
    check_newest_id(campaign, round_, listings.index.newest_post_id)
    start = starting_post(campaign, listings)
    before = progress.get(db)
    round_.start_after_post = start
    # A post that an earlier listing showed was there before this round began, too.
    round_.ceiling = max(listings.index.newest_post_id, before.newest_listed, start)
    with transaction(db):
        progress.update(db, first_start_post_id=start, ceiling=round_.ceiling)
        _set_watched(campaign, horizon=max(before.ceiling, start))
    swept = _due_for_sweep(campaign)
    roots = [sections.under(db, root_id)[root_id] for root_id in watched]
    # The allowance may not reach to all, so the likeliest and the longest unread come first.
    roots.sort(
        key=lambda x: (not listings.looks_changed(x), x.walked_at.timestamp() if x.walked_at else 0)
    )
    for root_id in (root.id for root in roots):
        swept_ids = [row.id for row in swept if row.root_id == root_id]
        # Twice if need be, so that a passing fault does not alarm the GM.
        failure = listings.walk_tree(root_id, swept_ids) and listings.walk_tree(root_id, [])
        if failure:
            text = Text(f"Section n° {root_id} :", f"Section {root_id}:") + failure.text
            round_.problems.append(text)
            tell_gm(campaign, AlertKind.SECTION_UNREADABLE, text, root_id)
    round_.ceiling = max(round_.ceiling, listings.newest_off_index)
    newest = max((row.last_post_id for row in round_.rows.values()), default=0)
    progress.update(db, newest_listed=max(newest, round_.ceiling))
    if listings.index.newest_post_id:
        pastes.note_newest_post(db, max(newest, round_.ceiling), began)


def _set_watched(campaign: OnlineCampaign, horizon: int) -> None:
    db, watched = campaign.db, campaign.config.forum.sections
    sections.keep_only(db, watched)
    for root_id in watched:
        if not sections.under(db, root_id):
            sections.save(db, WatchedSection(root_id, root_id, horizon=horizon))
    for alert in alerts.of_kind(db, AlertKind.SECTION_UNREADABLE):
        if alert.subject_id not in watched:
            alerts.clear(db, alert.kind, alert.subject_id)


def _due_for_sweep(campaign: OnlineCampaign) -> list[WatchedSection]:
    """A few at a time, so that thirty sections cost the board no more than eight do."""
    now, last = campaign.now(), progress.get(campaign.db).swept_at
    share = min((now - last) / SWEEP_EVERY, 1) if last else 1
    allowed = max(int(share * SWEEPS_AN_HOUR), 0)
    due = sections.longest_unwalked(campaign.db, now - SWEEP_EVERY, allowed)
    if due:
        progress.update(campaign.db, swept_at=now)
    return due
