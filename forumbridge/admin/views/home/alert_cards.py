"""How each kind of alert is shown, and what the GM can do about it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from flask_babel import lazy_gettext

from forumbridge.language import Text
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.clock import campaign_time
from forumbridge.worker.gm.decisions import held_to_send
from forumbridge.worker.status.alerting import text_of
from storage.board import alerts, outbox
from storage.board.alerts import Alert, AlertKind
from storage.board.outbox import Hold, Reply
from storage.database import Database
from storage.sheets import loans


class Remedy(StrEnum):
    # Buttons.
    RUN = "run"
    RESEND = "resend"
    TRY_AGAIN = "try_again"
    START_AFRESH = "start_afresh"
    FORGET_START = "forget_start"
    TEST_WEBHOOK = "test_webhook"
    # Links.
    BOARD = "board"
    SECTIONS = "sections"
    ACCOUNTS = "accounts"
    CHECKUP = "checkup"
    WEBHOOK = "webhook"
    BACKUP = "backup"
    PASTE = "paste"
    ROLLS = "rolls"
    SHEET = "sheet"
    SYNC = "sync"


@dataclass(frozen=True)
class Treatment:
    title: str
    tone: str
    remedies: tuple[Remedy, ...] = ()
    # The label of the button that dismisses it; None where only mending the cause will do.
    dismissal: str | None = lazy_gettext("Seen")
    # Where dismissing only hides it, the label of the button that dismisses all of its kind.
    dismiss_all: str | None = None


_IGNORE = lazy_gettext("Ignore")
TREATMENTS = {
    AlertKind.SHUT_OUT: Treatment(
        lazy_gettext("The bot cannot log in"),
        "bad",
        (Remedy.TRY_AGAIN, Remedy.BOARD, Remedy.PASTE),
        None,
    ),
    AlertKind.BOT_IS_GM: Treatment(
        lazy_gettext("The bot needs its own account"),
        "bad",
        (Remedy.BOARD, Remedy.ACCOUNTS, Remedy.TRY_AGAIN),
        None,
    ),
    AlertKind.BOARD_REWOUND: Treatment(
        lazy_gettext("Was the board restored?"),
        "bad",
        (Remedy.START_AFRESH,),
        lazy_gettext("No, carry on as before"),
    ),
    AlertKind.START_TOO_HIGH: Treatment(
        lazy_gettext("The starting post does not exist"), "bad", (Remedy.FORGET_START,), None
    ),
    AlertKind.BOARD_FAILING: Treatment(
        lazy_gettext("The board cannot be read"), "bad", (Remedy.TRY_AGAIN, Remedy.CHECKUP), None
    ),
    AlertKind.SECTION_UNREADABLE: Treatment(
        lazy_gettext("A section cannot be read"),
        "bad",
        (Remedy.TRY_AGAIN, Remedy.SECTIONS, Remedy.CHECKUP),
        None,
    ),
    AlertKind.TOPIC_UNREADABLE: Treatment(
        lazy_gettext("A topic cannot be read"), "bad", (Remedy.CHECKUP, Remedy.PASTE)
    ),
    AlertKind.BACKUP_FAILED: Treatment(lazy_gettext("No backup today"), "bad", (Remedy.BACKUP,)),
    AlertKind.BOARD_MOVED: Treatment(
        lazy_gettext("New board address"),
        "warn",
        (Remedy.BOARD,),
        lazy_gettext("It is the same board"),
    ),
    AlertKind.REPLY_HELD: Treatment(
        lazy_gettext("Reply held"), "warn", (Remedy.RESEND,), lazy_gettext("Posted, or not needed")
    ),
    AlertKind.POST_WAITING: Treatment(lazy_gettext("Post waiting"), "warn", (Remedy.RUN,), _IGNORE),
    AlertKind.SYNC_FAILED: Treatment(
        lazy_gettext("The board is not up to date"), "warn", (Remedy.SYNC,)
    ),
    AlertKind.LOAN_OVERDUE: Treatment(lazy_gettext("Loan overdue"), "warn", (Remedy.SHEET,)),
    AlertKind.IMITATION: Treatment(lazy_gettext("Imitated post"), "warn"),
    AlertKind.POST_EDITED: Treatment(
        lazy_gettext("Post edited"),
        "warn",
        (Remedy.ROLLS,),
        dismiss_all=lazy_gettext("Dismiss all edited posts"),
    ),
    AlertKind.POST_DELETED: Treatment(
        lazy_gettext("Post deleted"),
        "warn",
        (Remedy.ROLLS,),
        dismiss_all=lazy_gettext("Dismiss all deleted posts"),
    ),
    AlertKind.POST_REFUSED: Treatment(
        lazy_gettext("Post refused"),
        "warn",
        (Remedy.RUN,),
        _IGNORE,
        lazy_gettext("Dismiss all refused posts"),
    ),
    AlertKind.UNTRUSTED_TAGS: Treatment(
        lazy_gettext("Tags from another account"),
        "warn",
        (Remedy.ACCOUNTS, Remedy.RUN),
        _IGNORE,
        lazy_gettext("Dismiss all tags from other accounts"),
    ),
    AlertKind.LEFT_ASIDE: Treatment(
        lazy_gettext("Brackets left aside"),
        "warn",
        dismiss_all=lazy_gettext("Dismiss all brackets left aside"),
    ),
    AlertKind.WEBHOOK_FAILED: Treatment(
        lazy_gettext("Discord alert not sent"), "warn", (Remedy.WEBHOOK, Remedy.TEST_WEBHOOK)
    ),
}


@dataclass(frozen=True)
class HeldReply:
    """Where a held reply stands among those of its topic."""

    awaits_moderator: bool
    held_before: int
    is_overtaken: bool
    # On the first of several: how many there are, and the last one's alert, which sends them all.
    count: int = 1
    last: Alert | None = None


@dataclass(frozen=True)
class Card:
    alert: Alert
    post_url: str | None
    # A held reply, to post by hand.
    bbcode: str | None
    # Who owes an overdue loan.
    character_id: int | None
    held: HeldReply | None = None
    # By the wall clock.
    raised_at: datetime | None = None

    @property
    def treatment(self) -> Treatment:
        return TREATMENTS[self.alert.kind]

    @property
    def text(self) -> Text:
        return text_of(self.alert)

    @property
    def version(self) -> str:
        return version_of(self.alert)


def cards(campaign: Campaign, shown: Sequence[Alert]) -> list[Card]:
    db, time = campaign.db, campaign_time(campaign.db, campaign.clock)
    debtors = {loan.id: loan.character_id for loan in loans.overdue(db, campaign.clock())}

    def card(alert: Alert) -> Card:
        topic_id, post_id, kind = alert.topic_id, alert.post_id, alert.kind
        reply = outbox.get(db, alert.subject_id) if kind is AlertKind.REPLY_HELD else None
        return Card(
            alert,
            campaign.board.post_url(topic_id, post_id) if topic_id and post_id else None,
            reply.bbcode_by_hand if reply else None,
            debtors.get(alert.subject_id) if kind is AlertKind.LOAN_OVERDUE else None,
            _held(db, reply) if reply else None,
            time.on_the_wall(alert.raised_at),
        )

    return [card(alert) for alert in shown]


def _held(db: Database, reply: Reply) -> HeldReply:
    to_send = held_to_send(db, reply.topic_id)
    before = sum(other.id < reply.id for other in to_send)
    held = HeldReply(reply.hold is Hold.MODERATION, before, outbox.is_overtaken(db, reply))
    if len(to_send) < 2 or to_send[0].id != reply.id:
        return held
    last = alerts.get(db, AlertKind.REPLY_HELD, to_send[-1].id)
    return replace(held, count=len(to_send), last=last)


def version_of(alert: Alert) -> str:
    """Changes when the alert is raised anew, as when its post is edited."""
    return hashlib.sha256(repr((alert.raised_at, alert.tags)).encode()).hexdigest()[:16]
