"""The form of a whole sheet. Each field is named after what it sets."""

import json
from typing import Any

from flask import abort
from flask_babel import gettext, lazy_gettext
from wtforms import HiddenField, StringField, TextAreaField

from forumbridge.admin.views.shared.fields import lazily, number_field, reason_field, word_field
from forumbridge.admin.web.forms import AdminForm
from forumbridge.game.commands.sheets.editing import NO_OWNER, SheetEdit, split_aliases
from forumbridge.game.text.vocabulary import FIELDS, KINDS
from rules.sheet import STATS, Tally
from storage.characters import Character, Detail

_DETAILS = [detail for detail in Detail if detail is not Detail.ARCHIVED]
_POINTS = (Tally.SKILL_POINTS, Tally.ATTRIBUTE_POINTS)

Values = dict[str, Any]


def values_of(character: Character) -> Values:
    values = {detail.value: getattr(character, detail) for detail in _DETAILS}
    stats = {name: character.sheet[stat] for name, stat in STATS.items()}
    return values | stats | {"aliases": ", ".join(character.aliases)}


class SheetForm(AdminForm):
    # The version and the values of the sheet when the form was drawn.
    opened_on = HiddenField()
    name = StringField(lazily(FIELDS[Detail.NAME]), render_kw={"autocomplete": "off"})
    aliases = StringField(
        lazily(FIELDS[Detail.ALIASES]),
        description=lazy_gettext("Other names that tags may use, with commas between them."),
    )
    kind = word_field(
        lazily(FIELDS[Detail.KIND]),
        KINDS,
        description=lazy_gettext("Players never see the sheet of an NPC."),
    )
    owner_id = number_field(
        lazy_gettext("Player's account number"),
        description=lazy_gettext("It is in the address of their profile: 12 for /u12."),
    )
    faction = StringField(lazily(FIELDS[Detail.FACTION]))
    grade = StringField(lazily(FIELDS[Detail.GRADE]))
    note = TextAreaField(
        lazily(FIELDS[Detail.NOTE]),
        description=lazy_gettext("For your eyes only."),
        filters=[lambda text: text and text.replace("\r\n", "\n")],
        render_kw={"rows": 3},
    )
    reason = reason_field()

    def open_on(self, character: Character) -> None:
        self.opened_on.data = json.dumps([character.version, values_of(character)])

    def as_opened(self) -> tuple[int, Values]:
        try:
            version, values = json.loads(self.opened_on.data or "")
            return int(version), dict(values)
        except (ValueError, TypeError, OverflowError, RecursionError):
            abort(400)

    def changes_from(self, before: Values) -> SheetEdit:
        """Only what the GM has changed. An empty number is 0, but empty HP follow the rules."""
        typed = self._changed_from(before)
        details: Values = {d.value: typed[d] or "" for d in _DETAILS if d in typed}
        if "aliases" in details:
            details["aliases"] = split_aliases(details["aliases"])
        if "owner_id" in details:
            details["owner_id"] = details["owner_id"] or NO_OWNER
        if "kind" in details:
            details["kind"] = details["kind"] or None
        stats = {stat: typed[name] or 0 for name, stat in STATS.items() if name in typed}
        if self[Tally.HP].data is None:
            stats.pop(Tally.HP, None)
        return SheetEdit(**details, stats=stats)

    def catch_up_with(self, character: Character) -> None:
        """Keeps what the GM has changed, and takes all else from the sheet as it now is."""
        before = self.as_opened()[1]
        typed = self._changed_from(before)
        for name, value in values_of(character).items():
            if name not in typed:
                self[name].data, self[name].raw_data = value, None
            elif value not in (before.get(name), typed[name]):
                message = gettext(
                    "The sheet now says %(value)s here. Save again to replace it.",
                    value="—" if value in (None, "") else value,
                )
                self.refuse(message, name)
        self.open_on(character)

    def _changed_from(self, before: Values) -> Values:
        names = [*(detail.value for detail in _DETAILS), *STATS]
        return {name: self[name].data for name in names if self[name].data != before.get(name)}


for _name, _stat in STATS.items():
    setattr(SheetForm, _name, number_field(lazily(FIELDS[_stat]), signed=_stat in _POINTS))
