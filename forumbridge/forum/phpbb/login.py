"""phpBB's login, and its rule on forms that come back too soon."""

import re
import time

from forumbridge.forum.board import Form
from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.scan import Node
from forumbridge.forum.phpbb.links import GUEST, SIGNS
from forumbridge.forum.selfhosted.login import FormLogin

# A form is refused within the second that issued it, by the board's clock, which may not be ours.
LEAST_FORM_AGE_SECONDS = 1.0


class PhpbbLogin(FormLogin):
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
