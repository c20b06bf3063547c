"""Set-up: the settings that the bot cannot do without, one step at a time."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask_babel import gettext
from werkzeug import Response

from forumbridge.admin.views.rulebook.whole import offered_presets
from forumbridge.admin.views.settings import add_board_pages
from forumbridge.admin.web import context, settings
from forumbridge.admin.web.forms import Done, finish
from forumbridge.admin.web.settings import STEPS
from storage import characters

blueprint = Blueprint("setup", __name__, url_prefix="/setup")
add_board_pages(blueprint)

NAMES_SHOWN = 12


@blueprint.get("")
def index() -> Response:
    """Resume where the GM left off."""
    step = _open_steps()[-1]
    if step == "checkup" and not characters.choices(context.database()):
        step = "sheets"
    return redirect(url_for(f".{step}"), 303)


@blueprint.get("/sheets")
def sheets() -> str:
    names = [name for _id, name in characters.choices(context.database())]
    return render_template(
        "settings/sheets.html",
        names=names[:NAMES_SHOWN],
        count=len(names),
        presets=offered_presets(),
    )


@blueprint.post("/finish")
def conclude() -> Response:
    if context.config() is None:
        return index()
    settings.finish_setting_up()
    message = gettext("Set-up is finished. Post a tag in a watched section, and the bot answers.")
    return finish(Done(message, url_for("overview.index")))


@blueprint.before_request
def _keep_to_the_order() -> Response | None:
    step = (request.endpoint or "").removeprefix("setup.")
    return index() if step in STEPS and step not in _open_steps() else None


@blueprint.context_processor
def _steps() -> dict[str, object]:
    return {"steps": STEPS, "open_steps": _open_steps}


def _open_steps() -> list[str]:
    """Each step opens once the one before has what it needs."""
    forum, steps = settings.current().forum, list(STEPS)
    given = (forum.url, forum.sections, forum.gm_ids)
    return next((steps[: place + 1] for place, value in enumerate(given) if not value), steps)
