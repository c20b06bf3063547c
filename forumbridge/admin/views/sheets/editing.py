"""Creating a sheet, by hand or from a presentation, then editing and archiving it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from werkzeug import Response
from wtforms import StringField, TextAreaField
from wtforms.validators import InputRequired, Length

from forumbridge.admin.views.sheets.form import BaseSheetForm, field_of, sheet_form, values_of
from forumbridge.admin.views.sheets.viewing import sheet_or_404
from forumbridge.admin.web import context, gm
from forumbridge.admin.web.fields import number_field
from forumbridge.admin.web.forms import Done, Preview, PreviewedForm, Refusal, press, submit
from forumbridge.admin.web.settings import set_up_or
from forumbridge.admin.web.translation import say
from forumbridge.forum.markup.bbcode import read_source, words_with_frames
from forumbridge.game.errors import GameError, StaleSheet
from forumbridge.game.features import recruits, sheets
from forumbridge.game.features.presentations import blank_presentation, read_presentation
from forumbridge.game.features.recruits import Approved
from forumbridge.game.features.sheets import SheetEdit


@contextmanager
def _each_cause_beside_its_field(form: BaseSheetForm) -> Iterator[None]:
    try:
        yield
    except GameError as error:
        for cause in error.causes:
            form.refuse(say(cause.text), cause.field)
        raise Refusal(gettext("Nothing was saved. Check the fields that are marked.")) from error


def new() -> ResponseReturnValue:
    form = sheet_form(context.rulebook())(request.form or request.args or None)

    def create() -> Done:
        with _each_cause_beside_its_field(form):
            character = gm.run(sheets.create, form.changes_from({}))
        message = gettext("The sheet of %(name)s has been created.", name=character.name)
        return Done(message, set_up_or(url_for(".index", character_id=character.id)))

    back = set_up_or(url_for("party.index"))
    return submit(form, create) or render_template("sheets/new.html", form=form, back=back)


def edit(character_id: int) -> ResponseReturnValue:
    character = sheet_or_404(character_id)
    if request.method == "POST":
        form = sheet_form(context.rulebook())()
    else:
        form = sheet_form(context.rulebook())(data=values_of(character))
        form.open_on(character)

    def save() -> Done:
        version, before = form.as_opened()
        changes, reason = form.changes_from(before), form.reason.data or ""
        if archives := "archive" in request.form:
            # If nothing else was typed, a change by the bot meanwhile is no reason to refuse.
            version = version if changes != SheetEdit() else sheet_or_404(character_id).version
            changes = replace(changes, archived=True)
        with _each_cause_beside_its_field(form):
            try:
                gm.run(sheets.edit_sheet, character_id, version, changes, reason)
            except StaleSheet as stale:
                form.catch_up_with(sheet_or_404(character_id))
                message = gettext(
                    "Nothing was saved: this sheet has changed since you opened it. Below are its "
                    "present values with your changes. Check them, then save again."
                )
                raise Refusal(message) from stale
        saved, archived = (
            gettext("The sheet has been saved."),
            gettext("The sheet has been archived."),
        )
        return Done(archived if archives else saved, url_for(".index", character_id=character_id))

    return submit(form, save) or render_template("sheets/edit.html", character=character, form=form)


def archive(character_id: int) -> Response:
    here = url_for(".index", character_id=sheet_or_404(character_id).id)

    def change() -> Done:
        # It sets nothing else, so a change by the bot is no reason to refuse it.
        version = sheet_or_404(character_id).version
        edit = SheetEdit(archived=request.form.get("archived") == "yes")
        if gm.run(sheets.edit_sheet, character_id, version, edit).archived:
            return Done(gettext("The sheet has been archived."), here)
        return Done(gettext("The sheet is back in play."), here)

    return press(change, here)


_LONGEST = 100_000


class PresentationForm(PreviewedForm):
    text = TextAreaField(
        lazy_gettext("The presentation"),
        [InputRequired(), Length(max=_LONGEST)],
        description=lazy_gettext(
            "Its text or its BBCode. Attributes and skills are read from lines such as “Dex: 2”."
        ),
        render_kw={"rows": 8},
    )
    name = StringField(
        lazy_gettext("The character's name"), [InputRequired()], render_kw={"autocomplete": "off"}
    )
    owner_id = number_field(
        lazy_gettext("Player's account number"),
        description=lazy_gettext("It is in the address of their profile: 12 for /u12."),
    )


def from_presentation() -> ResponseReturnValue:
    form = PresentationForm()

    def words() -> str:
        # A table copied from a page has tabs between its cells, which would be taken for spaces.
        return words_with_frames((form.text.data or "").replace("\t", " | "))

    def by_hand() -> Done:
        read = read_presentation(words(), context.rulebook())
        values: dict[str, Any] = {field_of(each.key): each.value for each in read.found}
        values |= {"name": form.name.data, "owner_id": form.owner_id.data, "faction": read.faction}
        lines = " · ".join(map(recruits.shortened, read.doubtful[:10]))
        message = gettext("Fill in what was not read: %(lines)s", lines=lines)
        return Done(message, url_for(".new", **values))

    def approve() -> Approved:
        name, owner_id = form.name.data or "", form.owner_id.data or None
        picture = read_source(form.text.data or "").picture
        return gm.run(recruits.approve, name, words(), owner_id, picture=picture)

    def conclude(approved: Approved) -> Done:
        character = approved.character
        message = gettext("The sheet of %(name)s has been created.", name=character.name)
        return Done(message, url_for(".index", character_id=character.id))

    preview = Preview(form, approve, lambda approved: approved.unread)
    blank = blank_presentation(context.rulebook(), context.game().language)
    response = submit(form, by_hand) if "by_hand" in request.form else preview.submit(conclude)
    return response or render_template("sheets/presentation.html", preview=preview, blank=blank)
