"""Fields that each stand for one value of the rulebook's file.

A field is given that value as its ``object_data``. ``written`` gives it back as it was unless the
GM changed it, so that a form rewrites nothing else.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from wtforms import BooleanField, Field, SelectChoice, SelectField, SelectMultipleField, StringField
from wtforms.validators import Optional, ValidationError

from forumbridge.admin.views.rulebook.formulas import condition_from_words, from_words, in_words
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import VERBATIM, WholeNumberField
from forumbridge.admin.web.translation import language, say
from forumbridge.folding import fold, tidy
from rules.rulebook import Rulebook, Thing


class LineField(StringField):
    def shown(self, value: Any) -> str:
        return str(value)

    def meant(self, typed: str) -> object:
        """It may raise ``ValueError``, with a message for the GM."""
        return typed

    def process_data(self, value: Any) -> None:
        self.data = self._at_first = "" if value is None else tidy(self.shown(value))

    def pre_validate(self, form: object) -> None:
        try:
            self.written()
        except ValueError as error:
            raise ValidationError(str(error)) from error

    def written(self) -> object:
        typed = tidy(self.data or "")
        if typed == self._at_first:
            return self.object_data
        return self.meant(typed) if typed else None


class LabelField(LineField):
    """A name or a text, which the file may have in two languages."""

    def shown(self, value: Any) -> str:
        if isinstance(value, dict):
            return str(value.get(language()) or next(iter(value.values())))
        return str(value)

    def meant(self, typed: str) -> object:
        # The other language's half is kept, unless the replies would go on using it.
        both = self.object_data
        if isinstance(both, dict) and len(both) > 1 and context.game().language == language():
            return both | {language().value: typed}
        return typed


class WordsField(LineField):
    def shown(self, value: Any) -> str:
        return ", ".join(value)

    def meant(self, typed: str) -> object:
        return words_in(typed) or None


def words_in(typed: str) -> list[str]:
    words = (tidy(word) for word in re.split("[,;]", typed))
    return list({fold(word): word for word in words if word}.values())


class FormulaField(LineField):
    def __init__(
        self,
        label: str,
        rulebook: Rulebook,
        extra: Collection[str] = (),
        dice: bool = True,
        **options: Any,
    ) -> None:
        super().__init__(label, render_kw=VERBATIM, **options)
        self._rulebook, self._extra, self._dice = rulebook, extra, dice

    def shown(self, value: Any) -> str:
        return in_words(str(value), self._rulebook)

    def meant(self, typed: str) -> object:
        return from_words(typed, self._rulebook, self._extra, self._dice)


class NumberField(WholeNumberField):
    def __init__(self, label: str, validators: Any = None, signed: bool = False, **options: Any):
        keyboard = {"inputmode": "text" if signed else "numeric", "autocomplete": "off"}
        super().__init__(label, validators or [Optional()], render_kw=keyboard, **options)


class TickField(BooleanField):
    """``ticked`` is what the file holds when it is."""

    def __init__(self, label: str, ticked: object = True, **options: Any) -> None:
        super().__init__(label, **options)
        self._ticked, self.type = ticked, "BooleanField"  # which is how the page draws it

    def process_data(self, value: Any) -> None:
        self.data = value is not None and value == self._ticked

    def written(self) -> object:
        if self.data == (self.object_data == self._ticked):
            return self.object_data
        return self._ticked if self.data else None


class KeyField(SelectField):
    """One of ``names``, by its key. The key "" leaves the value out of the file."""

    def __init__(self, label: str, names: Mapping[str, str], **options: Any) -> None:
        choices = [SelectChoice(key, name) for key, name in names.items()]
        super().__init__(label, choices=choices, coerce=lambda key: key or "", **options)

    def written(self) -> object:
        return self.data or None


class KeysField(SelectMultipleField):
    def __init__(self, label: str, names: Mapping[str, str], **options: Any) -> None:
        choices = [SelectChoice(key, name) for key, name in names.items()]
        super().__init__(label, choices=choices, **options)

    def written(self) -> object:
        """The file may hold one key several times."""
        old, ticked = self.object_data or [], self.data or []
        new = [key for key in old if key in ticked] + [key for key in ticked if key not in old]
        return self.object_data if new == old else new or None


def written(field: Field) -> object:
    """Return what the file is to hold for this field. None leaves it out."""
    return field.written() if hasattr(field, "written") else field.data


def names_of(things: Iterable[Thing]) -> dict[str, str]:
    return {thing.key: say(thing.name) for thing in things}


class ConditionField(LineField):
    def __init__(
        self, label: str, rulebook: Rulebook, extra: Collection[str], **options: Any
    ) -> None:
        super().__init__(label, render_kw=VERBATIM, **options)
        self._rulebook, self._extra = rulebook, extra

    def shown(self, value: Any) -> str:
        return in_words(str(value), self._rulebook)

    def meant(self, typed: str) -> object:
        return condition_from_words(typed, self._rulebook, self._extra)
