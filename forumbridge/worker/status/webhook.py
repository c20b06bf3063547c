"""Sending each alert that needs the GM, once, to a Discord-compatible webhook."""

import re

import requests

from forumbridge.language import Text
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.status.alerting import tell_gm
from storage import alerts
from storage.alerts import Alert, AlertKind
from storage.database import transaction

TIMEOUT_SECONDS = 10
LONGEST_MESSAGE = 2000
LONGEST_ALERT = 1500
# The topic already shows these, or they ask nothing of the GM.
_NOT_ANNOUNCED = {
    AlertKind.POST_EDITED,
    AlertKind.POST_DELETED,
    AlertKind.POST_REFUSED,
    AlertKind.UNTRUSTED_TAGS,
    AlertKind.WEBHOOK_FAILED,
}
_MARKDOWN = re.compile(r"([\\*_~`|>\[\]<#@])")


def announce(campaign: Campaign) -> None:
    """One message a round, with as many alerts as fit; the others go in the next rounds."""
    if not campaign.config.webhook_url:
        return
    content = "**Forumbridge**"
    included: list[Alert] = []
    for alert in alerts.unannounced(campaign.db):
        if alert.kind in _NOT_ANNOUNCED:
            continue
        longer = f"{content}\n- {_entry(campaign, alert)}"
        if included and len(longer) > LONGEST_MESSAGE:
            break
        content = longer[:LONGEST_MESSAGE]
        included.append(alert)
    if included and _post(campaign, content):
        with transaction(campaign.db):
            for alert in included:
                alerts.mark_announced(campaign.db, alert)


def _entry(campaign: Campaign, alert: Alert) -> str:
    words = " ".join(Text(alert.fr, alert.en).say(campaign.config.language).split())
    entry = _MARKDOWN.sub(r"\\\1", words)[:LONGEST_ALERT]
    if alert.topic_id and alert.post_id:
        return f"{entry} <{campaign.board.post_url(alert.topic_id, alert.post_id)}>"
    return entry


def _post(campaign: Campaign, content: str) -> bool:
    """False if it is worth another try. The address is secret, and errors of requests hold it."""
    try:
        with requests.post(
            campaign.config.webhook_url,
            json={"content": content, "allowed_mentions": {"parse": []}},
            timeout=TIMEOUT_SECONDS,
            allow_redirects=False,
            stream=True,
        ) as response:
            status = response.status_code
    except requests.ReadTimeout:
        # It has probably arrived, and the admin page shows the alerts in any case.
        return True
    except requests.RequestException as error:
        _note_failure(campaign, type(error).__name__)
        return False
    if status >= 300:
        _note_failure(campaign, f"HTTP {status}")
        return status != 429 and status < 500
    alerts.clear(campaign.db, AlertKind.WEBHOOK_FAILED)
    return True


def _note_failure(campaign: Campaign, cause: str) -> None:
    text = Text(
        f"Le webhook n'a pas accepté une alerte ({cause}). Vérifiez son adresse dans les réglages.",
        f"The webhook did not take an alert ({cause}). Check its address in the settings.",
    )
    tell_gm(campaign, AlertKind.WEBHOOK_FAILED, text)
