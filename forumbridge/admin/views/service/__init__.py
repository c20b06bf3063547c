"""Forumbridge itself, for a GM with no terminal. These pages open even if the campaign does not."""

from collections.abc import Mapping

from flask import Blueprint, request

from forumbridge.admin.auth import guard
from forumbridge.admin.views.service import arriving, practice, restoring, running
from forumbridge.admin.web import context, uploads

blueprint = Blueprint("service", __name__)

blueprint.add_url_rule("/arrive", "arrive", guard.public(arriving.arrive))
for rule, name, view, methods in (
    ("", "index", running.index, ["GET"]),
    ("/log", "log", running.show_log, ["GET"]),
    ("/stop", "stop", running.stop, ["GET", "POST"]),
    ("/password", "password", arriving.new_password, ["GET", "POST"]),
    ("/restore", "restore", restoring.show, ["GET", "POST"]),
    ("/practice", "practice", practice.show, ["GET", "POST"]),
    ("/practice/stop", "stop_practice", practice.stop, ["POST"]),
    ("/practice/<any(forum, admin):site>", "visit_practice", practice.visit, ["GET"]),
):
    blueprint.add_url_rule(f"/service{rule}", name, guard.open_at_computer(view), methods=methods)

blueprint.add_app_template_global(running.replies_awaiting_poll)
blueprint.add_app_template_global(lambda: context.service().hosting.name.lower(), "hosting")


@blueprint.url_value_preprocessor
def _make_room_for_a_backup(_endpoint: str | None, _values: Mapping[str, object] | None) -> None:
    """This hook is the one that runs before the app's checks read the request."""
    if request.endpoint == "service.restore" and guard.is_at_computer():
        uploads.allow_a_backup()
