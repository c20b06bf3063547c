"""The configuration of a command that goes straight to the board."""

from forumbridge.config import Config, load_config
from forumbridge.errors import ConfigError
from forumbridge.forum.http.site import PLAIN_HTTP, Site
from forumbridge.home import Home


def load_board_config(home: Home) -> Config:
    """Stricter than ``load_config``, which ``serve`` needs to open the page that mends this."""
    config = load_config(home)
    if Site(config.forum.url).exposes_passwords and not config.forum.allow_plain_http:
        raise ConfigError(PLAIN_HTTP, "forum.url")
    return config
