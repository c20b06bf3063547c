"""What a round does besides reading and answering. None of it needs the board."""

from forumbridge.alert_kinds import AlertKind
from forumbridge.game.features.money import amount_of_money
from forumbridge.phrases import day, phrase
from forumbridge.worker.alerts import tell_gm
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.clock import campaign_time, date_is_in_doubt
from forumbridge.worker.collect.rereading import WATCHED_FOR
from storage import alerts, inbox, loans, progress, rulebooks
from storage.database import transaction

_BOARD_MOVED = phrase(
    "The board's address has changed. If it is the same board, all is well. If it is another, put "
    "the old address back: each board needs a Forumbridge home of its own."
)


def note_board_address(campaign: Campaign) -> None:
    """Post ids mean nothing on another board."""
    db, url, state = campaign.db, campaign.config.forum.url, progress.get(campaign.db)
    if state.board_url == url:
        return
    with transaction(db):
        if state.board_url and not inbox.is_empty(db):
            tell_gm(campaign, AlertKind.BOARD_MOVED, _BOARD_MOVED)
        elif state.board_url and _site(state.board_url) != _site(url):
            progress.start_afresh(db)
            # It may still be the same board, with tags posted since the last round.
            progress.update(db, awaited_since=state.succeeded_at or state.awaited_since)
        progress.update(db, board_url=url)


def _site(url: str) -> str:
    return url.lower().partition("://")[2].removeprefix("www.")


def drop_old_refusals(campaign: Campaign) -> None:
    raised_by = campaign.now() - WATCHED_FOR
    alerts.dismiss_all(campaign.db, AlertKind.POST_REFUSED, raised_by.timestamp())


def watch_loans(campaign: Campaign) -> None:
    db = campaign.db
    if date_is_in_doubt(campaign_time(db, campaign.clock)):
        return
    with transaction(db):
        overdue = {loan.id: loan for loan in loans.overdue(db, campaign.clock())}
        for alert in alerts.of_kind(db, AlertKind.LOAN_OVERDUE):
            if alert.subject_id not in overdue:
                alerts.clear(db, alert.kind, alert.subject_id)
        for loan in overdue.values():
            owed = amount_of_money(loan.owed, rulebooks.current(db))
            text = phrase(
                "{name}'s loan fell due on {day}: {owed} still to repay. What follows is up to "
                "you.",
                name=loan.character,
                day=day(loan.due_at),
                owed=owed,
            )
            where = {"topic_id": loan.topic_id, "post_id": loan.post_id}
            tell_gm(campaign, AlertKind.LOAN_OVERDUE, text, loan.id, **where)
