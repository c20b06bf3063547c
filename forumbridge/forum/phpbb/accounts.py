"""phpBB's login, and a member's name and id as their profile gives them."""

import re
import time
from collections import Counter
from urllib.parse import parse_qs, urlsplit

from forumbridge.forum.board import Account, Form
from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.nodes import Node
from forumbridge.forum.phpbb import links as ids
from forumbridge.forum.phpbb.links import GUEST, SIGNS
from forumbridge.forum.phpbb.topics import canonical
from forumbridge.forum.selfhosted.board import NO_ACCOUNT_NAME
from forumbridge.forum.selfhosted.links import id_reader, links, parameter
from forumbridge.forum.selfhosted.login import SelfHostedLogin

# A form is refused within the second that issued it, by the board's clock, which may not be ours.
LEAST_FORM_AGE_SECONDS = 1.0


class PhpbbLogin(SelfHostedLogin):
    address = "ucp.php?mode=login"
    button = "login"
    remember = ("autologin", "on")
    account_cookie = "_u"
    log_in_link = re.compile(r"ucp\.php\?mode=login\b")
    log_out_link = re.compile(r"ucp\.php\?mode=logout\b")
    first_post = re.compile(r"""\bid=["']p[0-9]+["']""")

    def shown_name(self, header: Node, account_id: int) -> str | None:
        name = username_in(header.find(id="username_logged_in"))
        return name.text if name else None

    def message(self, root: Node) -> Node | None:
        panel = root.find("div", id="message")
        return panel.find("p") if panel else None

    def when_acceptable(self, form: Form) -> Form:
        time.sleep(max(0.0, LEAST_FORM_AGE_SECONDS - self._client.idle_seconds))
        return form

    def _is_a_members(self, page: Page) -> bool:
        """phpBB sets the cookie anew whenever it opens a session, be it a guest's."""
        if not re.search(SIGNS, page.text):
            return super()._is_a_members(page)
        return self._client.number_in_cookie(self.account_cookie) not in (None, GUEST)


def username_in(node: Node | None) -> Node | None:
    names = node.find_all() if node else ()
    return next(
        (
            each
            for each in names
            if each.has_class("username") or each.has_class("username-coloured")
        ),
        None,
    )


_concerned = id_reader(parameter("search", "author_id"), parameter("(?:ucp|memberlist)", "u"))


def read_profile(page: Page, reader_id: int) -> Account:
    root = page.root
    account_id = ids.account_id(canonical(root)) or ids.account_id(page.address)
    if account_id is None:
        # Its links to write to the member and to list their posts. The header's are the reader's.
        others = Counter(found for found, _ in links(root, _concerned) if found != reader_id)
        account_id = max(others, key=others.__getitem__, default=None)
    name = _stock_name(root) or _name_to_befriend(root) or _linked_name(root, account_id)
    if not (name and account_id):
        raise page.unreadable(NO_ACCOUNT_NAME)
    return Account(account_id, name)


def _stock_name(root: Node) -> str:
    details = root.find(class_="profile-details")
    name = details.find("span") if details else None
    return name.text if name else ""


def _name_to_befriend(root: Node) -> str:
    targets = (link.get("href") for link in root.find_all("a") if "i=zebra" in link.get("href"))
    queries = (parse_qs(urlsplit(target).query) for target in targets if target.startswith("."))
    return next((query["add"][0] for query in queries if "add" in query), "")


def _linked_name(root: Node, account_id: int | None) -> str:
    own = (link for found, link in links(root, ids.account_id) if found == account_id)
    return next((link.text for link in own if "username" in link.get("class")), "")
