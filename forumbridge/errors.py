"""The root of every error that a user can be told about."""

from forumbridge.language import Text


class ForumbridgeError(Exception):
    """Its text names the cause and the way out."""

    def __init__(self, text: Text) -> None:
        super().__init__(text.en)
        self.text = text


class ConfigError(ForumbridgeError):
    """The configuration is missing or wrong. ``key`` is the dotted key at fault, if any."""

    def __init__(self, text: Text, key: str | None = None) -> None:
        super().__init__(text)
        self.key = key
