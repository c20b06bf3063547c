"""Reads an account's name and id from its profile page."""

import re

from forumbridge.forum.board import Account
from forumbridge.forum.forumactif import notices
from forumbridge.forum.forumactif.links import member_id
from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.scan import Node, scan
from forumbridge.language import Text

_NOT_A_PROFILE = Text(
    "On n'y trouve pas le nom et le numéro du membre. Vérifiez que le compte du bot a le droit de "
    "voir les profils.",
    "The member's name and number are not found on it. Check that the bot's account may see "
    "profiles.",
)
_OWN_LINK = re.compile(
    r"/privmsg\?mode=post&u=([0-9]{1,12})$|/u([0-9]{1,12})(?:wall|stats|friends|contact)$"
)


def read_profile(page: Page, account_id: int | None = None) -> Account | None:
    """The name is in the title, "Viewing profile - Name", which few themes rewrite."""
    root = scan(page.text)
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
    """Whom the form for a private message is filled in for."""
    boxes = (x for x in scan(page.text).find_all("input") if x.get("name") == "username[]")
    if name := next((box.get("value") for box in boxes), ""):
        return name
    raise page.unreadable(_NOT_A_PROFILE)


def listed_member(page: Page, name: str) -> int | None:
    links = (a for a in scan(page.text).find_all("a") if a.text.casefold() == name.casefold())
    return next(filter(None, (member_id(link.get("href")) for link in links)), None)


def _id_in_links(root: Node) -> int | None:
    """None if they disagree: a profile's fields and wall may link to other members."""
    links = filter(None, (_OWN_LINK.search(link.get("href")) for link in root.find_all("a")))
    ids = {int(link[1] or link[2]) for link in links}
    return ids.pop() if len(ids) == 1 else None
