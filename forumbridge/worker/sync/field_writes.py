"""Writing one member's fields so as to do no harm: each write is read back, with all the others."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from forumbridge.forum.abilities import KeepsMemberFields
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.member_fields import FieldPage, FieldType, MemberField, Place
from forumbridge.phrases import joined, phrase
from forumbridge.worker.sync.attempt import Attempt, Blocked, Setback, failure_of
from storage import members
from storage.database import transaction
from storage.members import FieldWrite, Verdict

_VALUES_IN_AN_ALERT = 5
_PAGE_EMPTY = phrase("The board did not show the fields again after the write.")


class Harm(Blocked):
    """Nothing more is written to that place until the GM has seen it."""

    def __init__(self, write: FieldWrite) -> None:
        harmed = [row for row in comparison(write) if row.is_harmed][:_VALUES_IN_AN_ALERT]
        values = (
            phrase("{name} (before: “{old}”)", name=row.name, old=row.before[:80]) for row in harmed
        )
        super().__init__(
            phrase(
                "When the bot wrote for {character}, other fields changed: {values}. It writes "
                "nothing more here. The old values are kept in the settings, for you to put back.",
                character=write.character,
                values=joined(", ", values),
            )
        )


@dataclass(frozen=True)
class Comparison:
    name: str
    before: str
    after: str
    is_aimed_at: bool
    is_harmed: bool


def comparison(write: FieldWrite) -> list[Comparison]:
    before, after = _fields(write.before), _fields(write.after)
    harmed = _harmed(before, after, write.aimed_ids)
    return [
        Comparison(
            field.name or f"#{number}",
            field.content,
            after[number].content if number in after else "",
            number in write.aimed_ids,
            number in harmed,
        )
        for number, field in before.items()
        if not field.is_automatic
    ]


class FieldWriter:
    def __init__(self, attempt: Attempt, board: KeepsMemberFields, place: Place) -> None:
        self._attempt, self._board, self._place = attempt, board, place
        self._db = attempt.campaign.db

    @property
    def is_proven(self) -> bool:
        """Tell whether a trial has shown that this board takes a write and changes no more."""
        return bool(members.writes(self._db, self._place, Verdict.ACCEPTED))

    def check_earlier_writes(self) -> None:
        """One may have done harm, or have been cut short before it was read back."""
        for write in members.writes(self._db, self._place, Verdict.HARMFUL):
            raise Harm(write)
        for write in members.writes(self._db, self._place, Verdict.UNCHECKED):
            page = self._board.member_fields(self._place, write.account_id)
            if page.fields:
                self._check(write, page)
            members.forget_writes(self._db, self._place, Verdict.UNCHECKED)

    def write(self, page: FieldPage, character: str, wanted: list[MemberField]) -> Delivery | None:
        """Write the fields, and return the board's answer to the first that it refused."""
        db, now, first = self._db, self._attempt.campaign.now(), _stored(page)
        write = FieldWrite(
            members.next_write_id(db),
            self._place,
            page.account_id,
            character,
            Verdict.UNCHECKED,
            now,
            (),
            first,
        )
        refusal = None
        for field in wanted:
            write = replace(write, aimed_ids=(field.id,), before=_stored(page))
            members.save_write(db, write)
            delivery = self._board.save_field(page, field)
            if delivery.busy:
                raise failure_of(delivery)
            page = self._board.member_fields(self._place, page.account_id)
            if not page.fields:
                raise Setback(_PAGE_EMPTY)
            self._check(write, page)
            if field.id not in page.fields or not page.fields[field.id].holds_the_same_as(field):
                refusal = delivery
                break
            self._attempt.has_advanced = True
        aimed_ids = tuple(field.id for field in wanted)
        self._keep_if_a_trial(
            replace(write, aimed_ids=aimed_ids, before=first, after=_stored(page)), refusal
        )
        if refusal and refusal.result in (SendResult.NOT_NOW, SendResult.UNKNOWN):
            raise failure_of(refusal)
        return refusal

    def _check(self, write: FieldWrite, page: FieldPage) -> None:
        if _harmed(_fields(write.before), page.fields, write.aimed_ids):
            write = replace(write, verdict=Verdict.HARMFUL, after=_stored(page))
            members.save_write(self._db, write)
            raise Harm(write)

    def _keep_if_a_trial(self, write: FieldWrite, refusal: Delivery | None) -> None:
        with transaction(self._db):
            members.forget_writes(self._db, self._place, Verdict.UNCHECKED)
            if not self.is_proven:
                members.forget_writes(self._db, self._place, Verdict.NOT_ACCEPTED)
                verdict = Verdict.NOT_ACCEPTED if refusal else Verdict.ACCEPTED
                members.save_write(self._db, replace(write, verdict=verdict))


def _harmed(
    before: Mapping[int, MemberField], after: Mapping[int, MemberField], aimed_ids: Iterable[int]
) -> set[int]:
    return {
        number
        for number in before.keys() - aimed_ids
        if not before[number].is_automatic
        and not (number in after and after[number].holds_the_same_as(before[number]))
    }


def _stored(page: FieldPage) -> tuple[dict[str, Any], ...]:
    return tuple(asdict(field) for field in page.fields.values())


def _fields(stored: Iterable[dict[str, Any]]) -> dict[int, MemberField]:
    return {
        row["id"]: replace(
            MemberField(**row), type=FieldType(row["type"]), inputs=tuple(map(tuple, row["inputs"]))
        )
        for row in stored
    }
