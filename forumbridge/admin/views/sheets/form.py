"""The form of a whole sheet. Each field is named after what it sets."""

import json
from functools import lru_cache
from typing import Any

from flask import abort
from flask_babel import gettext, lazy_gettext
from wtforms import HiddenField, StringField, TextAreaField

from forumbridge.admin.web.fields import lazily, number_field, reason_field, word_field
from forumbridge.admin.web.forms import VERBATIM, AdminForm
from forumbridge.admin.web.translation import language
from forumbridge.game.features.inventory import ITEMS, listed
from forumbridge.game.features.sheets import NO_OWNER, SheetEdit, split_aliases
from forumbridge.game.limits import stat_range
from forumbridge.game.vocabulary import KINDS, label_of
from forumbridge.rulebook.loading import DEFAULT_RULEBOOK
from rules.rulebook import Rulebook
from rules.sheet import Stat, stats_of
from storage.characters import Character, Detail

_DETAILS = [detail for detail in Detail if detail is not Detail.ARCHIVED]

Values = dict[str, Any]


def values_of(character: Character) -> Values:
    values = {detail.value: getattr(character, detail) for detail in _DETAILS}
    stats = {field_of(s): character.sheet[s] for s in stats_of(character.sheet.rulebook)}
    items = listed(character.sheet, language(), "\n")
    return values | stats | {"aliases": ", ".join(character.aliases), ITEMS: items}


def _label(detail: Detail) -> Any:
    return lazily(label_of(detail, DEFAULT_RULEBOOK))


def _with_plain_newlines(text: str | None) -> str | None:
    return text and text.replace("\r\n", "\n")


class BaseSheetForm(AdminForm):
    """``sheet_form`` adds the numbers of a game."""

    rulebook: Rulebook
    # The version and the values of the sheet when the form was drawn.
    opened_on = HiddenField()
    name = StringField(_label(Detail.NAME), render_kw={"autocomplete": "off"})
    aliases = StringField(
        _label(Detail.ALIASES),
        description=lazy_gettext("Other names that tags may use, with commas between them."),
    )
    kind = word_field(
        _label(Detail.KIND),
        KINDS,
        description=lazy_gettext("Players never see the sheet of an NPC."),
    )
    owner_id = number_field(
        lazy_gettext("Player's account number"),
        description=lazy_gettext("It is in the address of their profile: 12 for /u12."),
    )
    faction = StringField(_label(Detail.FACTION))
    grade = StringField(_label(Detail.GRADE))
    portrait_url = StringField(
        _label(Detail.PORTRAIT),
        description=lazy_gettext(
            "The address of a small picture that is already online. It starts with https://"
        ),
        render_kw=VERBATIM | {"inputmode": "url"},
    )
    note = TextAreaField(
        _label(Detail.NOTE),
        description=lazy_gettext("For your eyes only."),
        filters=[_with_plain_newlines],
        render_kw={"rows": 3},
    )
    items = TextAreaField(
        lazy_gettext("Inventory"),
        description=lazy_gettext("One item a line, such as “grenade x2”."),
        filters=[_with_plain_newlines],
        render_kw={"rows": 4},
    )
    reason = reason_field()

    def number(self, stat: Stat) -> Any:
        return self[field_of(stat)]

    def refuse(self, message: str, field: str | None = None) -> None:
        is_stat = field is not None and field in stats_of(self.rulebook)
        super().refuse(message, field_of(field) if field and is_stat else field)

    def open_on(self, character: Character) -> None:
        self.opened_on.data = json.dumps([character.version, values_of(character)])

    def as_opened(self) -> tuple[int, Values]:
        try:
            version, values = json.loads(self.opened_on.data or "")
            return int(version), dict(values)
        except (ValueError, TypeError, OverflowError, RecursionError):
            abort(400)

    def changes_from(self, before: Values) -> SheetEdit:
        """Return what the GM has changed.

        An empty number is 0, but an empty gauge follows the rules.
        """
        typed = self._changed_from(before)
        details: Values = {d.value: typed[d] or "" for d in _DETAILS if d in typed}
        if "aliases" in details:
            details["aliases"] = split_aliases(details["aliases"])
        if "owner_id" in details:
            details["owner_id"] = details["owner_id"] or NO_OWNER
        if "kind" in details:
            details["kind"] = details["kind"] or None
        stats = {
            stat: typed[name] or 0
            for stat in stats_of(self.rulebook)
            if (name := field_of(stat)) in typed
            and not (stat in self.rulebook.gauges and typed[name] is None)
        }
        return SheetEdit(**details, stats=stats, items=typed.get(ITEMS))

    def catch_up_with(self, character: Character) -> None:
        """Keep what the GM has changed, and take all else from the sheet as it now is."""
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
        names = [*(detail.value for detail in _DETAILS), *map(field_of, stats_of(self.rulebook))]
        # A form that lacks the field leaves the items alone.
        names += [ITEMS] if self.items.raw_data else []
        return {name: self[name].data for name in names if self[name].data != before.get(name)}


def field_of(stat: Stat) -> str:
    """A field is named by its key, unless that means something else to a form."""
    taken = ("once", "archive", "meta", "rulebook", "csrf_token", "form_errors", "wtforms")
    is_taken = stat in taken or stat.startswith(("validate_", "filter_", "stat_"))
    return f"stat_{stat}" if is_taken or hasattr(BaseSheetForm, stat) else str(stat)


@lru_cache(maxsize=8)
def sheet_form(rulebook: Rulebook) -> type[BaseSheetForm]:
    numbers = {
        field_of(stat): number_field(
            lazily(label_of(stat, rulebook)), signed=stat_range(stat, rulebook)[0] < 0
        )
        for stat in stats_of(rulebook)
    }
    return type("SheetForm", (BaseSheetForm,), {"rulebook": rulebook, **numbers})
