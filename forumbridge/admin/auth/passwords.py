"""Asking for the admin password, and for a new one."""

import logging
import math

from flask import request
from flask_babel import gettext, lazy_gettext, ngettext
from wtforms import PasswordField
from wtforms.validators import EqualTo, InputRequired, Length

from forumbridge.admin.auth import credentials
from forumbridge.admin.auth.guard import known_device
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import AdminForm, Refusal

log = logging.getLogger(__name__)

SHORTEST, LONGEST = 10, 200


class NewPasswordForm(AdminForm):
    password = PasswordField(
        lazy_gettext("New password"),
        [InputRequired(), Length(min=SHORTEST), Length(max=LONGEST)],
        description=lazy_gettext(
            "At least %(count)d characters. A few words make a good one.", count=SHORTEST
        ),
        render_kw={"autocomplete": "new-password"},
    )
    again = PasswordField(
        lazy_gettext("The same again"),
        [InputRequired(), EqualTo("password", lazy_gettext("The two passwords differ."))],
        render_kw={"autocomplete": "new-password"},
    )


def require_password(field: PasswordField) -> None:
    """Refuses a wrong password, and any password from someone who has tried too many."""
    service, address, device = context.service(), request.remote_addr or "", known_device()
    if wait := service.throttle.admit(address, device, context.now()):
        message = ngettext(
            "Too many tries. Try again in %(num)d minute.",
            "Too many tries. Try again in %(num)d minutes.",
            math.ceil(wait.total_seconds() / 60),
        )
        raise Refusal(message, field.name)
    if not credentials.is_password(service.home, field.data or ""):
        log.warning("Wrong admin password from %r.", address[:50])
        raise Refusal(gettext("Wrong password."), field.name)
    service.throttle.forgive(address, device)
