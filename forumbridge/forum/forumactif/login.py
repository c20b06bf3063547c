"""Logs in, and tells whom a page was made for."""

import json
import re

from forumbridge.forum.board import Account, BoardSettings
from forumbridge.forum.errors import ShutOut, Unreadable
from forumbridge.forum.forumactif import notices
from forumbridge.forum.forumactif.themes import POST_FORMAT
from forumbridge.forum.http.client import CAPTCHA
from forumbridge.forum.http.forms import find_form
from forumbridge.forum.http.login_form import login_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import WRONG_PASSWORD, Session
from forumbridge.forum.markup.scan import scan, unescape
from forumbridge.forum.posts.pieces import before_first
from forumbridge.language import Text

_SCRIPT = re.compile(r"<script\b(.*?)(?:</script|\Z)", re.I | re.S)
_SETTING = re.compile(
    r"""_userdata\[["'](\w+)["']\]\s*=\s*(-?[0-9]{1,12}|"(?:[^"\\\n]|\\.){0,300}")"""
)
_REMEMBER = ("autologin", "on")
_NO_USERDATA = Text(
    "Elle ne dit pas qui est connecté (_userdata manque) : ce n'est pas une page de Forumactif, "
    "ou le forum est en maintenance.",
    "It does not say who is logged in (_userdata is missing): it is not a Forumactif page, or the "
    "board is under maintenance.",
)
_NO_FORM = Text("Le formulaire de connexion manque.", "The login form is missing.")
_EXPIRED = Text(
    "Le mot de passe du bot a expiré. Choisissez-en un nouveau sur le forum (« J'ai oublié mon mot "
    "de passe »), puis saisissez-le dans les réglages.",
    'The bot\'s password has expired. Choose a new one on the board ("I forgot my password"), '
    "then enter it in the settings.",
)
_LOCKED = Text(
    "Le forum a bloqué la connexion du bot après trop d'essais manqués. Vérifiez son mot de passe "
    "dans les réglages, attendez une heure, puis réessayez.",
    "The board has blocked the bot's login after too many failed tries. Check its password in the "
    "settings, wait an hour, then try again.",
)


def recognises(body: bytes) -> bool:
    text = Page(body).text
    return bool(_userdata(text)) or _shows_posts(text)


class ForumactifLogin:
    def __init__(self, settings: BoardSettings) -> None:
        self._settings = settings

    def identify(self, page: Page) -> Account | None:
        userdata = _userdata(page.text)
        if not userdata:
            notices.raise_for_host_page(page)
            raise page.unreadable(_NO_USERDATA)
        account_id = userdata.get("user_id", "")
        if userdata["session_logged_in"] != "1" or not account_id.isdecimal():
            return None
        return Account(int(account_id), _string(userdata.get("username", "")))

    def log_in(self, session: Session) -> None:
        page = session.open("login")
        if self._is_for_member(page):
            return
        if page.shows_captcha:
            raise ShutOut(CAPTCHA)
        node = find_form(scan(page.text), "password")
        if node is None:
            raise page.unreadable(_NO_FORM)
        answer = session.post(login_form(node, page, session, self._settings, "login", _REMEMBER))
        if self._is_for_member(answer):
            return
        if answer.shows_captcha:
            raise ShutOut(CAPTCHA)
        wording = notices.wording(scan(answer.text))
        if notices.EXPIRED_PASSWORD.search(wording):
            raise ShutOut(_EXPIRED)
        if self.identify(session.open("")) is None:
            # Only the board itself can say so: any other page raises here, and is tried again.
            self.identify(answer)
            raise ShutOut(_LOCKED if notices.LOGINS_EXHAUSTED.search(wording) else WRONG_PASSWORD)

    def _is_for_member(self, page: Page) -> bool:
        try:
            return self.identify(page) is not None
        except Unreadable:
            return False


def _userdata(text: str) -> dict[str, str]:
    """From the first script that sets it, if that comes before any post."""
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
