"""The steps of a topic's fights, and undoing one."""

from dataclasses import replace

from flask import Blueprint, abort, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from forumbridge.admin.views.sheets.viewing import UndoForm
from forumbridge.admin.web import context, gm
from forumbridge.admin.web.forms import Done, Preview
from forumbridge.admin.web.gm import tell_topic
from forumbridge.admin.web.translation import say
from forumbridge.config import LARGEST_ID
from forumbridge.game.features import fights, history
from forumbridge.game.results import Result
from storage import topics

blueprint = Blueprint("fights", __name__)

_FIGHT = f"/fights/<int(max={LARGEST_ID}):topic_id>"


@blueprint.get(_FIGHT)
def steps(topic_id: int) -> str:
    db = context.database()
    lines = fights.recent_lines(db, topic_id)
    return render_template(
        "fights/steps.html", topic_id=topic_id, topic=topics.get(db, topic_id), lines=lines
    )


@blueprint.route(f"{_FIGHT}/<int(max={LARGEST_ID}):command_id>", methods=["GET", "POST"])
def undo(topic_id: int, command_id: int) -> ResponseReturnValue:
    lines, form = fights.recent_lines(context.database(), topic_id), UndoForm()
    line = next((each for each in lines if each.command.id == command_id), None) or abort(404)
    back = url_for(".steps", topic_id=topic_id)
    if not topic_id:
        del form.tell

    def take_back() -> list[Result]:
        return gm.run(history.undo_fight_step, topic_id, line, form.reason.data or "")

    def conclude(results: list[Result]) -> Done:
        if "tell" in form and form.tell.data:
            tell_topic(replace(line.command.origin, topic_id=topic_id), results)
        what = say(history.fight_undo_title(line))
        return Done(gettext("%(what)s: done.", what=what), back)

    # So that a page opened before the line was undone cannot put it back.
    preview = Preview(form, take_back, gist=lambda _results: line.undone)
    return preview.at_once(conclude) or render_template(
        "fights/undo.html", title=say(history.fight_undo_title(line)), back=back, preview=preview
    )
