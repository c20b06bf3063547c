"""Editing one of the bot's posts, and sending a private message."""

from forumbridge.forum.abilities import MAY_NOT_EDIT, MAY_NOT_WRITE, EditForm
from forumbridge.forum.board import Form
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.errors import Gone
from forumbridge.forum.http.forms import field, fill, find_form, read_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import MODERATED, NOT_UNDERSTOOD, Session
from forumbridge.forum.markup.scan import Node, scan
from forumbridge.forum.phpbb import links as ids
from forumbridge.forum.selfhosted.login import FormLogin
from forumbridge.forum.selfhosted.writing import not_sent, with_the_boards_words

PLAIN_TEXT: dict[str, str | None] = {"disable_smilies": "1", "disable_magic_url": "1"}


class PhpbbWriting:
    """The part of the board's class that is ``EditsPosts`` and ``SendsMessages``."""

    _session: Session
    _login: FormLogin

    def edit_form(self, post_id: int) -> EditForm | Delivery:
        address = f"posting.php?mode=edit&p={post_id}"
        form = self._form_at(address, "edit_post_message_checksum", MAY_NOT_EDIT)
        return EditForm(form, field(form, "message") or "") if isinstance(form, Form) else form

    def send_edit(self, form: EditForm, bbcode: str) -> Delivery:
        values = {"message": bbcode, "delete": None, "delete_permanent": None, **PLAIN_TEXT}
        filled = self._login.when_acceptable(fill(form.form, values))
        return self._session.submit(filled, self._judge_edit)

    def message_form(self, account_id: int) -> Form | Delivery:
        """The recipient is left out of the form if they take no messages, or do not exist."""
        address = f"ucp.php?i=pm&mode=compose&u={account_id}"
        form = self._form_at(address, f"address_list[u][{account_id}]", MAY_NOT_WRITE)
        return self._login.when_acceptable(form) if isinstance(form, Form) else form

    def send_message(self, form: Form, subject: str, bbcode: str) -> Delivery:
        filled = fill(form, {"subject": subject, "message": bbcode, **PLAIN_TEXT})
        return self._session.submit(filled, self._judge_message)

    def _form_at(self, address: str, with_field: str, refusal: Delivery) -> Form | Delivery:
        try:
            page = self._session.get(address)
        except Gone:
            return refusal
        root = scan(page.text)
        if node := find_form(root, with_field):
            return read_form(node, page, self._session.client.site, "post")
        return with_the_boards_words(refusal, self._login.message(root) or _error(root))

    def _judge_edit(self, page: Page) -> Delivery:
        if page.location is not None:
            return Delivery(SendResult.STORED) if ids.post_id(page.location) else NOT_UNDERSTOOD
        return self._judge_page(scan(page.text), MODERATED, MAY_NOT_EDIT)

    def _judge_message(self, page: Page) -> Delivery:
        return self._judge_page(scan(page.text), Delivery(SendResult.STORED), MAY_NOT_WRITE)

    def _judge_page(self, root: Node, if_it_leads_on: Delivery, refusal: Delivery) -> Delivery:
        if message := self._login.message(root):
            leads_on = root.find("meta", **{"http-equiv": "refresh"})
            return if_it_leads_on if leads_on else with_the_boards_words(refusal, message)
        return not_sent(_error(root))


def _error(root: Node) -> Node | None:
    form = find_form(root, "message")
    return form.find(class_="error") if form else None
