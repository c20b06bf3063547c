"""The practice board as a web application."""

from flask import Flask, Response, request
from flask.typing import ResponseReturnValue
from werkzeug.routing import BaseConverter

from forumbridge.phrases import phrase
from forumbridge.practice import members, messages, posting, profiles, reading
from forumbridge.practice.board import PracticeBoard
from forumbridge.practice.pages import notice
from forumbridge.practice.visit import begin_visit, current_visit

MAX_REQUEST_BYTES = 8 * 1024 * 1024
NO_PAGE = phrase("This page does not exist.")


class _Slug(BaseConverter):
    """May be empty, as in ``/t12-``."""

    regex = "[^/]*"
    part_isolating = True


class _PracticeApp(Flask):
    def __init__(self, board: PracticeBoard, admin_url: str | None) -> None:
        super().__init__(__name__)
        self.board = board
        self.admin_url = admin_url

    def dispatch_request(self) -> ResponseReturnValue:
        # The body is read first, so that a slow client does not hold the lock.
        begin_visit(request, self.board, self.admin_url)
        with self.board.lock:
            return super().dispatch_request()


def create_app(board: PracticeBoard, admin_url: str | None = None) -> Flask:
    app = _PracticeApp(board, admin_url)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.url_map.converters["slug"] = _Slug
    for pages in (reading, members, posting, profiles, messages):
        app.register_blueprint(pages.routes)
    app.add_url_rule(
        "/custom.js",
        "script",
        lambda: Response(current_visit().board.settings.script, mimetype="text/javascript"),
    )
    app.register_error_handler(404, lambda _error: notice(NO_PAGE, 404))
    return app
