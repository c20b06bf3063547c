"""The GM's admin page."""

from forumbridge.admin.app import create_app

__all__ = ["create_app"]
