"""Telling a Discord-compatible webhook, once each, of the alerts and of a change in health."""

import re
import zlib
from dataclasses import dataclass
from datetime import timedelta

import requests

from forumbridge.alert_kinds import AlertKind
from forumbridge.config import Config
from forumbridge.forum import bounds
from forumbridge.forum.http.client import retry_after_seconds
from forumbridge.forum.http.deadline import DeadlineAdapter
from forumbridge.language import Text
from forumbridge.phrases import phrase
from forumbridge.worker.alerts import tell_gm, text_of
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.health import NOT_ANSWERING, BotState, Health, health
from forumbridge.worker.messages import may_remind
from storage import alerts, inbox, progress
from storage import requests as player_requests
from storage.alerts import Alert
from storage.database import transaction

TIMEOUT_SECONDS = 10
LONGEST_MESSAGE = 2000
LONGEST_ALERT = 1500
_HEADING = "**Forumbridge**"
_MARKDOWN = re.compile(r"([\\*_~`|>\[\]<#@])")
_WELL_AGAIN = phrase("The bot is answering tags again.")
_TEST = phrase("This is a test: alerts arrive here.")


@dataclass(frozen=True)
class _Failure:
    cause: str
    worth_another_try: bool = True
    retry_after: float = 0

    @property
    def text(self) -> Text:
        return phrase(
            "The webhook did not take a message ({cause}). Check its address in the settings.",
            cause=self.cause,
        )


# It has probably arrived, and the admin page shows the alerts in any case.
_NO_ANSWER = _Failure("timeout", worth_another_try=False)


def announce(campaign: Campaign) -> None:
    """Send one message a round, with as many alerts as fit. The others go in the next rounds."""
    db, config = campaign.db, campaign.config
    forget_other_addresses(campaign)
    state = progress.get(db)
    if not config.webhook_url or (state.webhook_due_at and state.webhook_due_at > campaign.now()):
        return
    found = health(db, config, campaign.clock)
    waiting = [alert for alert in alerts.unannounced(db) if alert.kind.treatment.is_announced]
    is_down = found.is_failing or (state.outage_announced and found.condition is not BotState.WELL)
    content = _HEADING
    if is_down != state.outage_announced:
        content += " " + _escaped(config, _news(campaign, found, waiting))
    asked = _requests(campaign)
    content += f"\n- {asked}" if asked else ""
    included: list[Alert] = []
    for alert in waiting:
        longer = f"{content}\n- {_entry(campaign, alert)}"
        if content != _HEADING and len(longer) > LONGEST_MESSAGE:
            break
        content = longer[:LONGEST_MESSAGE]
        included.append(alert)
    if content == _HEADING:
        return
    failure = _post(config, content)
    with transaction(db):
        _note_outcome(campaign, failure)
        if not (failure and failure.worth_another_try):
            progress.update(db, outage_announced=is_down)
            for alert in included:
                alerts.mark_announced(db, alert)
            if asked:
                player_requests.mark_announced(db)
                progress.update(db, gms_told_at=campaign.now())


def announce_failure(config: Config, cause: Text) -> None:
    """Tell of a round that could not run at all.

    This does without the database, which may be the cause.
    """
    if config.webhook_url:
        _post(config, f"{_HEADING} {_escaped(config, NOT_ANSWERING + cause)}")


def send_test(campaign: Campaign) -> Text | None:
    """Send a test message. Return why it did not arrive, or None if it did."""
    failure = _post(campaign.config, f"{_HEADING} {_escaped(campaign.config, _TEST)}")
    if failure:
        return failure.text
    with transaction(campaign.db):
        _note_outcome(campaign, None)
    return None


def forget_other_addresses(campaign: Campaign) -> None:
    """The failure of an address ends when the GM changes or removes it."""
    for alert in alerts.of_kind(campaign.db, AlertKind.WEBHOOK_FAILED):
        if alert.subject_id != _address_id(campaign.config) or not campaign.config.webhook_url:
            with transaction(campaign.db):
                alerts.clear(campaign.db, alert.kind, alert.subject_id)
                progress.update(campaign.db, webhook_due_at=None)


def _address_id(config: Config) -> int:
    """It tells two addresses apart, and gives neither away."""
    return zlib.crc32(config.webhook_url.encode())


def _news(campaign: Campaign, found: Health, waiting: list[Alert]) -> Text:
    if not found.is_failing:
        return _WELL_AGAIN
    cause = None if found.cause in [text_of(alert) for alert in waiting] else found.cause
    return sum(filter(None, (cause, found.next_try(campaign.clock()))), NOT_ANSWERING)


def _requests(campaign: Campaign) -> str:
    """Tell of new requests, no more often than a private message would."""
    db = campaign.db
    is_due = player_requests.has_unannounced(db) and may_remind(campaign)
    oldest = player_requests.awaited(db, 1) if is_due else []
    post = inbox.get(db, oldest[0].post_id) if oldest else None
    if post is None:
        return ""
    text = phrase("Players' requests that wait: {n}.", n=player_requests.count_awaited(db))
    return f"{_escaped(campaign.config, text)} <{campaign.board.post_url(post.topic_id, post.id)}>"


def _entry(campaign: Campaign, alert: Alert) -> str:
    entry = _escaped(campaign.config, text_of(alert))
    if alert.topic_id and alert.post_id:
        return f"{entry} <{campaign.board.post_url(alert.topic_id, alert.post_id)}>"
    return entry


def _escaped(config: Config, text: Text) -> str:
    return _MARKDOWN.sub(r"\\\1", " ".join(text.say(config.language).split()))[:LONGEST_ALERT]


def _post(config: Config, content: str) -> _Failure | None:
    """The address is secret and the errors of requests hold it, so only their names are kept."""
    adapter = DeadlineAdapter()
    adapter.begin(bounds.REQUEST_SECONDS)
    try:
        with requests.Session() as session:
            session.mount("http://", adapter)
            session.mount("https://", adapter)
            with session.post(
                config.webhook_url,
                # Without it, Discord says yes before it knows whether it can keep the message.
                params={} if "wait=" in config.webhook_url else {"wait": "true"},
                json={"content": content, "allowed_mentions": {"parse": []}},
                timeout=TIMEOUT_SECONDS,
                allow_redirects=False,
                stream=True,
            ) as response:
                status, asked = response.status_code, response.headers.get("Retry-After", "")
    except requests.RequestException as error:
        is_slow = isinstance(error, requests.ReadTimeout) or (adapter.expired and adapter.connected)
        return _NO_ANSWER if is_slow else _Failure(type(error).__name__)
    if status < 300:
        return None
    may_pass = status == 429 or status >= 500
    return _Failure(f"HTTP {status}", may_pass, retry_after_seconds(asked) or 0)


def _note_outcome(campaign: Campaign, failure: _Failure | None) -> None:
    subject_id = _address_id(campaign.config)
    wait = timedelta(seconds=failure.retry_after if failure else 0)
    progress.update(campaign.db, webhook_due_at=campaign.now() + wait if wait else None)
    if failure is None:
        alerts.clear(campaign.db, AlertKind.WEBHOOK_FAILED, subject_id)
    elif failure is not _NO_ANSWER:
        tell_gm(campaign, AlertKind.WEBHOOK_FAILED, failure.text, subject_id)
