"""The form of a check's outcomes. For a die with named faces, it counts faces for each one."""

import re
from collections.abc import Iterator

from flask import request
from flask_babel import gettext
from wtforms import Field
from wtforms.form import BaseForm
from wtforms.validators import DataRequired, InputRequired, NumberRange

from forumbridge.admin.views.rulebook.fields import (
    ConditionField,
    FormulaField,
    KeyField,
    LabelField,
    LineField,
    NumberField,
    names_of,
    written,
)
from forumbridge.admin.views.rulebook.forms import PartForm, path_of
from forumbridge.admin.views.rulebook.kinds import Fields
from forumbridge.admin.web.forms import VERBATIM, Refusal
from forumbridge.admin.web.translation import say
from forumbridge.game.vocabulary import OUTCOMES
from forumbridge.rulebook.editing import Path, Values
from forumbridge.rulebook.faces import die_of, face_counts, starts_at_the_top
from forumbridge.rulebook.schema import MAX_ROWS, OF_A_CHECK, OF_AN_OUTCOME
from rules.dice.expressions import MAX_SIDES
from rules.rulebook import HP, Rulebook

_FACES_AT_FIRST = 3
_FACE_NAME = re.compile(r"face([0-9]{1,6})-name")
_OUTCOME_KEY = re.compile(r"outcomes\[(\d+)\]\.(\w+).*")


def _face_fields(rulebook: Rulebook, is_a_die: bool) -> Fields:
    yield "name", LabelField(gettext("Its name"), render_kw={"autocomplete": "off"})
    if is_a_die:
        within = [InputRequired(), NumberRange(1, MAX_SIDES)]
        yield "count", NumberField(gettext("On how many faces"), within, default=1)
    else:
        yield "when", ConditionField(gettext("When"), rulebook, OF_AN_OUTCOME)
    yield "text", LabelField(gettext("Text of the reply"))
    hint = gettext("The address of a picture that is already online. It starts with https://")
    typing = VERBATIM | {"inputmode": "url"}
    yield "picture", LineField(gettext("Picture"), description=hint, render_kw=typing)
    results = {result.value: say(name) for result, name in OUTCOMES.items()}
    yield "result", KeyField(gettext("It counts as"), {"": gettext("Just a face")} | results)
    if rulebook.gauges:
        hint = gettext("What the target loses, such as 3 or 1d6.")
        yield (
            "damage",
            FormulaField(gettext("Damage"), rulebook, ("weapon", *OF_AN_OUTCOME), description=hint),
        )
    if rulebook.gauges.keys() - {HP}:
        names = {"": say(rulebook.hp.name)} if rulebook.hp else {}
        others = names_of(each for each in rulebook.gauges.values() if each.key != HP)
        yield "gauge", KeyField(gettext("Gauge that the damage takes"), names | others)


def _is_blank(face: BaseForm) -> bool:
    return not any(
        str(f.data or "").strip() for f in face if f.short_name not in ("count", "gauge")
    )


class DieForm(PartForm):
    """A face keeps its number while others come and go, and with it the row that it was."""

    def __init__(self, section: str, dotted: str | None, rulebook: Rulebook) -> None:
        super().__init__(section, dotted, rulebook)
        check = rulebook.checks[self.path[1]] if dotted else None
        self._counts = (face_counts(check) if check else None) or []
        self.is_a_die = check is None or bool(self._counts)
        self._from_the_top = check is not None and self.is_a_die and starts_at_the_top(check)
        self._rows: list[Values] = self.before.get("outcomes", [])
        numbers = list(range(len(self._rows) or _FACES_AT_FIRST))
        if self.is_submitted():
            numbers = [int(found[1]) for found in map(_FACE_NAME.fullmatch, request.form) if found]
        removed = request.form.get("remove_face", type=int)
        self.faces = {n: self._face(n) for n in numbers[:MAX_ROWS] if n != removed}
        self.added = max(len(self._rows) - 1, *numbers, -1) + 1
        self.has_room = len(self.faces) < MAX_ROWS
        if "add_face" in request.form and self.has_room:
            self.faces[self.added] = self._face(self.added)
        if (raised := request.form.get("raise_face", type=int)) in list(self.faces)[1:]:
            order = list(self.faces)
            at = order.index(raised or 0)
            order[at - 1 : at + 1] = order[at], order[at - 1]
            self.faces = {number: self.faces[number] for number in order}

    @classmethod
    def more_fields(cls, dotted: str | None, rulebook: Rulebook) -> Fields:
        check = rulebook.checks[path_of(dotted)[1]] if dotted else None
        if check and not face_counts(check):
            yield (
                "dice",
                FormulaField(gettext("Dice"), rulebook, OF_A_CHECK, validators=[DataRequired()]),
            )
            yield "threshold", FormulaField(gettext("Threshold"), rulebook, OF_A_CHECK, dice=False)

    def _face(self, number: int) -> BaseForm:
        face = BaseForm(_face_fields(self.rulebook, self.is_a_die), f"face{number}", self.meta)
        was = self._row(number)
        was_sent = f"face{number}-name" in request.form
        count = {"count": self._counts[number]} if was and self.is_a_die else {}
        face.process(request.form if was_sent else None, data=was | count)
        return face

    def _row(self, number: int) -> Values:
        return self._rows[number] if number < len(self._rows) else {}

    def usual_name(self, face: BaseForm) -> str:
        """Return what the reply calls an outcome that has no name of its own."""
        return next(
            (say(name) for result, name in OUTCOMES.items() if result == face["result"].data), ""
        )

    def _filled(self) -> dict[int, BaseForm]:
        return {number: face for number, face in self.faces.items() if not _is_blank(face)}

    def validate(self, extra_validators: object = None) -> bool:
        valid = [super().validate(), *(face.validate() for face in self._filled().values())]
        for face in self._filled().values():
            is_told = not self.is_a_die and (face["text"].data or face["picture"].data)
            if not (face["name"].data.strip() or face["result"].data or is_told):
                face["name"].errors = [gettext("Give this face a name.")]
                valid.append(False)
        return all(valid)

    def values(self) -> Iterator[tuple[Path, object]]:
        yield from super().values()
        faces = self._filled()
        if not self.is_a_die:
            yield ("outcomes",), self._rows_in_order(faces)
            return
        counts = [face["count"].data for face in faces.values()]
        if len(faces) < 2:
            raise Refusal(gettext("A die needs at least two named faces."))
        if sum(counts) > MAX_SIDES:
            widest = max(faces.values(), key=lambda face: face["count"].data)
            message = gettext("A die has %(most)d faces at most, in all.", most=MAX_SIDES)
            widest["count"].errors = [message]
            raise Refusal(gettext("Nothing was saved. See the message below."))
        dice, conditions = die_of(counts, self._from_the_top)
        if counts == self._counts and list(faces) == list(range(len(counts))):
            dice, conditions = self.before["dice"], [row.get("when") for row in self._rows]
        yield ("dice",), dice
        yield ("outcomes",), list(map(self._outcome, faces, conditions))

    def _rows_in_order(self, faces: dict[int, BaseForm]) -> list[Values]:
        """The outcome that has no condition takes all other cases, and so comes last."""
        rows = [self._outcome(number, None) for number in faces]
        others = [row for row in rows if "when" not in row]
        if len(others) != 1:
            raise Refusal(
                gettext(
                    "Leave “When” empty for one outcome, and only one: it takes all other cases."
                )
            )
        return [row for row in rows if "when" in row] + others

    def _outcome(self, number: int, when: str | None) -> Values:
        row = {"when": when} | {field.short_name: written(field) for field in self.faces[number]}
        if not row.get("damage") and "gauge" not in self._row(number):
            row["gauge"] = None
        return {key: value for key, value in row.items() if value is not None and key != "count"}

    def field_at(self, key: str) -> Field | None:
        if found := _OUTCOME_KEY.fullmatch(key):
            face = list(self._filled().values())[int(found[1]) - 1]
            return face[found[2]] if found[2] in face else face["name"]
        return super().field_at(key)
