"""What MyBB's answer to a reply means. Nearly all come with status 200."""

from forumbridge.forum.board import Form
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.http.forms import field, find_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import MODERATED, NOT_UNDERSTOOD, STALE_FORM
from forumbridge.forum.markup.scan import Node, scan
from forumbridge.forum.mybb import links as ids
from forumbridge.forum.mybb.login import post_key
from forumbridge.forum.selfhosted.board import refusal
from forumbridge.forum.selfhosted.login import FormLogin, board_says


def judge(page: Page, sent: Form, login: FormLogin) -> Delivery:
    root = scan(page.text)
    onward = page.location or refresh_target(root)
    if post_id := ids.post_id(onward):
        # For a merged reply, this is the id of the post that it was added to.
        return Delivery(SendResult.STORED, post_id=post_id)
    if onward:
        # A queued post always gets a page of its own, even where others get a bare redirect.
        return MODERATED if ids.topic_id(onward) and not page.location else NOT_UNDERSTOOD
    if find_form(root, "message") and (error := root.find("div", "error")):
        return Delivery(SendResult.NOT_NOW, board_says(error))
    if message := login.message(root):
        key = post_key(page)
        return STALE_FORM if key and key != field(sent, "my_post_key") else refusal(message)
    return NOT_UNDERSTOOD


def refresh_target(root: Node) -> str:
    refresh = root.find("meta", **{"http-equiv": "refresh"})
    return refresh.get("content").partition("=")[2] if refresh else ""
