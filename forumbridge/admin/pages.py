"""Every blueprint of the admin page, and the entries of its menu."""

from dataclasses import dataclass

from flask_babel import lazy_gettext

from forumbridge.admin.auth import login
from forumbridge.admin.views import (
    builder,
    fights,
    party,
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
from forumbridge.admin.views.home import healthz, overview, paste
from forumbridge.admin.views.shared import display

BLUEPRINTS = (
    login.blueprint,
    healthz.blueprint,
    overview.blueprint,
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


@dataclass(frozen=True)
class MenuEntry:
    label: str
    # It leads to the index of the first, and is marked as current on the pages of all.
    blueprints: tuple[str, ...]


MENU = (
    MenuEntry(lazy_gettext("Home"), ("overview", "paste", "scenes")),
    MenuEntry(lazy_gettext("Party"), ("party", "sheets")),
    MenuEntry(lazy_gettext("Rolls"), ("rolls", "fights")),
    MenuEntry(lazy_gettext("Tags"), ("builder",)),
    MenuEntry(lazy_gettext("Settings"), ("settings", "rulebook", "setup", "sync", "service")),
)
