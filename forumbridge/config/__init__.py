"""The settings of ``config.toml``."""

from forumbridge.config.file import load_config, update_config
from forumbridge.config.keys import KEYS
from forumbridge.config.settings import Config, ForumConfig, parse_config

__all__ = ["KEYS", "Config", "ForumConfig", "load_config", "parse_config", "update_config"]
