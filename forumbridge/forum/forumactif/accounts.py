"""Logs in, tells whom a page was made for, and reads a member's name from their profile."""

import json
import re

from forumbridge.forum.board import Account
from forumbridge.forum.errors import ShutOut
from forumbridge.forum.forumactif import notices
from forumbridge.forum.forumactif.links import member_id
from forumbridge.forum.forumactif.topics import POST_FORMAT
from forumbridge.forum.http.client import CAPTCHA
from forumbridge.forum.http.login import FormLogin
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import WRONG_PASSWORD, Session
from forumbridge.forum.markup.nodes import Node
from forumbridge.forum.markup.source import unescape
from forumbridge.forum.posts.pieces import before_first
from forumbridge.phrases import phrase

_SCRIPT = re.compile(r"<script\b(.*?)(?:</script|\Z)", re.I | re.S)
_SETTING = re.compile(
    r"""_userdata\[["'](\w+)["']\]\s*=\s*(-?[0-9]{1,12}|"(?:[^"\\\n]|\\.){0,300}")"""
)
_NO_USERDATA = phrase(
    "It does not say who is logged in (_userdata is missing): it is not a Forumactif page, or the "
    "board is under maintenance."
)
_EXPIRED = phrase(
    'The bot\'s password has expired. Choose a new one on the board ("I forgot my password"), '
    "then enter it in the settings."
)
_LOCKED = phrase(
    "The board has blocked the bot's login after too many failed tries. Check its password in the "
    "settings, wait an hour, then try again."
)


def recognises(body: bytes) -> bool:
    text = Page(body).text
    return bool(_userdata(text)) or _shows_posts(text)


class ForumactifLogin(FormLogin):
    address = "login"
    button = "login"
    remember = ("autologin", "on")

    def identify(self, page: Page) -> Account | None:
        userdata = _userdata(page.text)
        if not userdata:
            notices.raise_for_host_page(page)
            raise page.unreadable(_NO_USERDATA)
        account_id = userdata.get("user_id", "")
        if userdata["session_logged_in"] != "1" or not account_id.isdecimal():
            return None
        return Account(int(account_id), _string(userdata.get("username", "")))

    def _raise_if_refused(self, answer: Page, session: Session) -> None:
        if answer.shows_captcha:
            raise ShutOut(CAPTCHA)
        wording = notices.wording(answer.root)
        if notices.EXPIRED_PASSWORD.search(wording):
            raise ShutOut(_EXPIRED)
        if self.identify(session.open("")) is None:
            # Only the board itself can say so: any other page raises here, and is tried again.
            self.identify(answer)
            raise ShutOut(_LOCKED if notices.LOGINS_EXHAUSTED.search(wording) else WRONG_PASSWORD)


def _userdata(text: str) -> dict[str, str]:
    """Read ``_userdata`` from the first script that sets it, if that comes before any post."""
    for script in _SCRIPT.finditer(text):
        settings = dict(reversed(_SETTING.findall(script[1])))
        if "session_logged_in" in settings:
            return {} if _shows_posts(text[: script.start()]) else settings
    return {}


def _shows_posts(text: str) -> bool:
    return before_first(text, POST_FORMAT.marker) != text


def _string(literal: str) -> str:
    try:
        return unescape(str(json.loads(literal.replace("\\'", "'"))))
    except ValueError:
        return unescape(literal.strip('"'))


_NOT_A_PROFILE = phrase(
    "The member's name and number are not found on it. Check that the bot's account may see "
    "profiles."
)
_OWN_LINK = re.compile(
    r"/privmsg\?mode=post&u=([0-9]{1,12})$|/u([0-9]{1,12})(?:wall|stats|friends|contact)$"
)


def read_profile(page: Page, account_id: int | None = None) -> Account | None:
    """The name is in the title, "Viewing profile - Name", which few themes rewrite."""
    root = page.root
    name = title_of(root).partition(" - ")[2]
    shown_id = _id_in_links(root)
    if not (name and shown_id) and notices.MISSING.search(notices.wording(root)):
        return None
    account_id = account_id or member_id(page.address) or shown_id
    if not name or not account_id:
        raise page.unreadable(_NOT_A_PROFILE)
    return Account(account_id, name)


def title_of(root: Node) -> str:
    title = root.find("title")
    return title.text if title else ""


def addressee(page: Page) -> str:
    """Tell whom the form for a private message is filled in for."""
    boxes = (x for x in page.root.find_all("input") if x.get("name") == "username[]")
    if name := next((box.get("value") for box in boxes), ""):
        return name
    raise page.unreadable(_NOT_A_PROFILE)


def listed_member(page: Page, name: str) -> int | None:
    links = (a for a in page.root.find_all("a") if a.text.casefold() == name.casefold())
    return next(filter(None, (member_id(link.get("href")) for link in links)), None)


def _id_in_links(root: Node) -> int | None:
    """Return the member that the page's own links name, or None if they disagree."""
    links = filter(None, (_OWN_LINK.search(link.get("href")) for link in root.find_all("a")))
    ids = {int(link[1] or link[2]) for link in links}
    return ids.pop() if len(ids) == 1 else None
