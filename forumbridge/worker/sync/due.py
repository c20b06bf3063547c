"""Whether there is anything to write."""

from datetime import timedelta

from forumbridge.forum.sections import digest
from forumbridge.worker.campaign import Campaign
from storage import rulebooks
from storage.board import alerts
from storage.board.alerts import AlertKind
from storage.board.outbox import Reply
from storage.database import transaction
from storage.sheets import ledger
from storage.sync import parts, private_notes, refusals
from storage.sync.parts import Part, PartState

# Turning the setting on must not set off an edit of every refusal that the board has ever had.
REFUSALS_TIDIED_FOR = timedelta(days=1)


def due_parts(campaign: Campaign) -> dict[Part, str]:
    """Each with its stamp. A part that has been turned off is forgotten, with its alert."""
    db, stamps, states = campaign.db, _stamps(campaign), parts.states(campaign.db)
    for part in states.keys() - stamps.keys():
        with transaction(db):
            parts.forget(db, part)
            alerts.clear(db, AlertKind.SYNC_FAILED, part)

    def is_due(state: PartState, stamp: str) -> bool:
        return state.stamp != stamp or (state.due_at is not None and state.due_at <= campaign.now())

    return {
        part: stamp
        for part, stamp in sorted(stamps.items())
        if stamp and is_due(states.get(part, PartState(part)), stamp)
    }


def mended_refusals(campaign: Campaign) -> list[Reply]:
    return refusals.mended(campaign.db, campaign.now() - REFUSALS_TIDIED_FOR)


def _stamps(campaign: Campaign) -> dict[Part, str]:
    """For each part that is on, a text that changes when what it shows may have. Or else empty.

    A stamp only spares work. What is written is decided by digests of the content itself.
    """
    db, config, sync = campaign.db, campaign.config, campaign.config.sync

    def books(*settings: object) -> str:

        campaign_now = (ledger.last_command_id(db), rulebooks.digest_in_force(db))
        return digest(map(repr, (*campaign_now, config.language, *settings)))

    stamps = {}
    if sync.private_word:
        stamps[Part.PRIVATE_NOTES] = " ".join(str(x.post_id) for x in private_notes.pending(db))
    if sync.sheets_topic:
        stamps[Part.SHEETS_TOPIC] = books(sync.sheets_topic, config.forum.max_reply_bytes)
    for part, fields in ((Part.PROFILE, sync.profile), (Part.RPG_SHEET, sync.rpg_sheet)):
        if fields:
            stamps[part] = books(fields, sync.profile_characters)
    if sync.tidy_refusals:
        stamps[Part.REFUSALS] = " ".join(reply.reference for reply in mended_refusals(campaign))
    return stamps
