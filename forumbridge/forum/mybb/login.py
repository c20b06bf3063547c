"""MyBB's login, and its pages that hold only a message."""

import re

from forumbridge.forum.http.forms import find_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.nodes import Node
from forumbridge.forum.mybb import links as ids
from forumbridge.forum.sections import digest
from forumbridge.forum.selfhosted.links import first_id, links
from forumbridge.forum.selfhosted.login import SelfHostedLogin

_POST_KEY = re.compile(r"""\bvar\s+my_post_key\s*=\s*["'](\w+)""")
_LEADS_ON = re.compile(r"""<meta\s+http-equiv=["']refresh""")
# A note kept with the login.
_MEMBERS_KEY = "members_key"


class MybbLogin(SelfHostedLogin):
    address = "member.php?action=login"
    button = "submit"
    remember = ("remember", "yes")
    account_cookie = "mybbuser"
    log_in_link = re.compile(r"member\.php\?action=login\b")
    log_out_link = re.compile(r"member\.php\?action=logout\b")
    first_post = re.compile(r"""\bid=["']post_[0-9]+["']""")

    def shown_name(self, header: Node, account_id: int) -> str | None:
        names = (link.text for found, link in links(header, ids.account_id) if found == account_id)
        return next(filter(None, names), None)

    def message(self, root: Node) -> Node | None:
        """Find the board's message: a table of two cells, under a trail that names no section."""
        trail = root.find(class_="navigation") or root
        leads_on = root.find("meta", **{"http-equiv": "refresh"})
        if leads_on or first_id(trail, ids.section_id):
            return None
        for table in root.find_all("table", "tborder"):
            cells = [cell for cell in table.find_all("td") if _table_of(cell) == table]
            if len(cells) == 2 and cells[0].has_class("thead") and cells[1].has_class("trow1"):
                return cells[1]
        return None

    def _is_a_members(self, page: Page) -> bool:
        """The cookie outlives a login. But the key of the page's forms is one account's alone.

        MyBB changes it every six hours, and the member's control panel then tells whose it is.
        """
        key = post_key(page)
        # The page that leads on from a form is alike for all.
        if key is None or _LEADS_ON.search(page.text.partition("</head>")[0]):
            return super()._is_a_members(page)
        if self._client.number_in_cookie(self.account_cookie) is None:
            return False
        if digest([key]) == self._client.note(_MEMBERS_KEY):
            return True
        panel = self._client.get("usercp.php")
        asks_to_log_in = self.log_in_link.search(panel.text) or find_form(panel.root, "password")
        is_open = "usercp.php?action=" in panel.text and not asks_to_log_in
        its_key = post_key(panel)
        if its_key is None or (not is_open and its_key != key):
            return super()._is_a_members(page)
        if is_open:
            self._client.keep_note(_MEMBERS_KEY, digest([its_key]))
        return is_open


def post_key(page: Page) -> str | None:
    key = _POST_KEY.search(page.text)
    return key[1] if key else None


def _table_of(cell: Node) -> Node | None:
    return next((each for each in cell.ancestors() if each.name == "table"), None)
