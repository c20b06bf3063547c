"""One clock for the board's flood control, shared by all that the bot writes.

The wait between two posts is learnt from the board's refusals, and forgotten after a day.
"""

from datetime import datetime, timedelta

from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.worker.campaign import Campaign
from storage import progress

_REMEMBERED_FOR = timedelta(days=1)
# Where the board does not state its wait, each refusal adds this much.
_STEP_SECONDS = 5
# A refusal that comes this long after the last post, and states no wait, has another cause.
_LONGEST_GUESS_SECONDS = 60
_LONGEST_WAIT_SECONDS = 3600


def free_at(campaign: Campaign) -> datetime | None:
    """Return when the board will take the next post, or None if it will now."""
    state, now = progress.get(campaign.db), campaign.now()
    if not (state.wrote_at and state.flood_met_at) or now - state.flood_met_at > _REMEMBERED_FOR:
        return None
    free = state.wrote_at + timedelta(seconds=state.flood_seconds)
    return free if free > now else None


def note(campaign: Campaign, delivery: Delivery) -> None:
    db, now = campaign.db, campaign.now()
    if delivery.result in (SendResult.STORED, SendResult.MODERATED):
        progress.update(db, wrote_at=now)
    if not delivery.too_soon:
        return
    wrote_at = progress.get(db).wrote_at
    is_recent = wrote_at and (now - wrote_at).total_seconds() < _LONGEST_GUESS_SECONDS
    if delivery.retry_after or is_recent:
        since = wrote_at if wrote_at and is_recent else now
        wait = min(delivery.retry_after or _STEP_SECONDS, _LONGEST_WAIT_SECONDS)
        seconds = (now - since).total_seconds() + wait
        progress.update(db, wrote_at=since, flood_seconds=seconds, flood_met_at=now)
