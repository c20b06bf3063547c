"""The practice forum: ``forumbridge demo``, in a process of its own."""

from flask import redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from werkzeug import Response

from forumbridge.admin.views.service.running import is_local, needs_computer
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import AdminForm, Done, attempt, finish
from forumbridge.admin.web.translation import language
from forumbridge.background import control, presence
from forumbridge.background.passes import Pass, new_pass_path
from forumbridge.home import Home


def show() -> ResponseReturnValue:
    if not is_local():
        return needs_computer()
    form = AdminForm()

    def start() -> Response:
        control.ensure_practice(context.service().home, language().value)
        return redirect(url_for(".practice"), 303)

    return attempt(form, start) or render_template(
        "service/practice.html", form=form, is_running=bool(presence.running_at(_practice()))
    )


def visit(site: str) -> ResponseReturnValue:
    address = presence.running_at(_practice()) if is_local() else None
    if not address:
        return redirect(url_for(".practice"), 303)
    return redirect(address + new_pass_path(_practice(), Pass(site)), 303)


def stop() -> ResponseReturnValue:
    if not is_local():
        return needs_computer()
    control.stop(_practice())
    return finish(Done(gettext("The practice forum has stopped."), url_for(".practice")))


def _practice() -> Home:
    return control.practice_home(context.service().home)
