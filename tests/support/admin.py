"""The admin page for tests: a client that fills in forms as a browser would, and a real server.

::

    page = admin.get("/settings/pace")
    page = page.submit("Save", poll_seconds="20")      # the form that holds this button
    assert "saved" in page.text and page.errors == {}
"""

import threading
from copy import copy
from functools import cache, cached_property
from io import BytesIO
from urllib.parse import urlencode, urljoin

from bs4 import BeautifulSoup
from selectolax.lexbor import LexborHTMLParser
from waitress import create_server, wasyncore
from werkzeug.datastructures import MultiDict

from forumbridge.admin.app import app_with_pages, serving
from forumbridge.admin.web.context import Hosting
from forumbridge.admin.web.credentials import set_password
from forumbridge.admin.web.settings import draft_file
from forumbridge.file_system import write_private
from forumbridge.worker.schedule import Schedule

PASSWORD = "correct horse battery"


def _words(element):
    """Its text, with every run of spaces, no-break ones too, as one plain space."""
    return " ".join(element.get_text(" ").split())


class Page:
    def __init__(self, client, response):
        self.client, self.response = client, response
        self.status = response.status_code
        self.url = response.request.url
        self.path = response.request.path
        self.html = response.get_data().decode(errors="replace")
        response.close()

    @cached_property
    def soup(self):
        """As a browser mends it. lexbor does that many times faster than html5lib."""
        html = self.html if self.response.mimetype == "text/html" else ""
        return BeautifulSoup(LexborHTMLParser(html).html, "html.parser")

    @cached_property
    def text(self):
        return _words(self.soup.body)

    def texts(self, selector):
        return [_words(element) for element in self.soup.select(selector)]

    @property
    def errors(self):
        """The message beside each field that has one, by the field's id."""
        found = self.soup.select(".notes .error")
        return {error.parent["id"].removesuffix("-notes"): _words(error) for error in found}

    def value(self, name):
        return _values(self.soup).get(name)

    def link(self, label):
        return next(a["href"] for a in self.soup.select("a[href]") if _words(a) == label)

    def follow(self, label):
        return self.client.get(urljoin(self.url, self.link(label)))

    def submit(self, label, /, within="body", **typed):
        """Press the first button with this label. A list ticks boxes, and bytes are a file."""
        buttons = [b for b in self.soup.select(f"{within} button") if _words(b) == label]
        assert buttons, f"no button {label!r} in: {self.text}"
        button = buttons[0]
        form = button.find_parent("form") or self.soup.find(id=button["form"])
        data = _values(form)
        if button.get("name"):
            data[button["name"]] = button.get("value", "")
        for name, value in typed.items():
            assert self.soup.find(attrs={"name": name}), f"no field {name!r}"
            data.setlist(name, _as_sent(value))
        url = urljoin(self.url, button.get("formaction") or form.get("action", ""))
        if form.get("method") != "post":
            return self.client.get(f"{url.partition('?')[0]}?{urlencode([*data.items(True)])}")
        return self.client.post(url, data)


def _as_sent(value):
    if isinstance(value, bool):
        return ["y"] if value else []
    if isinstance(value, bytes):
        return [(BytesIO(value), "upload.csv")]
    return [str(each) for each in (value if isinstance(value, list) else [value])]


def _values(form):
    data = MultiDict()
    for field in form.select("[name]:is(input, textarea, select):not([disabled], [type=file])"):
        if field.name == "textarea":
            data.add(field["name"], field.get_text())
        elif field.name == "select":
            for option in field.select("[selected]") or field.select("option")[:1]:
                data.add(field["name"], option.get("value", option.get_text()))
        elif field.get("type") not in ("checkbox", "radio") or field.has_attr("checked"):
            data.add(field["name"], field.get("value", ""))
    return data


class AdminClient:
    """One browser, in English unless told otherwise. It follows redirects."""

    def __init__(self, app, language="en", **headers):
        self.app, self.http = app, app.test_client()
        self.headers = {"Accept-Language": language} | headers

    def get(self, url):
        return Page(self, self.http.get(url, headers=self.headers, follow_redirects=True))

    def post(self, url, data):
        response = self.http.post(url, data=data, headers=self.headers, follow_redirects=True)
        return Page(self, response)

    def log_in(self, password=PASSWORD):
        page = self.get("/login")
        return page.submit(page.texts("main button")[0], password=password)

    def logged_in(self):
        """The same, without going on to the home page."""
        form = _values(self.get("/login").soup.main)
        form["password"] = PASSWORD
        assert self.http.post("/login", data=form, headers=self.headers).status_code in (302, 303)
        return self


@cache
def _shared_app():
    """Its routes and templates are compiled once for each test worker."""
    app = app_with_pages()
    app.jinja_env.get_template("base.html")
    return app


def admin_app(poller, public_url=None, password=PASSWORD, own_routes=False):
    """The app of a poller's home. Its schedule, ``app.schedule``, runs only on ``tick()``."""
    if password:
        set_password(poller.home, password)
    schedule = Schedule(poller)
    app = app_with_pages() if own_routes else copy(_shared_app())
    app.config, app.extensions = copy(app.config), dict(app.extensions)
    serving(app, poller.home, schedule, public_url, Hosting.CONSOLE)
    app.schedule = schedule
    app.testing = True
    return app


def drop_the_request_gap(home):
    """Before set-up, so that it does not wait a second between two pages of the board."""
    write_private(draft_file(home), '{"forum.request_gap_seconds": 0}')


class AdminServer:
    """Serves an app with waitress on loopback, at ``url``."""

    def __init__(self, app):
        self.app = app

    def __enter__(self):
        self._sockets = {}
        self._server = create_server(self.app, self._sockets, host="127.0.0.1", port=0)
        self.url = f"http://127.0.0.1:{self._server.effective_port}"
        self._thread = threading.Thread(target=self._server.run, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._server.task_dispatcher.shutdown()
        self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._sockets))
        self._thread.join()
