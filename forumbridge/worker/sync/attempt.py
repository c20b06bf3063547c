"""One try at one part, and the ways in which it can end early."""

from dataclasses import dataclass
from datetime import datetime

from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.errors import Busy
from forumbridge.forum.http.session import FLOOD
from forumbridge.language import Text
from forumbridge.worker.campaign import OnlineCampaign
from forumbridge.worker.round import Round

NOT_OFFERED = Text(
    "Ce type de forum ne le permet pas. Retirez ce réglage.",
    "This kind of board does not offer it. Remove that setting.",
)
TURNED_AWAY = Text(
    "Le forum a refusé cette page au bot. Vérifiez les permissions de son compte.",
    "The board denied the bot that page. Check its account's permissions.",
)
_FLOOD_REMEDY = Text(
    "Raccourcissez ce délai dans l'administration du forum, ou faites du bot un modérateur : il "
    "en sera dispensé.",
    "Shorten that wait in the board's admin panel, or make the bot a moderator, which exempts it.",
)
_NO_ANSWER = Text(
    "Le forum n'a pas dit clairement s'il a enregistré le changement.",
    "The board did not say clearly whether it stored the change.",
)


class Later(Exception):
    """Nothing is wrong: something else comes first."""

    def __init__(self, until: datetime | None = None) -> None:
        self.until = until


class Setback(Exception):
    """It may pass by itself. The GM is told only if it lasts."""

    def __init__(self, text: Text) -> None:
        self.text = text


class Blocked(Setback):
    """Only the GM can mend it."""


@dataclass
class Attempt:
    campaign: OnlineCampaign
    round: Round
    # New tags wait while the bot writes, so the rest is left to the next round.
    ends_at: datetime
    # How many tries before this one have failed in a row.
    failures: int = 0
    # Something was written, so a setback is a new one.
    has_advanced: bool = False

    def check_time(self) -> None:
        if self.round.stopping.is_set() or self.campaign.now() >= self.ends_at:
            raise Later

    def require_stored(self, delivery: Delivery) -> None:
        if delivery.result is not SendResult.STORED:
            raise failure_of(delivery)
        self.has_advanced = True


def failure_of(delivery: Delivery) -> Exception:
    reason = delivery.reason or _NO_ANSWER
    if delivery.busy:
        return Busy(reason, delivery.retry_after)
    if delivery.turned_away:
        return Blocked(TURNED_AWAY)
    if delivery.result in (SendResult.REFUSED, SendResult.MODERATED):
        return Blocked(reason)
    if delivery.result is SendResult.UNKNOWN:
        return Setback(_NO_ANSWER)
    return Setback(reason + _FLOOD_REMEDY if delivery == FLOOD else reason)
