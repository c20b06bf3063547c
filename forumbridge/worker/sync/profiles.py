"""Writes each player character's figures into its player's profile, or character sheet."""

import re
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from datetime import timedelta

from forumbridge.forum.abilities import KeepsMemberFields
from forumbridge.forum.errors import Unreadable
from forumbridge.forum.member_fields import FieldPage, FieldType, MemberField, Place
from forumbridge.forum.sections import digest
from forumbridge.game.published import Figure, figure_names, figures_shown, profile_characters
from forumbridge.language import Text
from forumbridge.phrases import phrase, quoted
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.sync.attempt import NOT_OFFERED, Attempt, Blocked
from forumbridge.worker.sync.field_writes import FieldWriter
from storage import members
from storage.database import Database
from storage.members import OldValue, WrittenMember

RETRIED_AFTER = timedelta(hours=1)
# Until a trial succeeds, this many refusals are taken to mean that every member would get one.
MOST_FAILED_TRIALS = 3

_NO_RIGHT = phrase(
    "The bot's account needs the right to edit that field for other members: the settings say how "
    "to grant it."
)
_NO_FIELDS = phrase(
    "The bot sees no field for that member. Check the player's number on the sheet, and the bot's "
    "rights, which the settings describe."
)


@dataclass(frozen=True)
class _Member:
    account_id: int
    character: str
    # By the field's id.
    figures: dict[int, Figure]

    @property
    def digest(self) -> str:
        return digest([repr(sorted(self.figures.items()))])


def fields_chosen(campaign: Campaign, place: Place) -> Mapping[str, int]:
    sync = campaign.config.sync
    return sync.profile if place is Place.PROFILE else sync.rpg_sheet


def update(attempt: Attempt, place: Place) -> None:
    campaign, db, board = attempt.campaign, attempt.campaign.db, attempt.campaign.board
    if not isinstance(board, KeepsMemberFields):
        raise Blocked(NOT_OFFERED)
    writer, wanted = FieldWriter(attempt, board, place), _members(campaign, place)
    writer.check_earlier_writes()
    failed_trials = 0
    for member in _out_of_step(campaign, place, wanted):
        attempt.check_time()
        # From here on, the board may show the old values, the new ones, or some of each.
        members.forget_member(db, place, member.account_id)
        try:
            page = board.member_fields(place, member.account_id)
        except Unreadable as error:
            problem: Text | None = error.text
        else:
            problem = _write(db, writer, member, page)
        kept = (
            astuple(phrase("{character}:", character=member.character) + problem) if problem else ()
        )
        members.save_member(
            db, WrittenMember(place, member.account_id, member.digest, campaign.now(), kept)
        )
        waits = any(not x.may_be_replaced for x in members.old_values(db, place, member.account_id))
        failed_trials += bool(problem) and not (waits or writer.is_proven)
        if failed_trials >= MOST_FAILED_TRIALS:
            break
    written = members.written(db, place)
    for member in wanted:
        if (known := written.get(member.account_id)) and known.problem:
            raise Blocked(Text(*known.problem))
    if (
        unknown := fields_chosen(campaign, place).keys()
        - figure_names(campaign.game().rulebook).keys()
    ):
        raise Blocked(
            phrase(
                "This game's sheets have no “{unknown}”. The other fields are kept up to date. "
                "Choose the fields again in the settings.",
                unknown=", ".join(sorted(unknown)),
            )
        )


def _members(campaign: Campaign, place: Place) -> list[_Member]:
    game, chosen = campaign.game(), fields_chosen(campaign, place)
    # A change of rules may have removed a figure. The others go on.
    chosen = {key: chosen[key] for key in chosen.keys() & figure_names(game.rulebook).keys()}
    found = []
    for account_id, each in profile_characters(
        game, campaign.config.sync.profile_characters
    ).items():
        figures = figures_shown(each)
        found.append(
            _Member(
                account_id,
                each.name,
                {chosen[key]: figures[key] for key in chosen if key in figures},
            )
        )
    return found


def _out_of_step(campaign: Campaign, place: Place, wanted: list[_Member]) -> list[_Member]:
    """Return the members to write. Those that have failed come last, the longest untried first."""
    written, now = members.written(campaign.db, place), campaign.now()

    def is_due(member: _Member) -> bool:
        known = written.get(member.account_id)
        if known is None or known.digest != member.digest:
            return True
        return bool(known.problem) and now - known.at >= RETRIED_AFTER

    failed_at = {number: each.at.timestamp() for number, each in written.items() if each.problem}
    return sorted(filter(is_due, wanted), key=lambda member: failed_at.get(member.account_id, 0))


def _write(db: Database, writer: FieldWriter, member: _Member, page: FieldPage) -> Text | None:
    """Write a member's fields and return the first problem.

    One bad field does not hold back the others.
    """
    if not page.fields:
        return _NO_FIELDS
    problems: list[Text] = []
    changes: list[MemberField] = []
    for field_id, figure in member.figures.items():
        field = page.fields.get(field_id)
        wanted = field and field.holding(figure.value, figure.maximum, figure.text)
        if not (field and wanted):
            problems.append(_why_not(field_id, field, figure))
        elif not _may_replace(db, page, member, field, wanted):
            problems.append(_holds_other_text(field))
        elif not wanted.holds_the_same_as(field):
            changes.append(wanted)
    if changes and (refusal := writer.write(page, member.character, changes)):
        not_taken = phrase("The board did not keep the value.")
        problems.append(not_taken + (refusal.reason or _NO_RIGHT))
    return problems[0] if problems else None


_FIGURES = re.compile(r"[-0-9\s/.,]*")


def _may_replace(
    db: Database, page: FieldPage, member: _Member, field: MemberField, wanted: MemberField
) -> bool:
    """Keep what the field held before the bot came. Words there wait for the GM's consent."""
    kept = {x.field_id: x for x in members.old_values(db, page.place, member.account_id)}
    if field.id in kept and kept[field.id].may_be_replaced:
        return True
    is_free = bool(_FIGURES.fullmatch(field.content)) or wanted.holds_the_same_as(field)
    where = page.place, member.account_id, field.id
    members.keep_old_value(
        db, OldValue(*where, member.character, field.name, field.content, is_free)
    )
    return is_free


def _holds_other_text(field: MemberField) -> Text:
    return phrase(
        "The field “{name}” already holds {text}. The bot writes there only if you agree: see the "
        "settings.",
        name=field.name or field.id,
        text=quoted(field.content[:80]),
    )


def _why_not(field_id: int, field: MemberField | None, figure: Figure) -> Text:
    if field is None:
        return phrase(
            "Field {field_id} is not on their page. Show it on the board, or choose another in the "
            "settings.",
            field_id=str(field_id),
        )
    name = field.name or field_id
    if field.type is FieldType.READ_ONLY:
        return phrase("“{name}” is read-only.", name=name) + _NO_RIGHT
    return phrase(
        "“{text}” does not fit the field “{name}”. Change the field's type or size on the board, "
        "or choose another in the settings.",
        text=figure.text,
        name=name,
    )
