"""How often to read the sections of which the index does not tell whether they have changed."""

from datetime import timedelta

from forumbridge.forum import bounds
from forumbridge.worker.campaign import Campaign
from storage.board import progress

# Each request books this much time ahead, and searching stops while too much is booked.
_PER_REQUEST = timedelta(hours=1) / bounds.SEARCH_REQUESTS_AN_HOUR
_MOST_BOOKED = _PER_REQUEST * bounds.SEARCH_REQUESTS_AT_ONCE


def may_search(campaign: Campaign, *, looks_changed: bool) -> bool:
    """Half of the allowance is kept for sections whose row on the index has changed."""
    return _booked(campaign) < (_MOST_BOOKED if looks_changed else _MOST_BOOKED / 2)


def spend(campaign: Campaign, requests: int) -> None:
    until = campaign.now() + _booked(campaign) + requests * _PER_REQUEST
    progress.update(campaign.db, searched_until=until)


def _booked(campaign: Campaign) -> timedelta:
    until = progress.get(campaign.db).searched_until
    return max(until - campaign.now(), timedelta()) if until else timedelta()
