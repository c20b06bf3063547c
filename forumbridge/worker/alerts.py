"""Telling the GM."""

import logging

from forumbridge.alert_kinds import AlertKind
from forumbridge.language import Text
from forumbridge.worker.campaign import Campaign
from storage import alerts
from storage.alerts import Alert
from storage.inbox import InboxPost

log = logging.getLogger(__name__)

# A player's post can hold any number of tags; the GM needs to see only the first ones.
TAGS_SHOWN = 100


def text_of(alert: Alert) -> Text:
    return Text(alert.fr, alert.en)


def tell_gm(
    campaign: Campaign,
    kind: AlertKind,
    text: Text,
    subject_id: int = 0,
    *,
    topic_id: int | None = None,
    post_id: int | None = None,
) -> None:
    now = campaign.now()
    _raise(campaign, Alert(kind, subject_id, text.fr, text.en, now, topic_id, post_id))


def tell_gm_of_post(
    campaign: Campaign, kind: AlertKind, text: Text, post: InboxPost, tags: tuple[str, ...]
) -> None:
    now, shown = campaign.now(), tags[:TAGS_SHOWN]
    _raise(
        campaign,
        Alert(kind, post.id, text.fr, text.en, now, post.topic_id, post.id, post.ran_tags, shown),
    )


def _raise(campaign: Campaign, alert: Alert) -> None:
    if alerts.keep_raised(campaign.db, alert):
        where = f" (post {alert.post_id})" if alert.post_id else ""
        log.warning("For the GM%s: %s", where, alert.en)
