"""Starts the service, like ``forumbridge serve``, with the same options."""

from forumbridge.cli import launch_service

if __name__ == "__main__":
    launch_service()
