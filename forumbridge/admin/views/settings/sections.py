"""Ticking the sections to watch, in the board's own list."""

import re
from collections.abc import Iterable

from flask import render_template
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from werkzeug import Response
from wtforms import SelectMultipleField, StringField
from wtforms.validators import Length

from forumbridge.admin.web import context, settings
from forumbridge.admin.web.forms import Refusal, attempt, finish
from forumbridge.admin.web.settings import SettingsForm, live_board, saved
from forumbridge.admin.web.translation import say
from forumbridge.config import Config
from forumbridge.errors import ForumbridgeError
from forumbridge.forum.board import Section
from forumbridge.forum.sections import all_sections
from storage import board_names
from storage.board_names import SectionName


class SectionsForm(SettingsForm):
    keys = {"sections": "forum.sections"}  # noqa: RUF012

    # The list may have been read again since the page was shown.
    sections = SelectMultipleField(coerce=int, validate_choice=False)
    numbers = StringField(
        lazy_gettext("Other sections, by number"),
        [Length(max=500)],
        description=lazy_gettext("The number is in the section's address: 7 for /f7-cantina."),
    )


def show() -> ResponseReturnValue:
    form = SectionsForm(settings.current())
    return attempt(form, lambda: _save(form)) or _page(form)


def read_again() -> ResponseReturnValue:
    """Open each section to find its sub-forums. What was ticked stays ticked."""
    form = SectionsForm(settings.current())
    try:
        with live_board(form.config) as board:
            remember(all_sections(board))
    except ForumbridgeError as error:
        form.refuse(say(error.text))
    return _page(form)


def remember(sections: Iterable[Section]) -> None:
    """Each section must come after its parent."""
    rows: dict[int, SectionName] = {}
    for section in sections:
        parent = rows.get(section.parent_id or 0)
        depth = parent.depth + 1 if parent else 0
        rows.setdefault(section.id, SectionName(len(rows), section.id, section.name, depth))
    board_names.replace_sections(context.database(), rows.values())


def listed(config: Config) -> list[SectionName]:
    """Return the board's list, then any watched section that is not in it."""
    rows = board_names.sections(context.database())
    known = {row.id for row in rows}
    return rows + [
        SectionName(len(rows), number, gettext("Section %(number)d", number=number), 0)
        for number in config.forum.sections
        if number not in known
    ]


def _page(form: SectionsForm) -> str:
    return render_template("settings/sections.html", form=form, sections=listed(form.config))


def _save(form: SectionsForm) -> Response:
    typed = form.numbers.data or ""
    numbers = re.findall(r"[^\s,;]+", typed)
    if not all(re.fullmatch(r"[1-9][0-9]{0,8}", number) for number in numbers):
        raise Refusal(gettext("Enter numbers, such as 3, 7."), "numbers")
    chosen = [*(form.sections.data or ()), *map(int, numbers)]
    if not chosen:
        raise Refusal(gettext("Tick at least one section."), "sections")
    with settings.changing() as config:
        settings.save(form.changes_to(config, {"forum.sections": form.checked("sections", chosen)}))
    return finish(saved("accounts"))
