"""Who may see a page, and what a browser may do with it. Every view needs a login by default."""

import hashlib
import os
import re
import secrets
from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar
from urllib.parse import quote, urlsplit

from flask import Flask, abort, current_app, g, redirect, request, session, url_for
from werkzeug import Response

from forumbridge.admin.web import credentials
from forumbridge.admin.web.context import now, service
from forumbridge.game.files.spreadsheet import MAX_FILE_BYTES
from forumbridge.home import Home

View = TypeVar("View", bound=Callable[..., object])

LOGIN_LASTS = timedelta(days=30)
AT_COMPUTER_LASTS = timedelta(minutes=30)

_HEADERS = {
    # The stylesheet draws its ticks and arrows with data: images.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "X-Robots-Tag": "noindex",
}
_LOCAL_PATH = re.compile(r"/(?![/\\])[!-\[\]-~]*")


def install(app: Flask) -> None:
    app.config["MAX_CONTENT_LENGTH"] = app.config["MAX_FORM_MEMORY_SIZE"] = LARGEST_REQUEST_BYTES
    app.before_request(_require_login)
    app.before_request(_refuse_large_files)
    app.after_request(_add_headers)


def configure_sessions(app: Flask, home: Home, public_url: str | None) -> None:
    outside = urlsplit(public_url or "")
    # Cookies ignore ports, so two homes on one host need two names.
    home_digest = hashlib.sha256(bytes(home.path.resolve())).hexdigest()[:8]
    app.config.update(
        SECRET_KEY=credentials.session_key(home),
        SESSION_COOKIE_NAME=f"forumbridge_{home_digest}",
        SESSION_COOKIE_PATH=quote(outside.path.rstrip("/"), safe="/%") or "/",
        SESSION_COOKIE_SECURE=outside.scheme == "https",
        SESSION_COOKIE_SAMESITE="Lax",
        # Or a slow answer would bring back an older session.
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=LOGIN_LASTS,
    )


def public(view: View) -> View:
    """Open this view to everyone. It goes under the route's decorator."""
    view.is_public = True  # type: ignore[attr-defined]
    return view


def open_at_computer(view: View) -> View:
    """Open this view to someone at the computer too, logged in or not."""
    view.is_open_at_computer = True  # type: ignore[attr-defined]
    return view


def is_at_computer() -> bool:
    """Tell whether this browser has lately come with a pass from ``forumbridge open``."""
    until: float = session.get("at_computer_until", 0)
    # A new password ends the pass too.
    is_current = session.get("pass_for") == credentials.password_stamp(service().home)
    return now().timestamp() < until and is_current


def note_at_computer() -> None:
    session["at_computer_until"] = (now() + AT_COMPUTER_LASTS).timestamp()
    session["pass_for"] = credentials.password_stamp(service().home)


def allow_pictures() -> None:
    """Let this one page load pictures from other sites."""
    g.allows_pictures = True


def is_logged_in() -> bool:
    return "login" in session and credentials.is_live_login(service().home, session["login"])


def log_in() -> None:
    device = known_device() or secrets.token_hex(8)
    kept = {key: session[key] for key in ("at_computer_until", "pass_for") if key in session}
    session.clear()
    session.permanent = True
    session.update(kept, login=credentials.new_login(service().home), device=device)


def log_out() -> None:
    credentials.end_login(service().home, session.pop("login"))
    session.pop("at_computer_until", None)


def known_device() -> str | None:
    """Return this browser's mark, which is set once it has logged in and kept after it logs out."""
    return session.get("device")


def local_path(wanted: str | None, otherwise: str) -> str:
    """Return ``wanted`` only if it is a page of this site, since any link can supply it."""
    if not wanted or not _LOCAL_PATH.fullmatch(wanted) or "/." in wanted or "%2e" in wanted.lower():
        return otherwise
    return wanted if wanted.startswith(url_for("overview.index")) else otherwise


def this_page() -> str:
    """Return the path and query of this request, to come back to."""
    query = quote(request.query_string, safe="%&=+")
    return quote(request.script_root + request.path) + (f"?{query}" if query else "")


def referring_page() -> str:
    """Return the path of the page that this request came from. It is not checked."""
    return (request.referrer or "").removeprefix(request.host_url.rstrip("/"))


def _is_static() -> bool:
    return (request.endpoint or "").rpartition(".")[2] == "static"


def _require_login() -> Response | None:
    if request.endpoint is None or _is_static():
        return None
    view = current_app.view_functions[request.endpoint]
    if hasattr(view, "is_public") or is_logged_in():
        return None
    if hasattr(view, "is_open_at_computer") and is_at_computer():
        return None
    is_worth_coming_back_to = request.method == "GET" and request.full_path != "/?"
    wanted = this_page() if is_worth_coming_back_to else None
    if request.method == "POST":
        wanted = local_path(referring_page(), "") or None
    return redirect(url_for("login.index", next=wanted), 303)


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if "allows_pictures" in g:
        response.content_security_policy.img_src = "'self' data: https:"
    if not _is_static():
        response.headers["Cache-Control"] = "no-store"
    return response


LARGEST_FILE_MB = MAX_FILE_BYTES // (1024 * 1024)
# Room for a file that comes back in base64, from its preview.
LARGEST_REQUEST_BYTES = MAX_FILE_BYTES * 3 // 2
LARGEST_BACKUP_BYTES = 500_000_000


def allow_a_backup() -> None:
    """Let this request be as large as a backup. Call it before anything reads the request."""
    request.max_content_length = LARGEST_BACKUP_BYTES


def _refuse_large_files() -> None:
    if request.max_content_length == LARGEST_BACKUP_BYTES:
        return
    for _name, upload in request.files.items(multi=True):
        if upload.stream.seek(0, os.SEEK_END) > MAX_FILE_BYTES:
            abort(413)
        upload.stream.seek(0)
