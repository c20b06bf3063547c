"""The order of set-up, and where a saved page leads."""

from flask import request, url_for
from flask_babel import gettext, lazy_gettext

from forumbridge.admin.web.forms import Done

STEPS = {
    "board": lazy_gettext("Board"),
    "sections": lazy_gettext("Sections"),
    "accounts": lazy_gettext("Accounts"),
    "sheets": lazy_gettext("Sheets"),
    "checkup": lazy_gettext("Test"),
}


def saved(next_step: str | None = None) -> Done:
    if request.blueprint == "setup":
        return Done("", url_for(f"setup.{next_step}"))
    return Done(
        gettext("Saved. The bot uses these settings from now on."), url_for("settings.index")
    )
