"""Noticing that the board's post ids have gone backwards, as when it is restored from a backup.

It then gives new posts the ids of lost ones, and the bot would take them for edits or old posts.
Deleting the newest posts lowers the newest id too, but no id is ever given out again.
"""

from forumbridge.alert_kinds import AlertKind
from forumbridge.forum.board import Post, TopicPage
from forumbridge.phrases import phrase
from forumbridge.worker.alerts import tell_gm
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.round import Round, Stopped
from storage import alerts, inbox, outbox, pastes, progress, requests, scenes, sync
from storage.database import transaction
from storage.inbox import InboxPost

SUSPICIOUS_FALL = 20

_REWOUND = phrase(
    "The board's post numbers have gone backwards, as when one of its own backups is restored. The "
    "bot has stopped, so as not to take new posts for old ones. If the board was restored, start "
    "afresh from where it is now: sheets and rolls are kept, and recent tags with no reply will be "
    "offered to you."
)


def rewound() -> Stopped:
    return Stopped(AlertKind.BOARD_REWOUND, _REWOUND)


def check_newest_id(campaign: Campaign, round_: Round, newest: int) -> None:
    """``newest`` is the index's, and 0 if it does not tell."""
    db = campaign.db
    with transaction(db):
        state = progress.get(db)
        fall = state.highest_on_index - newest if newest else 0
        is_stopped = alerts.get(db, AlertKind.BOARD_REWOUND) is not None
        if is_stopped and newest and newest != state.fell_to:
            # If the very next post is above all the earlier ones, those were only deleted.
            is_stopped = state.fell_to is None or fall > 0
            progress.update(db, fell_to=None)
        elif not is_stopped and fall >= SUSPICIOUS_FALL:
            is_stopped = True
            progress.update(db, fell_to=newest)
            tell_gm(campaign, AlertKind.BOARD_REWOUND, _REWOUND)
        if not is_stopped:
            alerts.clear(db, AlertKind.BOARD_REWOUND)
    if is_stopped:
        raise rewound()
    round_.ids_fell_to = newest if fall > 0 else None


def may_reuse_an_id(campaign: Campaign, round_: Round, post: Post) -> bool:
    """Tell whether a post that the bot has never seen, with an old id, may reuse that id."""
    return round_.ids_fell_to is not None and not _is_vouched_for(campaign, post)


def replaces(
    campaign: Campaign, round_: Round, known: InboxPost, post: Post, pages: list[TopicPage]
) -> bool:
    """Tell whether a post whose tags differ from those that ran is another post, not an edit."""
    db = campaign.db
    if pastes.get(db, post.id) or _is_vouched_for(campaign, post):
        return False
    if known.deleted or len({known.author_id, post.author_id} - {None}) > 1:
        return True
    if round_.ids_fell_to is None or not inbox.has_read_past(db, round_.ids_fell_to):
        return False
    shown = "\n".join(other.text for page in pages for other in page.posts)
    return not any(reply.reference in shown for reply in outbox.for_post(db, post.id))


def _is_vouched_for(campaign: Campaign, post: Post) -> bool:
    return post.id <= progress.get(campaign.db).not_rewound_up_to


def start_afresh(campaign: Campaign) -> None:
    """Forget all that hangs on a post id. The sheets, the ledger and the rolls stay."""
    db = campaign.db
    with transaction(db):
        alert, state = alerts.get(db, AlertKind.BOARD_REWOUND), progress.get(db)
        if alert is None:
            return
        for table in (inbox, outbox, pastes, alerts, requests, scenes):
            table.forget_all(db)
        sync.forget_post_ids(db)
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
