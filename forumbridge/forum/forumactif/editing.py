"""Editing one of the bot's posts, and sending a private message."""

import re
from collections.abc import Collection

from forumbridge.forum.abilities import MAY_NOT_EDIT, MAY_NOT_WRITE, EditForm
from forumbridge.forum.board import Form
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.forumactif import notices, posting
from forumbridge.forum.forumactif.links import read_post_link
from forumbridge.forum.http import session
from forumbridge.forum.http.forms import field, fill, find_form, read_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.site import Site
from forumbridge.forum.markup.scan import scan

_RECIPIENT = "username[]"
_SENT = re.compile(
    "message (?:privé )?a (?:bien )?été envoyé|message has been sent|mensaje ha sido enviado"
    "|mensagem foi enviada|nachricht wurde (?:ge|ver)sendet",
    re.I,
)
_NO_SUCH_MEMBER = re.compile("do not exist|n'existent pas", re.I)


def edit_form(page: Page, site: Site, post_id: int) -> EditForm | Delivery:
    for node in scan(page.text).find_all("form"):
        if node.find("input", value="editpost") is None:
            continue
        form = fill(read_form(node, page, site, "post"), {"delete": None})
        if field(form, "p") == str(post_id):
            return EditForm(form, field(form, "message") or "")
    return MAY_NOT_EDIT


def judge_edit(page: Page, site: Site, sent: Form, usual: Collection[str]) -> Delivery:
    """The answer is a reply's, but its link leads to an old post."""
    root = scan(page.text)
    links = [link.get("href") for link in root.find_all("a") if "viewtopic" in link.source]
    onward = filter(None, (read_post_link(each, site) for each in [page.location or "", *links]))
    if not find_form(root, "message") and any(str(x.post_id) == field(sent, "p") for x in onward):
        return Delivery(SendResult.STORED)
    delivery = posting.judge_answer(page, site, sent, lambda: usual)
    if delivery.result is SendResult.STORED:
        return session.NOT_UNDERSTOOD
    return MAY_NOT_EDIT if delivery in (session.LOCKED, session.NO_PERMISSION) else delivery


def message_form(page: Page, site: Site) -> Form | Delivery:
    node = find_form(scan(page.text), _RECIPIENT)
    form = read_form(node, page, site, "post") if node else None
    has_recipient = form and any(value for name, value in form.fields if name == _RECIPIENT)
    return form if form and has_recipient else MAY_NOT_WRITE


def judge_message(page: Page, site: Site, usual: Collection[str]) -> Delivery:
    if page.location is not None:
        is_login = (site.address(page.location) or "").startswith(f"{site.root}login")
        return session.LOGGED_OUT if is_login else session.NOT_UNDERSTOOD
    root = scan(page.text)
    wording = notices.wording(root, usual)
    if _SENT.search(wording):
        return Delivery(SendResult.STORED)
    if notices.FLOOD.search(wording):
        return session.FLOOD
    if any(x.search(wording) for x in (_NO_SUCH_MEMBER, notices.MISSING, notices.NO_PERMISSION)):
        return MAY_NOT_WRITE
    # An empty form may follow a message that went. Only one that still holds it proves otherwise.
    node = find_form(root, _RECIPIENT)
    kept = node and field(read_form(node, page, site, "post"), "message")
    return session.STALE_FORM if kept else session.NOT_UNDERSTOOD
