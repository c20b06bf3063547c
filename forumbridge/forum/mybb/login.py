"""MyBB's login, and its pages that hold only a message."""

import re

from forumbridge.forum.markup.scan import Node
from forumbridge.forum.mybb import links as ids
from forumbridge.forum.selfhosted.links import first_id, links
from forumbridge.forum.selfhosted.login import FormLogin


class MybbLogin(FormLogin):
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
        """It comes with status 200: a table of two cells, under a trail that names no section."""
        trail = root.find(class_="navigation")
        if trail is None or first_id(trail, ids.section_id):
            return None
        for table in root.find_all("table", "tborder"):
            cells = [cell for cell in table.find_all("td") if _table_of(cell) is table]
            if len(cells) == 2 and cells[0].has_class("thead") and cells[1].has_class("trow1"):
                return cells[1]
        return None


def _table_of(cell: Node) -> Node | None:
    return next((each for each in cell.ancestors() if each.name == "table"), None)
