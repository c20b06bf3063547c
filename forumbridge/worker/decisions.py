"""Dismissing an alert, which may settle what it is about."""

from dataclasses import replace

from forumbridge.alert_kinds import AlertKind
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.collect.rewinding import carry_on
from forumbridge.worker.collect.topics import read_skipped_page
from forumbridge.worker.jobs.posts import settle_posts_of
from storage import alerts, inbox, outbox
from storage.database import transaction
from storage.inbox import PostState
from storage.outbox import ReplyState


def dismiss(campaign: Campaign, kind: AlertKind, subject_id: int) -> None:
    """Hide the alert. A held reply is then never sent, and a waiting post never run."""
    db = campaign.db
    with transaction(db):
        if kind is AlertKind.REPLY_HELD:
            reply = outbox.get(db, subject_id)
            if reply and reply.state is ReplyState.HELD:
                outbox.save(db, replace(reply, state=ReplyState.DISMISSED))
            alerts.clear(db, kind, subject_id)
            return
        if kind is AlertKind.TOO_MANY_POSTS:
            settle_posts_of(campaign, subject_id, run=False)
        if kind is AlertKind.PAGE_SKIPPED:
            read_skipped_page(campaign, subject_id)
        if kind is AlertKind.BOARD_REWOUND:
            carry_on(campaign)
        post = inbox.get(db, subject_id) if kind is AlertKind.POST_WAITING else None
        if post and post.state is PostState.WAITING:
            inbox.save(db, replace(post, state=PostState.IGNORED))
        alerts.dismiss(db, kind, subject_id)
