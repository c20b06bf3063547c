"""Putting the admin page together."""

from flask import Flask
from flask_wtf import CSRFProtect

from forumbridge.admin.views import (
    builder,
    fights,
    home,
    login,
    party,
    paste,
    public,
    rolls,
    rulebook,
    scenes,
    service,
    settings,
    setup,
    sheets,
    sync,
)
from forumbridge.admin.web import context, display, error_pages, guard, layout, translation
from forumbridge.admin.web.proxy import BehindProxy
from forumbridge.admin.web.throttle import Throttle
from forumbridge.home import Home
from forumbridge.worker.schedule import Schedule


def create_app(
    home: Home,
    schedule: Schedule,
    public_url: str | None = None,
    hosting: context.Hosting = context.Hosting.CONSOLE,
) -> Flask:
    """``public_url`` is the page's address behind exactly one reverse proxy."""
    return serving(app_with_pages(), home, schedule, public_url, hosting)


def app_with_pages() -> Flask:
    app = Flask(__name__)
    app.after_request(context.keep_the_gms_decision)
    app.teardown_appcontext(context.close)
    translation.install(app)
    # Checks run in this order, so that a stranger's upload is never read.
    guard.install(app)
    # A token lasts as long as its session: a phone keeps a form open for days. The cookie and
    # the token are enough, and some browsers send no referrer.
    app.config.update(WTF_CSRF_TIME_LIMIT=None, WTF_CSRF_SSL_STRICT=False)
    CSRFProtect(app)
    layout.install(app)
    error_pages.install(app)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    return app


def serving(
    app: Flask, home: Home, schedule: Schedule, public_url: str | None, hosting: context.Hosting
) -> Flask:
    """Point the pages at one home."""
    throttle = Throttle(home.secret_file("admin-tries"))
    context.install(
        app, context.Service(home, schedule, schedule.poller.clock(), throttle, hosting)
    )
    guard.configure_sessions(app, home, public_url)
    if public_url:
        proxied = BehindProxy(app.wsgi_app, public_url, hosting is context.Hosting.WSGI)
        app.wsgi_app = proxied  # type: ignore[method-assign]
    return app


BLUEPRINTS = (
    login.blueprint,
    home.healthz_blueprint,
    home.blueprint,
    paste.blueprint,
    setup.blueprint,
    settings.blueprint,
    service.blueprint,
    rulebook.blueprint,
    sync.blueprint,
    display.blueprint,
    party.blueprint,
    sheets.blueprint,
    rolls.blueprint,
    fights.blueprint,
    builder.blueprint,
    scenes.blueprint,
    public.blueprint,
)
