"""The pages that say why a request failed, and the way out."""

from flask import Flask, render_template, url_for
from flask_babel import gettext
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, InternalServerError

from forumbridge.admin.web.context import NotSetUp
from forumbridge.admin.web.guard import LARGEST_FILE_MB, is_logged_in, local_path, referring_page
from forumbridge.admin.web.translation import say
from forumbridge.errors import ConfigError, ForumbridgeError
from forumbridge.failures import EXPECTED, explain
from storage.database import named_failures
from storage.errors import DatabaseInUse, StorageError

Page = tuple[str, int]


def install(app: Flask) -> None:
    app.register_error_handler(HTTPException, _refused)
    app.register_error_handler(InternalServerError, _crashed)
    for expected in EXPECTED:
        app.register_error_handler(expected, _failed)


def _refused(error: HTTPException) -> Page:
    if isinstance(error, CSRFError):
        title = gettext("This form has expired")
        advice = gettext(
            "Nothing was changed. Open the page again and send it anew. Cookies must be allowed."
        )
    elif error.code == 404:
        title = gettext("Page not found")
        advice = gettext("There is nothing at this address. The link may be old or mistyped.")
    elif error.code == 413:
        title = gettext("Too large")
        advice = gettext(
            "Nothing was changed. A file or a text may be up to %(size)d MB.", size=LARGEST_FILE_MB
        )
    else:
        title = gettext("This request cannot be answered")
        advice = gettext("Nothing was changed. Open the page again and use its buttons.")
    return _page(title, advice, error.code or 400)


def _failed(error: ForumbridgeError | StorageError | OSError) -> Page:
    if not is_logged_in():
        # The cause may name files and settings.
        return _page(gettext("This page is unavailable"), gettext("Try again later."), 503)
    cause = say(explain(error))
    if isinstance(error, NotSetUp):
        return _page(gettext("Set-up is not finished"), cause, 409)
    if isinstance(error, DatabaseInUse):
        return _page(gettext("The campaign is busy"), cause, 503)
    if isinstance(error, ConfigError):
        return _page(gettext("The settings cannot be read"), cause, 503)
    if isinstance(error, ForumbridgeError):
        return _page(gettext("This request cannot be answered"), cause, 400)
    return _page(gettext("The campaign's files cannot be used"), cause, 503)


def _crashed(error: InternalServerError) -> Page:
    try:
        # A read outside any transaction meets a damaged file with SQLite's own error.
        with named_failures():
            raise error.original_exception or error
    except StorageError as named:
        return _failed(named)
    except Exception:
        advice = gettext(
            "This is a fault in Forumbridge. Nothing is half applied. "
            "Please report it with the log."
        )
        return _page(gettext("Something went wrong"), advice, 500)


def _page(title: str, advice: str, status: int) -> Page:
    back = local_path(referring_page(), url_for("overview.index"))
    can_be_mended = status >= 500 and is_logged_in()
    shown = {"title": title, "advice": advice, "back": back, "can_be_mended": can_be_mended}
    return render_template("error.html", **shown), status
