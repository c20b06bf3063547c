"""Reads a member's name and id from their profile."""

from collections import Counter
from urllib.parse import parse_qs, urlsplit

from forumbridge.forum.board import Account
from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.scan import Node
from forumbridge.forum.phpbb import links as ids
from forumbridge.forum.phpbb.topics import canonical
from forumbridge.forum.selfhosted.board import NO_ACCOUNT_NAME
from forumbridge.forum.selfhosted.links import id_reader, links, parameter

_concerned = id_reader(parameter("search", "author_id"), parameter("(?:ucp|memberlist)", "u"))


def read_profile(page: Page, root: Node, reader_id: int) -> Account:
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
