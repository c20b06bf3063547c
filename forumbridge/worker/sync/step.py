"""Runs the parts that are due. Whatever befalls one is its own alert, and stops no reply."""

import logging
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial

from forumbridge.alert_kinds import AlertKind
from forumbridge.forum.errors import BoardError, Busy, ShutOut, Unreachable
from forumbridge.forum.member_fields import Place
from forumbridge.forum.sections import digest
from forumbridge.phrases import phrase
from forumbridge.worker import flood
from forumbridge.worker.alerts import tell_gm
from forumbridge.worker.campaign import Campaign, OnlineCampaign
from forumbridge.worker.round import Round, back_off
from forumbridge.worker.sync import private_word, profiles, refusals, sheets_topic
from forumbridge.worker.sync.attempt import TURNED_AWAY, Attempt, Blocked, Later, Setback
from forumbridge.worker.sync.refusals import mended_refusals
from storage import alerts, ledger, loans, outbox, private_notes, rulebooks, sync
from storage.database import named_failures, transaction
from storage.errors import StorageError
from storage.outbox import ReplyState
from storage.sync import Part, PartState, sheet_posts_elsewhere

log = logging.getLogger(__name__)

LONGEST_STEP = timedelta(seconds=15)
FIRST_BACK_OFF_SECONDS = 5
SETBACKS_BEFORE_ALERT = 6
BLOCKED_FOR = timedelta(hours=1)
# A post or an edit starts the board's flood control, which would hold up a reply due this soon.
_REPLIES_DUE_WITHIN = timedelta(minutes=1)
# Far enough ahead for the schedule to see it once this round has ended.
_AT_ONCE = timedelta(seconds=2)

_WORK: dict[Part, Callable[[Attempt], None]] = {
    Part.PRIVATE_NOTES: private_word.send_notes,
    Part.SHEETS_TOPIC: sheets_topic.update,
    Part.PROFILE: partial(profiles.update, place=Place.PROFILE),
    Part.RPG_SHEET: partial(profiles.update, place=Place.RPG_SHEET),
    Part.REFUSALS: refusals.tidy,
}
_POSTING = (Part.PRIVATE_NOTES, Part.SHEETS_TOPIC, Part.REFUSALS)
_HEADINGS = {
    Part.PRIVATE_NOTES: phrase("Private message:"),
    Part.SHEETS_TOPIC: phrase("Sheets topic:"),
    Part.PROFILE: phrase("Profiles:"),
    Part.RPG_SHEET: phrase("Character sheets:"),
    Part.REFUSALS: phrase("Refusal to shorten:"),
}
_BUG = phrase("There was an internal error. Please report it, with the log.")


def keep_in_step(campaign: OnlineCampaign, round_: Round, due: dict[Part, str]) -> None:
    """Run the parts.

    Only ``Busy`` is raised, since a board that asks for a pause asks it of the whole bot.
    """
    ends_at, states = campaign.now() + LONGEST_STEP, sync.part_states(campaign.db)
    for part, stamp in due.items():
        if part in _POSTING and _replies_come_first(campaign):
            continue
        failures = states[part].failures if part in states else 0
        attempt = Attempt(campaign, round_, ends_at, failures)
        error = _try(part, attempt)
        with transaction(campaign.db):
            state = PartState(part, stamp, failures=0 if attempt.has_advanced else failures)
            sync.save_part(campaign.db, _after(campaign, state, error))
        if isinstance(error, Busy):
            raise error
        if isinstance(error, ShutOut):
            # If it was the login that failed, the next round finds out. More tries could lock it.
            return


def _try(part: Part, attempt: Attempt) -> Exception | None:
    try:
        with named_failures():
            _WORK[part](attempt)
    except (Later, Setback, BoardError) as error:
        return error
    except (StorageError, OSError):
        raise
    except Exception:
        log.exception("%s could not be kept in step.", part.name)
        return Blocked(_BUG)
    return None


def _after(campaign: OnlineCampaign, state: PartState, error: Exception | None) -> PartState:
    now = campaign.now()
    if error is None:
        alerts.clear(campaign.db, AlertKind.SYNC_FAILED, state.part)
        is_watched = state.part is Part.SHEETS_TOPIC
        due_at = now + sheets_topic.CHECKED_EVERY if is_watched else None
        return replace(state, due_at=due_at, failures=0, in_step_at=now)
    if isinstance(error, Later):
        return replace(state, due_at=error.until or now + _AT_ONCE)
    assert isinstance(error, Setback | BoardError)
    failures = state.failures + 1
    may_pass = isinstance(error, Setback | Busy | Unreachable) and not isinstance(error, Blocked)
    reason = TURNED_AWAY if isinstance(error, ShutOut) else error.text
    if failures >= SETBACKS_BEFORE_ALERT or not may_pass:
        tell_gm(campaign, AlertKind.SYNC_FAILED, _HEADINGS[state.part] + reason, state.part)
    wait = back_off(FIRST_BACK_OFF_SECONDS, failures) if may_pass else BLOCKED_FOR
    due_at = flood.free_at(campaign) if may_pass and state.part in _POSTING else None
    return replace(state, due_at=due_at or now + wait, failures=failures)


def _replies_come_first(campaign: OnlineCampaign) -> bool:
    soon = campaign.now() + _REPLIES_DUE_WITHIN
    return any(
        reply.state is ReplyState.PENDING and reply.due_at < soon
        for reply in outbox.undelivered(campaign.db)
    )


def due_parts(campaign: Campaign) -> dict[Part, str]:
    """Return the due parts with their stamps.

    A part that was turned off is forgotten, with its alert.
    """
    db, stamps, states = campaign.db, _stamps(campaign), sync.part_states(campaign.db)
    for part in states.keys() - stamps.keys():
        with transaction(db):
            sync.forget_part(db, part)
            alerts.clear(db, AlertKind.SYNC_FAILED, part)

    def is_due(state: PartState, stamp: str) -> bool:
        return state.stamp != stamp or (state.due_at is not None and state.due_at <= campaign.now())

    return {
        part: stamp
        for part, stamp in sorted(stamps.items())
        if stamp and is_due(states.get(part, PartState(part)), stamp)
    }


def _stamps(campaign: Campaign) -> dict[Part, str]:
    """Give each part that is on a text that changes whenever what it shows may have.

    A stamp only spares work. What is written is decided by digests of the content itself.
    """
    db, config, sync = campaign.db, campaign.config, campaign.config.sync

    def books(*settings: object) -> str:

        campaign_now = (ledger.last_command_id(db), rulebooks.digest_in_force(db))
        return digest(map(repr, (*campaign_now, config.language, *settings)))

    stamps = {}
    if sync.private_word or config.private_messages:
        stamps[Part.PRIVATE_NOTES] = " ".join(
            digest([x.key, x.text]) for x in private_notes.pending(db)
        )
    if sync.sheets_topic or sheet_posts_elsewhere(db, 0):
        stamps[Part.SHEETS_TOPIC] = books(
            sync.sheets_topic,
            config.forum.max_reply_bytes,
            config.forum.trusted_ids,
            config.replies.accent,
            len(loans.overdue(db, campaign.clock())),
        )
    for part, fields in ((Part.PROFILE, sync.profile), (Part.RPG_SHEET, sync.rpg_sheet)):
        if fields:
            stamps[part] = books(fields, sync.profile_characters)
    if sync.tidy_refusals:
        stamps[Part.REFUSALS] = " ".join(reply.reference for reply in mended_refusals(campaign))
    return stamps
