"""Logging in and out, and the member list."""

import re
from urllib.parse import urlencode

from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from forumbridge.phrases import phrase
from forumbridge.practice.pages import page, refuse
from forumbridge.practice.records import Account
from forumbridge.practice.visit import LOGIN_COOKIE, current_visit

routes = Blueprint("members", __name__)

LOGIN_SECONDS = 365 * 24 * 3600
MAX_FAILED_LOGINS = 10
# How long a real board refuses logins is not known.
LOCKOUT_SECONDS = 3600
LOCKED_OUT = phrase(
    "The maximum number of {max_failed_logins} login attempts has been exceeded.",
    max_failed_logins=MAX_FAILED_LOGINS,
)
WRONG_LOGIN = phrase(
    "You have specified an incorrect or inactive username, or an invalid password."
)
NO_MEMBER = phrase("Sorry, that user does not exist.")


def require_member() -> Account:
    """Sends a guest to the login form."""
    query = urlencode({"redirect": request.full_path.rstrip("?")})
    return current_visit().member or abort(redirect(f"/login?{query}"))


@routes.get("/login")
def login_form() -> Response:
    visit = current_visit()
    if "logout" in visit.fields and visit.fields.get("tid") == visit.tid:
        visit.board.log_out(visit.cookie)
        response = redirect("/")
        response.delete_cookie(LOGIN_COOKIE)
        return response
    return redirect(_way_back()) if visit.member else page("login.html", back=_way_back())


@routes.post("/login")
def log_in() -> Response:
    visit = current_visit()
    account = visit.board.account_named(visit.fields.get("username", "").strip())
    if "login" not in visit.fields or not account:
        refuse(WRONG_LOGIN)
    waited = visit.board.clock() - account.last_failed_at
    if account.failed_logins >= MAX_FAILED_LOGINS and waited < LOCKOUT_SECONDS:
        refuse(LOCKED_OUT)
    if account.password != visit.fields.get("password", ""):
        visit.board.count_failed_login(account.id)
        refuse(WRONG_LOGIN)
    return _enter_as(account, remembered="autologin" in visit.fields)


@routes.post("/practice/become")
def become() -> Response:
    """One click to play a part. An account with a password, such as the bot's, is not offered."""
    visit = current_visit()
    account = find_account(visit.number("u"))
    if account.password is not None:
        refuse(WRONG_LOGIN)
    return _enter_as(account, remembered=True)


@routes.get("/memberlist")
def member_list() -> Response:
    require_member()
    visit = current_visit()
    wanted = visit.fields.get("username", "").strip()
    found = [a for a in visit.board.accounts.values() if wanted.casefold() in a.name.casefold()]
    return page("memberlist.html", accounts=found, wanted=wanted)


def find_account(account_id: int) -> Account:
    return current_visit().board.accounts.get(account_id) or refuse(NO_MEMBER)


def _enter_as(account: Account, *, remembered: bool) -> Response:
    visit = current_visit()
    with visit.board.changing():
        visit.board.log_out(visit.cookie)
        cookie = visit.board.log_in(account.id)
    response = redirect(_way_back())
    max_age = LOGIN_SECONDS if remembered else None
    response.set_cookie(LOGIN_COOKIE, cookie, max_age, httponly=True, samesite="Lax")
    return response


def _way_back() -> str:
    """Where the visitor was, if that is on this board."""
    back = current_visit().fields.get("redirect", "")
    return back if re.fullmatch(r"/\w[\w/?&=#%.+-]*", back, re.ASCII) else "/"
