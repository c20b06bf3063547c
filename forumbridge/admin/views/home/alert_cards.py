"""How each kind of alert is shown, and what the GM can do about it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from flask_babel import lazy_gettext

from forumbridge.language import Text
from forumbridge.worker.campaign import Campaign
from storage import loans, outbox
from storage.alerts import Alert, AlertKind


class Remedy(StrEnum):
    # Buttons.
    RUN = "run"
    RESEND = "resend"
    TRY_AGAIN = "try_again"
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


@dataclass(frozen=True)
class Treatment:
    title: str
    tone: str
    remedies: tuple[Remedy, ...] = ()
    # The label of the button that dismisses it; None where only mending the cause will do.
    dismissal: str | None = lazy_gettext("Seen")


_IGNORE = lazy_gettext("Ignore")
TREATMENTS = {
    AlertKind.SHUT_OUT: Treatment(
        lazy_gettext("The bot cannot log in"),
        "bad",
        (Remedy.TRY_AGAIN, Remedy.BOARD, Remedy.PASTE),
        None,
    ),
    AlertKind.BOARD_FAILING: Treatment(
        lazy_gettext("The board cannot be read"), "bad", (Remedy.TRY_AGAIN, Remedy.CHECKUP), None
    ),
    AlertKind.SECTION_UNREADABLE: Treatment(
        lazy_gettext("A section cannot be read"), "bad", (Remedy.SECTIONS, Remedy.CHECKUP)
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
    AlertKind.LOAN_OVERDUE: Treatment(lazy_gettext("Loan overdue"), "warn", (Remedy.SHEET,)),
    AlertKind.IMITATION: Treatment(lazy_gettext("Imitated post"), "warn"),
    AlertKind.POST_EDITED: Treatment(lazy_gettext("Post edited"), "warn", (Remedy.ROLLS,)),
    AlertKind.POST_DELETED: Treatment(lazy_gettext("Post deleted"), "warn", (Remedy.ROLLS,)),
    AlertKind.POST_REFUSED: Treatment(lazy_gettext("Post refused"), "warn", (Remedy.RUN,), _IGNORE),
    AlertKind.UNTRUSTED_TAGS: Treatment(
        lazy_gettext("Tags from another account"), "warn", (Remedy.ACCOUNTS, Remedy.RUN), _IGNORE
    ),
    AlertKind.WEBHOOK_FAILED: Treatment(
        lazy_gettext("Discord alert not sent"), "warn", (Remedy.WEBHOOK,)
    ),
}


@dataclass(frozen=True)
class Card:
    alert: Alert
    post_url: str | None
    # A held reply, to post by hand.
    bbcode: str | None
    # Who owes an overdue loan.
    character_id: int | None

    @property
    def treatment(self) -> Treatment:
        return TREATMENTS[self.alert.kind]

    @property
    def text(self) -> Text:
        return Text(self.alert.fr, self.alert.en)

    @property
    def version(self) -> str:
        return version_of(self.alert)


def cards(campaign: Campaign, shown: Sequence[Alert]) -> list[Card]:
    db = campaign.db
    debtors = {loan.id: loan.character_id for loan in loans.overdue(db, campaign.clock())}

    def card(alert: Alert) -> Card:
        topic_id, post_id, kind = alert.topic_id, alert.post_id, alert.kind
        reply = outbox.get(db, alert.subject_id) if kind is AlertKind.REPLY_HELD else None
        return Card(
            alert,
            campaign.board.post_url(topic_id, post_id) if topic_id and post_id else None,
            reply.bbcode_by_hand if reply else None,
            debtors.get(alert.subject_id) if kind is AlertKind.LOAN_OVERDUE else None,
        )

    return [card(alert) for alert in shown]


def version_of(alert: Alert) -> str:
    """Changes when the alert is raised anew, as when its post is edited."""
    return hashlib.sha256(repr((alert.raised_at, alert.tags)).encode()).hexdigest()[:16]
