"""The form of one thing of the rulebook, and the changes to the file that it asks for."""

import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from wtforms import BooleanField, Field, HiddenField

from forumbridge.admin.views.rulebook.describing import differences, entries
from forumbridge.admin.views.rulebook.fields import words_in, written
from forumbridge.admin.views.rulebook.kinds import GAME, KINDS, Fields, usual_values
from forumbridge.admin.web import context, guard
from forumbridge.admin.web.forms import Done, PreviewedForm, Refusal, attempt, submit
from forumbridge.admin.web.gm import gm_name
from forumbridge.admin.web.translation import say
from forumbridge.folding import tidy
from forumbridge.game.published import figure_names
from forumbridge.game.rulebook_changes import adopt_rulebook, bearer_of, new_key
from forumbridge.game.rulebook_previews import RulebookPreview, preview_rulebook
from forumbridge.phrases import phrase
from forumbridge.rulebook.editing import Changes, Path, Values, edited
from forumbridge.rulebook.faults import Fault
from forumbridge.rulebook.presets import digest_of
from rules.rulebook import HP, Rulebook
from storage import rulebooks

_ROW = re.compile(r"\[\d+\]")


class RulebookForm(PreviewedForm):
    # The rulebook that was in force when the page was opened.
    opened = HiddenField(default=lambda: rulebooks.digest(context.rulebook()))

    @property
    def is_stale(self) -> bool:
        return self.opened.data != rulebooks.digest(context.rulebook())

    @property
    def is_unfinished(self) -> bool:
        """It was sent only to be drawn again."""
        return any(
            name in request.form
            for name in ("add_face", "remove_face", "raise_face", "keep_typing")
        )

    def show_faults(self, faults: tuple[Fault, ...]) -> None:
        for fault in faults:
            self.refuse(say(fault.cause))


def opened_rulebook() -> Rulebook:
    """A form is read against what it showed, so that it does not undo what changed meanwhile."""
    digest = request.form.get("opened", "")
    return rulebooks.find(context.database(), digest) or context.rulebook()


def path_of(dotted: str) -> Path:
    return () if dotted == GAME else tuple(dotted.split("."))


def value_at(values: Any, path: Path) -> Any:
    for key in path:
        values = values.get(key) if isinstance(values, dict) else None
    return values


def require_unused(spellings: list[str], field: str, own_path: str = "") -> None:
    for spelling in spellings:
        if other := bearer_of(context.rulebook(), spelling, own_path):
            message = gettext(
                "“%(word)s” already stands for %(name)s. Choose another word.",
                word=spelling,
                name=say(other),
            )
            raise Refusal(message, field)


class PartForm(RulebookForm):
    """``dotted`` is the thing's place in the file, or None for a new one."""

    def __init__(self, section: str, dotted: str | None, rulebook: Rulebook) -> None:
        self.section, self.dotted, self.kind = section, dotted, KINDS[section]
        self.rulebook, self.path = rulebook, path_of(dotted or section)
        self.before: Values = {}
        if dotted:
            self.before = value_at(tomllib.loads(rulebook.text), path_of(dotted))
        start = self.before if dotted else usual_values(section, rulebook)
        names = (name for name, _ in self._unbound_fields)
        shown = {name: value_at(start, tuple(name.split("-"))) for name in names}
        super().__init__(data={name: value for name, value in shown.items() if value is not None})

    @classmethod
    def of(cls, section: str, dotted: str | None, rulebook: Rulebook) -> "PartForm":
        fields = dict(KINDS[section].fields(rulebook)) | dict(cls.more_fields(dotted, rulebook))
        if section == "gauges" and not dotted and not rulebook.hp:
            fields["is_hp"] = BooleanField(gettext("These are the hit points, which damage takes"))
        form: PartForm = type(cls.__name__, (cls,), fields)(section, dotted, rulebook)
        return form

    @classmethod
    def more_fields(cls, dotted: str | None, rulebook: Rulebook) -> Fields:
        yield from ()

    def visible(self) -> list[Field]:
        return [field for field in self if not isinstance(field, HiddenField)]

    def values(self) -> Iterator[tuple[Path, object]]:
        for field in self.visible():
            if field.name != "is_hp":
                yield tuple(field.name.split("-")), written(field)

    def new_text(self) -> str:
        current = context.rulebook()
        self.path = path = self._new_path(current) if self.dotted is None else path_of(self.dotted)
        typed = {key: new for key, new in self.values() if new != value_at(self.before, key)}
        if self.dotted != GAME:
            own = ".".join(path)
            require_unused([tidy(self["name"].data)], "name", own)
            require_unused(words_in(self["words"].data) if "words" in self else [], "words", own)
        changes: dict[Path, object] = {}
        if self.dotted and self.dotted not in entries(current):
            changes[path] = self.before
        changes |= {(*path, *key): value for key, value in typed.items()}
        if self.section == "difficulties":
            changes |= self._one_default(current, typed)
        return edited(current.text, changes)

    def _new_path(self, current: Rulebook) -> Path:
        if "is_hp" in self and self["is_hp"].data and not current.hp:
            return self.section, HP
        return self.section, new_key(context.game(), self.section, tidy(self["name"].data))

    def _one_default(self, current: Rulebook, typed: Changes) -> Changes:
        default = current.default_difficulty
        if default is None:
            return {(*self.path, "default"): True}
        if ("default",) not in typed:
            return {}
        if default != self.path[1]:
            return {(self.section, default, "default"): None} if typed["default",] else {}
        if not typed["default",]:
            message = gettext("One difficulty must have this. Tick it on another one instead.")
            raise Refusal(message, "default")
        return {}

    def field_at(self, key: str) -> Field | None:
        """Find the field of a key within this thing, such as ``words[2]`` or ``name.fr``."""
        name = _ROW.sub("", key).replace(".", "-")
        fields: dict[str, Field] = self._fields
        return fields.get(name) or fields.get(name.partition("-")[0])

    def show_faults(self, faults: tuple[Fault, ...]) -> None:
        """Show each fault beside the field that caused it."""
        own, things = "".join(f"{key}." for key in self.path), entries(context.rulebook())
        for fault in faults:
            message, other = say(fault.cause), things.get(".".join(fault.key.split(".")[:2]))
            field = (
                self.field_at(fault.key.removeprefix(own)) if fault.key.startswith(own) else None
            )
            if not field and other and fault.key.endswith(f".stats.{self.path[-1]}"):
                field = self._fields.get("max")
                message = gettext("%(name)s has more than that. Lower it first.", name=other.name)
            if field:
                field.errors = [*field.errors, message]
            else:
                self.refuse(message)


@dataclass
class Proposal:
    form: RulebookForm
    new_text: Callable[[], str]
    opens_on_preview: bool = False  # for a change that needs nothing typed
    # Loading a picture tells its host who is looking, so a stranger's are only links.
    shows_pictures: bool = False
    back: str = ""
    shown: RulebookPreview | None = None

    def respond(self, template: str, **values: object) -> ResponseReturnValue:
        """The button named ``confirm`` saves, and any other previews."""
        self.back = self.back or url_for("rulebook.index")
        if "confirm" in request.form:
            if response := submit(self.form, self._save):
                return response
        elif self.form.is_submitted() and not self.form.is_unfinished:
            attempt(self.form, self._look)
        elif self.opens_on_preview:
            try:
                self._look()
            except Refusal as refusal:
                self.form.refuse(str(refusal))
        new = self.shown.rulebook if self.shown else None
        if new and self.shows_pictures:
            guard.allow_pictures()
        return render_template(
            template,
            form=self.form,
            shown=self.shown,
            changes=differences(context.rulebook(), new) if new else None,
            shows_pictures=self.shows_pictures,
            back=self.back,
            **values,
        )

    def _look(self) -> None:
        old, found = context.rulebook(), preview_rulebook(context.game(), self.new_text())
        if found.rulebook is None:
            self.form.show_faults(found.faults)
            return
        self.shown = replace(found, warnings=(*found.warnings, *_lost_fields(found.rulebook)))
        who = [each.character.id for each in found.affected]
        self.form.previewed.data = digest_of(repr((old.text, found.rulebook.text, who)))

    def _save(self) -> Done:
        seen = self.form.previewed.data
        self._look()
        if self.shown is None or self.shown.rulebook is None:
            raise Refusal(gettext("Nothing was saved. See the message below."))
        if self.shown.is_in_force:
            return Done(gettext("The rules already say so: nothing has changed."), self.back)
        # The second test is for a change since this request began, before it held the lock.
        if (
            self.form.previewed.data != seen
            or context.game().rulebook.text != context.rulebook().text
        ):
            raise Refusal(
                gettext(
                    "Nothing was saved, because this is no longer what you saw. "
                    "Check the preview again, then save."
                )
            )
        adopt_rulebook(context.game(), gm_name(), self.shown.rulebook.text)
        return Done(gettext("Saved. The bot plays by these rules from now on."), self.back)


def _lost_fields(rulebook: Rulebook) -> Iterator[Fault]:
    """Warn of the figures that players' profiles show, and that this rulebook lacks."""
    config, kept = context.config(), figure_names(rulebook)
    shown = {*config.sync.profile, *config.sync.rpg_sheet} if config else ()
    for key, name in figure_names(context.rulebook()).items():
        if key in shown and key not in kept:
            text = phrase(
                "Players' profiles show “{x}”: that field will no longer be updated.", x=name
            )
            yield Fault(key, text)
