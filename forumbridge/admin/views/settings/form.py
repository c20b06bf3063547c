"""A form whose fields are keys of the configuration."""

import hmac
from collections.abc import Mapping
from typing import Any, ClassVar

from flask import current_app
from flask_babel import gettext
from wtforms import HiddenField

from forumbridge.admin.views.settings import store
from forumbridge.admin.web.forms import AdminForm, Refusal
from forumbridge.admin.web.translation import say
from forumbridge.config import KEYS, Config


class SettingsForm(AdminForm):
    # The dotted key behind each field.
    keys: ClassVar[Mapping[str, str]] = {}

    version = HiddenField()

    def __init__(self, config: Config) -> None:
        shown = {name: store.value_of(config, key) for name, key in self.keys.items()}
        super().__init__(data=shown | {"version": self._version(config)})
        self.config = config
        self.is_stale = False

    def checked(self, name: str, value: object) -> Any:
        """The value as the configuration takes it, or a refusal beside that field."""
        kind = KEYS[self.keys[name]]
        clean = kind.read(value)
        if clean is None:
            raise Refusal(gettext("This must be %(expected)s.", expected=say(kind.expected)), name)
        return clean

    def changes_to(self, config: Config, values: Mapping[str, object]) -> dict[str, object]:
        """Those of these keys that differ. A stale form is refused, unless it changes nothing."""
        changes = {k: value for k, value in values.items() if value != store.value_of(config, k)}
        if changes:
            self.require_fresh(config)
        return changes

    def require_fresh(self, config: Config) -> None:
        self.is_stale = self.version.data != self._version(config)
        if self.is_stale:
            raise Refusal(
                gettext(
                    "These settings have changed since you opened this page. Nothing was saved."
                )
            )

    def replaced_values(self, config: Config) -> list[object]:
        return [store.value_of(config, key) for key in self.keys.values()]

    def _version(self, config: Config) -> str:
        # Keyed, since some of the values are secret.
        values = repr(self.replaced_values(config)).encode()
        return hmac.digest(current_app.config["SECRET_KEY"].encode(), values, "sha256").hex()[:16]
