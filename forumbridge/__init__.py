"""The game master's assistant for play-by-post forums."""

from forumbridge import compat

compat.install()
