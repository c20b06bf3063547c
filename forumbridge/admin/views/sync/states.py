"""How each part of the board stands, for the settings to show."""

from dataclasses import dataclass

from forumbridge.admin.web import context
from forumbridge.language import Text
from storage.board import alerts
from storage.board.alerts import AlertKind
from storage.sync import parts
from storage.sync.parts import Part


@dataclass(frozen=True)
class Standing:
    problem: Text | None
    is_in_step: bool


def standing(part: Part) -> Standing:
    db = context.database()
    alert, state = alerts.get(db, AlertKind.SYNC_FAILED, part), parts.states(db).get(part)
    return Standing(Text(alert.fr, alert.en) if alert else None, bool(state and state.in_step_at))
