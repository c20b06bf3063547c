"""Where on the board the bot begins. No tag up to that post is ever looked at."""

from datetime import timedelta

from forumbridge.language import Text
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.collect.listings import ListingReader
from forumbridge.worker.round import Stopped
from storage.board import progress
from storage.board.alerts import AlertKind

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
    return Text(
        f"Le réglage start_after_post écarte toutes les balises jusqu'au message n° {chosen}, mais "
        f"le dernier message du forum est le n° {newest}. Retirez ce réglage, ou corrigez-le dans "
        "config.toml.",
        f"The setting start_after_post leaves out every tag up to post {chosen}, but the board's "
        f"newest post is {newest}. Remove the setting, or correct it in config.toml.",
    )
