"""Mishaps between the bot and a board, as WSGI middleware.

Aim, then say what happens::

    faults.on("POST", "/post").hang_up_after()             # the next POST to /post
    faults.on("GET", r"/t\\d", times=3).status(503)         # the next three topic pages
    faults.on(times=None).hang_up_before()                 # everything, until faults.clear()

The pattern is a regular expression, matched from the start of the path and query (so the index
alone is ``/$``). A request runs every callback aimed at it, and suffers the oldest other fault
aimed at it: faults with one aim take turns. Any thread may call any method.
"""

import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from http import HTTPStatus
from io import BytesIO
from typing import NamedTuple

from werkzeug.test import run_wsgi_app

# Forumactif's own pages have no theme and no _userdata. The words are those that public scripts
# look for; the markup around them is ours, and so is the status, 200.
_BARE_PAGE = "<html><head><title>{0}</title></head><body><b>{0}</b><p>{1}</p></body></html>"
_TOO_OFTEN = "It appears that your computer has made too many requests on the same page recently."


class Request(NamedTuple):
    method: str
    # With its query, if any.
    path: str


@dataclass(frozen=True)
class Answer:
    status: str
    headers: dict
    # Bytes, or an iterator of bytes that are sent as they come.
    body: object


class HangUp(ConnectionAbortedError):
    """The server closes the connection without a word."""


class Exchange:
    """A request that was received whole, and that the board has not seen yet."""

    def __init__(self, app, environ):
        self._app, self._environ = app, environ
        length = int(environ.get("CONTENT_LENGTH") or 0)
        self._body = environ["wsgi.input"].read(length)
        if len(self._body) < length:
            raise HangUp
        query = environ.get("QUERY_STRING")
        path = environ["PATH_INFO"] + (f"?{query}" if query else "")
        self.request = Request(environ["REQUEST_METHOD"], path)

    def handle(self, **changes):
        environ = {**self._environ, "wsgi.input": BytesIO(self._body), **changes}
        body, status, headers = run_wsgi_app(self._app, environ, buffered=True)
        return Answer(status, dict(headers), b"".join(body))

    def login_page(self):
        return self.handle(REQUEST_METHOD="GET", PATH_INFO="/login", HTTP_COOKIE="")


@dataclass(eq=False)
class Fault:
    method: str | None
    pattern: str
    times: int | None
    # "before" and "after" are callbacks; "instead" turns an Exchange into an Answer.
    when: str
    act: Callable
    # How many requests it has struck.
    hits: int = 0

    @property
    def spent(self):
        return self.times is not None and self.hits >= self.times

    def aims_at(self, request):
        return self.method in (None, request.method) and re.match(self.pattern, request.path)


class Faults:
    def __init__(self, app):
        self._app = app
        self._lock = threading.Lock()
        self._faults = []
        self._held = []
        self._timers = []
        self.cleared = threading.Event()
        self.requests = []

    def on(self, method=None, path="", times=1):
        """Aims at the next ``times`` matching requests; None is any method, or every request."""
        return Aim(self, method, path, times)

    def add(self, fault):
        with self._lock:
            self._faults.append(fault)
        return fault

    def clear(self):
        """Disarms every fault, and ends the stalls and drips under way. Held posts stay held."""
        with self._lock:
            self._faults.clear()
            self.cleared.set()
            self.cleared = threading.Event()

    def hold(self, exchange, delay):
        with self._lock:
            self._held.append(exchange)
            if delay is not None:
                timer = threading.Timer(delay, self._store, [exchange])
                timer.daemon = True
                timer.start()
                self._timers = [*filter(threading.Thread.is_alive, self._timers), timer]

    def store_held(self):
        """Hands the board the requests that ``store_later`` holds; returns how many."""
        return sum(self._store(exchange) for exchange in list(self._held))

    def _store(self, exchange):
        with self._lock:
            if exchange not in self._held:
                return False
            self._held.remove(exchange)
        exchange.handle()
        return True

    def close(self):
        self.clear()
        for timer in self._timers:
            timer.cancel()

    def _strike(self, request):
        struck = {"before": [], "instead": [], "after": []}
        with self._lock:
            self.requests.append(request)
            for fault in self._faults:
                if fault.aims_at(request) and not (fault.when == "instead" and struck["instead"]):
                    fault.hits += 1
                    struck[fault.when].append(fault.act)
            self._faults = [fault for fault in self._faults if not fault.spent]
        return struck

    def __call__(self, environ, start_response):
        exchange = Exchange(self._app, environ)
        struck = self._strike(exchange.request)
        for callback in struck["before"]:
            callback()
        try:
            answer = (struck["instead"] or [Exchange.handle])[0](exchange)
        finally:
            for callback in struck["after"]:
                callback()
        start_response(answer.status, list(answer.headers.items()))
        # An iterator, since the server would add a Content-Length for a list.
        return iter([answer.body]) if isinstance(answer.body, bytes) else answer.body


@dataclass(frozen=True)
class Aim:
    """Each method arms one fault and returns it."""

    faults: Faults
    method: str | None
    pattern: str
    times: int | None

    def _arm(self, act, when="instead"):
        return self.faults.add(Fault(self.method, self.pattern, self.times, when, act))

    def before(self, callback):
        """Calls ``callback()`` just before the board sees the request."""
        return self._arm(callback, "before")

    def after(self, callback):
        """Calls ``callback()`` once the board has acted, before the client hears of it."""
        return self._arm(callback, "after")

    def status(self, code, retry_after=None):
        """An error page. The board never sees the request."""
        return self._arm(lambda exchange: _error(code, retry_after))

    def hang_up_before(self):
        return self._arm(lambda exchange: _hang_up())

    def hang_up_after(self):
        def act(exchange):
            exchange.handle()
            raise HangUp

        return self._arm(act)

    def store_later(self, delay=None, code=502):
        """An error now. The board gets the request after ``delay`` s, or at ``store_held()``.

        It judges the request then, so a reply whose ``lt`` has gone stale is not stored.
        """

        def act(exchange):
            self.faults.hold(exchange, delay)
            return _error(code)

        return self._arm(act)

    def stall(self, seconds=None, handled=False):
        """Silence for ``seconds`` or until cleared, then hang up. ``handled``: the board acts."""
        cleared = self.faults.cleared

        def act(exchange):
            if handled:
                exchange.handle()
            cleared.wait(seconds)
            raise HangUp

        return self._arm(act)

    def drip(self, pause=0.05, size=1):
        """The true answer, ``size`` bytes every ``pause`` seconds."""
        cleared = self.faults.cleared

        def drops(body):
            for start in range(0, len(body), size):
                yield body[start : start + size]
                cleared.wait(pause)

        def act(exchange):
            answer = exchange.handle()
            return replace(answer, body=drops(answer.body))

        return self._arm(act)

    def cut_off(self, keep=0.5, content_length="whole"):
        """Only the body's start: a share of it, or all that precedes the text ``keep``.

        Content-Length is that of the "whole" page, which gives the cut away; that of the "cut"
        page; or None, for no such header.
        """

        def act(exchange):
            answer = exchange.handle()
            if isinstance(keep, str):
                body = answer.body.partition(keep.encode())[0]
            else:
                body = answer.body[: int(len(answer.body) * keep)]
            length = {"whole": len(answer.body), "cut": len(body), None: None}[content_length]
            return _with_body(answer, body, length)

        return self._arm(act)

    def replace_body(self, body, content_type="text/html; charset=utf-8"):
        """This page (text or bytes), with status 200. The board never sees the request."""
        data = body.encode() if isinstance(body, str) else body
        answer = Answer("200 OK", {"Content-Type": content_type}, b"")
        return self._arm(lambda exchange: _with_body(answer, data, len(data)))

    def rewrite_body(self, rewrite):
        """The board's own page, passed as text through ``rewrite``."""
        return self._arm(lambda exchange: _rewritten(exchange.handle(), rewrite))

    def request_limit(self):
        """The host's bare page for a client that asks too often. The board never sees it."""
        return self.replace_body(_BARE_PAGE.format("Request limit exceeded", _TOO_OFTEN))

    def maintenance(self):
        return self.replace_body(_BARE_PAGE.format("Your website will be back online soon", ""))

    def general_error(self):
        return self.replace_body(_BARE_PAGE.format("General Error", ""))

    def notice(self, words):
        """The board's "Information" page, saying ``words``. The board never sees the request."""

        def say(html):
            return re.sub(r"(?<=<p>)[^<]*(?=<br />)", lambda _: words, html, count=1)

        def act(exchange):
            missing = exchange.handle(REQUEST_METHOD="GET", PATH_INFO="/no-such-page")
            return replace(_rewritten(missing, say), status="200 OK")

        return self._arm(act)

    def captcha(self):
        """A guest's login page with a captcha in its form. Aim it at ``/login``."""
        return self._login_page_with('<div id="funcaptcha"></div>')

    def password_expired(self):
        """Aim it at ``POST /login``."""
        return self._login_page_with("<p>Par sécurité, votre mot de passe a expiré.</p>")

    def _login_page_with(self, markup):
        def add(html):
            return html.replace('name="form_login">', f'name="form_login">{markup}')

        return self._arm(lambda exchange: _rewritten(exchange.login_page(), add))


def _hang_up():
    raise HangUp


def _error(code, retry_after=None):
    status = f"{code} Error"
    with suppress(ValueError):
        status = f"{code} {HTTPStatus(code).phrase}"
    headers = {"Content-Type": "text/html"}
    if retry_after is not None:
        headers["Retry-After"] = str(retry_after)
    body = f"<html><body><h1>{status}</h1></body></html>".encode()
    return _with_body(Answer(status, headers, b""), body, len(body))


def _with_body(answer, body, length):
    headers = {name: value for name, value in answer.headers.items() if name != "Content-Length"}
    if length is not None:
        headers["Content-Length"] = str(length)
    return Answer(answer.status, headers, body)


def _rewritten(answer, rewrite):
    charset = answer.headers["Content-Type"].partition("charset=")[2] or "utf-8"
    body = rewrite(answer.body.decode(charset)).encode(charset, "xmlcharrefreplace")
    return _with_body(answer, body, len(body))
