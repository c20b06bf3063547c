"""Every blueprint of the admin page, and the entries of its menu."""

from dataclasses import dataclass

from flask_babel import lazy_gettext

from forumbridge.admin import healthz, login, overview, paste, settings, setup

BLUEPRINTS = (
    login.blueprint,
    healthz.blueprint,
    overview.blueprint,
    paste.blueprint,
    setup.blueprint,
    settings.blueprint,
)


@dataclass(frozen=True)
class MenuEntry:
    label: str
    # It leads to the index of the first, and is marked as current on the pages of all.
    blueprints: tuple[str, ...]


MENU = (
    MenuEntry(lazy_gettext("Home"), ("overview", "paste")),
    MenuEntry(lazy_gettext("Settings"), ("settings", "setup")),
)
