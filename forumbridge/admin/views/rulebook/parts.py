"""Adding, changing and removing one thing of the rulebook."""

import tomllib

from flask import abort, flash, redirect, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from wtforms import SelectChoice, SelectField, StringField
from wtforms.validators import DataRequired

from forumbridge.admin.views.rulebook.describing import Entry, chapters, entries
from forumbridge.admin.views.rulebook.die_form import DieForm
from forumbridge.admin.views.rulebook.fields import words_in
from forumbridge.admin.views.rulebook.forms import (
    PartForm,
    Proposal,
    RulebookForm,
    opened_rulebook,
    path_of,
    require_unused,
    value_at,
)
from forumbridge.admin.views.rulebook.kinds import GAME, KINDS
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import VERBATIM, Refusal
from forumbridge.admin.web.translation import say
from forumbridge.folding import fold
from forumbridge.rulebook.editing import edited
from forumbridge.rulebook.faults import Fault
from forumbridge.rulebook.loading import read_with_faults
from rules.rulebook import Check, Rulebook

_WITHOUT_WORDS = ("npcs", "bonus", "levels", GAME)
_USERS_NAMED = 10


def add(section: str) -> ResponseReturnValue:
    if section not in KINDS or not KINDS[section].one:
        abort(404)
    form = (DieForm if section == "checks" else PartForm).of(section, None, opened_rulebook())
    return _edit(form, KINDS[section].one)


def change(path: str) -> ResponseReturnValue:
    rulebook = opened_rulebook()
    entry = entries(rulebook).get(path)
    if entry is None or entry.section not in KINDS:
        return _gone()
    form = (DieForm if isinstance(entry.source, Check) else PartForm).of(
        entry.section, path, rulebook
    )
    return _edit(form, entry.name, entry)


def _edit(form: PartForm, title: str, entry: Entry | None = None) -> ResponseReturnValue:
    is_die = isinstance(form, DieForm)
    proposal = Proposal(form, form.new_text, shows_pictures=is_die)
    template = "rulebook/die.html" if is_die else "rulebook/part.html"
    return proposal.respond(template, title=title, entry=entry)


def _gone() -> ResponseReturnValue:
    flash(gettext("That is no longer in the rules."), "warn")
    return redirect(url_for(".index"), 303)


def remove(path: str) -> ResponseReturnValue:
    entry = entries(opened_rulebook()).get(path)
    if entry is None or "." not in path:
        return _gone()
    proposal = Proposal(RulebookForm(), lambda: _without(entry), opens_on_preview=True)
    return proposal.respond(
        "rulebook/form.html", title=gettext("Remove %(name)s", name=entry.name), removes=True
    )


def _without(entry: Entry) -> str:
    rulebook, (section, key) = context.rulebook(), path_of(entry.path)
    if section == "checks" and list(rulebook.checks) == [key]:
        raise Refusal(gettext("A game needs at least one roll. Add another one first."))
    is_default = section == "difficulties" and key == rulebook.default_difficulty
    if is_default and len(rulebook.difficulties) > 1:
        raise Refusal(
            gettext("It is used when a tag names no difficulty. Give that part to another first.")
        )
    text = edited(rulebook.text, {(section, key): None})
    if users := _users(rulebook, entry, read_with_faults(text)[1]):
        names = ", ".join(users[:_USERS_NAMED]) + "…" * (len(users) > _USERS_NAMED)
        raise Refusal(
            gettext(
                "It cannot be removed while these use it: %(names)s. Change them first.",
                names=names,
            )
        )
    return text


def _users(rulebook: Rulebook, entry: Entry, faults: list[Fault]) -> list[str]:
    """Name what would be at fault without it, or would silently roll something else."""
    listed = entries(rulebook)
    keys = [fault.key.split(".") for fault in faults]
    found = (listed.get(".".join(key[:2])) or listed.get(key[0]) for key in keys)
    names = [each.name if each else gettext("Initiative") for each in found]
    names += [say(s.name) for s in rulebook.skills.values() if f"checks.{s.check}" == entry.path]
    return list(dict.fromkeys(names))


class WordForm(RulebookForm):
    word = StringField(
        lazy_gettext("The word that you want to type"),
        [DataRequired()],
        description=lazy_gettext("For several, put commas between them."),
        render_kw=VERBATIM,
    )
    thing = SelectField(lazy_gettext("What it stands for"), validate_choice=False)

    def show_faults(self, faults: tuple[Fault, ...]) -> None:
        for fault in faults:
            self.refuse(say(fault.cause), "word")


def add_word() -> ResponseReturnValue:
    form, rulebook = WordForm(), context.rulebook()
    named = {p: e for p, e in entries(rulebook).items() if e.section not in _WITHOUT_WORDS}
    form.thing.choices = [SelectChoice("", gettext("Choose…"))] + [
        SelectChoice(entry.path, entry.name, optgroup=title)
        for title, sections in chapters()
        for entry in sorted(named.values(), key=lambda entry: fold(entry.name))
        if entry.section in sections
    ]

    def new_text() -> str:
        if form.thing.data not in named:
            raise Refusal(gettext("Choose one from the list."), "thing")
        path, typed = (*path_of(form.thing.data), "words"), words_in(form.word.data or "")
        require_unused(typed, "word", form.thing.data)
        old = value_at(tomllib.loads(rulebook.text), path) or []
        new = [word for word in typed if fold(word) not in map(fold, old)]
        return edited(rulebook.text, {path: old + new} if new else {})

    return Proposal(form, new_text).respond("rulebook/word.html", title=gettext("A word"))
