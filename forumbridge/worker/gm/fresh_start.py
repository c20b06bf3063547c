"""The GM's two answers when the board's post ids seem to have gone backwards."""

from forumbridge.worker.campaign import Campaign
from storage.board import alerts, inbox, outbox, pastes, progress
from storage.board.alerts import AlertKind
from storage.database import transaction
from storage.scenes import presentations, requests, seen_posts
from storage.sync import parts


def start_afresh(campaign: Campaign) -> None:
    """Forget all that hangs on a post id. The sheets, the ledger and the rolls stay."""
    db = campaign.db
    with transaction(db):
        alert, state = alerts.get(db, AlertKind.BOARD_REWOUND), progress.get(db)
        if alert is None:
            return
        for table in (inbox, outbox, pastes, presentations, alerts, requests, seen_posts):
            table.forget_all(db)
        parts.forget_post_ids(db)
        progress.start_afresh(db)
        progress.update(
            db, board_url=state.board_url, era=state.era + 1, awaited_since=alert.raised_at
        )


def carry_on(campaign: Campaign) -> None:
    """The board was not restored, so the posts that it has now are not doubted again."""
    db = campaign.db
    with transaction(db):
        alerts.clear(db, AlertKind.BOARD_REWOUND)
        seen = progress.get(db).ceiling
        progress.update(db, highest_on_index=0, fell_to=None, not_rewound_up_to=seen)
