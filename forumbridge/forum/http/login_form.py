"""Fills a board's login form as the bot's owner would in a browser."""

from forumbridge.forum.board import BoardSettings, Form
from forumbridge.forum.http.forms import control, fill, read_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import Session
from forumbridge.forum.markup.scan import Node


def login_form(
    node: Node,
    page: Page,
    session: Session,
    settings: BoardSettings,
    button: str,
    remember: tuple[str, str],
) -> Form:
    """``remember`` is the field that asks for a lasting login, with its value."""
    box = control(node, "password")
    room = box.get("maxlength") if box else ""
    # A browser drops what does not fit the box, so that is the password which the board knows.
    password = settings.password[: int(room[:4])] if room.isdecimal() else settings.password
    typed = [("username", settings.username), ("password", password), remember]
    return fill(read_form(node, page, session.client.site, button), dict(typed))
