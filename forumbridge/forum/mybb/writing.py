"""Editing one of the bot's posts, and sending a private message."""

import re
from xml.sax.saxutils import unescape

from forumbridge.forum.abilities import MAY_NOT_EDIT, MAY_NOT_WRITE, EditForm
from forumbridge.forum.board import Form
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.errors import Gone
from forumbridge.forum.http.forms import control, field, fill, find_form, read_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import NOT_UNDERSTOOD, STALE_FORM, Session
from forumbridge.forum.markup.scan import Node, scan
from forumbridge.forum.mybb.answers import judge, refresh_target
from forumbridge.forum.mybb.login import post_key
from forumbridge.forum.selfhosted.login import FormLogin
from forumbridge.forum.selfhosted.writing import not_sent, with_the_boards_words


class MybbWriting:
    """The part of the board's class that is ``EditsPosts`` and ``SendsMessages``."""

    _session: Session
    _login: FormLogin

    def edit_form(self, post_id: int) -> EditForm | Delivery:
        found = self._form_at(f"editpost.php?pid={post_id}", "do_editpost", MAY_NOT_EDIT)
        return found if isinstance(found, Delivery) else EditForm(found[0], _source(found[1]))

    def send_edit(self, form: EditForm, bbcode: str) -> Delivery:
        filled = fill(form.form, {"message": bbcode, "postoptions[disablesmilies]": "1"})
        return self._session.submit(filled, lambda page: self._judge_edit(page, filled))

    def message_form(self, account_id: int) -> Form | Delivery:
        found = self._form_at(f"private.php?action=send&uid={account_id}", "do_send", MAY_NOT_WRITE)
        if isinstance(found, Delivery):
            return found
        name = (field(found[0], "to") or "").strip(", \r\n")
        return fill(found[0], {"to": name}) if name else MAY_NOT_WRITE

    def send_message(self, form: Form, subject: str, bbcode: str) -> Delivery:
        values = {"subject": subject, "message": bbcode, "options[disablesmilies]": "1"}
        filled = fill(form, {**values, "options[savecopy]": "1", "options[readreceipt]": None})
        return self._session.submit(filled, lambda page: self._judge_message(page, filled))

    def _form_at(
        self, address: str, action: str, refusal: Delivery
    ) -> tuple[Form, Node] | Delivery:
        try:
            page = self._session.get(address)
        except Gone:
            return refusal
        root = scan(page.text)
        node = next((x for x in root.find_all("form") if x.find("input", value=action)), None)
        if node is None:
            return with_the_boards_words(refusal, self._login.message(root))
        return read_form(node, page, self._session.client.site, "submit"), node

    def _judge_edit(self, page: Page, sent: Form) -> Delivery:
        delivery = judge(page, sent, self._login)
        if delivery.result is SendResult.REFUSED:
            return with_the_boards_words(MAY_NOT_EDIT, self._login.message(scan(page.text)))
        return delivery

    def _judge_message(self, page: Page, sent: Form) -> Delivery:
        root = scan(page.text)
        if onward := page.location or refresh_target(root):
            return Delivery(SendResult.STORED) if "private.php" in onward else NOT_UNDERSTOOD
        if find_form(root, "message"):
            return not_sent(root.find("div", "error"))
        if message := self._login.message(root):
            is_stale = post_key(page) not in (None, "", field(sent, "my_post_key"))
            return STALE_FORM if is_stale else with_the_boards_words(MAY_NOT_WRITE, message)
        return NOT_UNDERSTOOD


def _source(form: Node) -> str:
    """MyBB leaves numeric entities as they are in the form.

    A browser would turn them into signs, and so make live BBCode of a reply's escaped text.
    """
    box = control(form, "message")
    markup = "".join(part for part in box.children if isinstance(part, str)) if box else ""
    return unescape(re.sub(r"\A\r?\n", "", markup), {"&quot;": '"'})
