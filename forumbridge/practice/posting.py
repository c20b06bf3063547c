"""``/post``: replying, quoting, opening a topic, editing and deleting.

As on Forumactif, success and refusal are both pages with status 200.
"""

from collections.abc import Callable
from dataclasses import dataclass

from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from forumbridge.language import Text
from forumbridge.phrases import phrase
from forumbridge.practice.addresses import section_address, topic_address
from forumbridge.practice.members import require_member
from forumbridge.practice.pages import link_to_post, notice, page, refuse
from forumbridge.practice.post_view import may_change, may_post_in, may_reply, rendered, review
from forumbridge.practice.reading import find_post, find_section, find_topic, trail
from forumbridge.practice.records import Account, Post, Topic
from forumbridge.practice.visit import current_visit

routes = Blueprint("posting", __name__)

MAX_TITLE_LENGTH = 120
BOXES = {
    "disable_html": phrase("Disable HTML"),
    "disable_bbcode": phrase("Disable BBCode"),
    "disable_smilies": phrase("Disable smilies"),
}
STORED = phrase("Your message has been entered successfully.")
QUEUED = phrase("Your message is awaiting approval by a moderator.")
DELETED = phrase("Your message has been deleted.")
LOCKED = phrase("This topic is locked: you cannot edit posts or make replies.")
MODERATORS_ONLY = phrase("Sorry, but only moderators can post in this forum.")
NOT_YOURS = phrase("Sorry, you can only change your own posts.")
TOO_LATE = phrase("The time to edit this post has run out.")
FLOOD = phrase("You cannot make another post so soon after your last.")
NO_MODE = phrase("No post mode was specified.")
EXPIRED = phrase("This form has expired. Please send it again.")
OVERTAKEN = phrase(
    "A new message has been posted while you were writing. You may want to review yours."
)
EMPTY = phrase("You must enter a message.")
TOO_LONG = phrase("The length of your message exceeds the allowed limit.")
BAD_TITLE = phrase(
    "The topic's title must have 1 to {max_title_length} characters.",
    max_title_length=MAX_TITLE_LENGTH,
)


@dataclass(frozen=True)
class Editor:
    """The full form, as it is first shown."""

    heading: Text
    section_id: int
    hidden: dict[str, str | int]
    message: str = ""
    asks_title: bool = False
    has_boxes: bool = True
    # Its latest posts are shown below the form.
    reviewed: Topic | None = None


@routes.route("/post", methods=["GET", "POST"])
def post() -> Response:
    member = require_member()
    act = _MODES.get(current_visit().fields.get("mode", "")) or refuse(NO_MODE)
    return act(member)


def _reply(member: Account) -> Response:
    return _answer(member, find_topic(current_visit().number("t"), 200), "")


def _quote(member: Account) -> Response:
    visit = current_visit()
    quoted = find_post(visit.number("p"), 200)
    author = visit.board.accounts[quoted.author_id]
    name = f'="{author.name}"' if visit.board.settings.quote_names_author else ""
    return _answer(member, find_topic(quoted.topic_id), f"[quote{name}]{quoted.source}[/quote]\n")


def _answer(member: Account, topic: Topic, opening: str) -> Response:
    visit = current_visit()
    if not may_reply(member, topic):
        refuse(LOCKED if topic.locked else MODERATORS_ONLY)
    editor = Editor(
        phrase("Post a reply"),
        topic.section_id,
        {"mode": "reply", "t": topic.id, "lt": topic.last_post_id},
        opening,
        reviewed=topic,
    )
    message = _submitted(editor)
    if visit.number("lt") < topic.last_post_id:
        return _form(editor, OVERTAKEN)
    control_flood(member)
    return _confirm(visit.board.add_post(topic.id, member.id, message, disabled=_ticked()))


def _new_topic(member: Account) -> Response:
    visit = current_visit()
    section = find_section(visit.number("f"), 200)
    if not may_post_in(member, section.id):
        refuse(MODERATORS_ONLY)
    editor = Editor(
        phrase("Post a new topic"),
        section.id,
        {"mode": "newtopic", "f": section.id},
        asks_title=True,
    )
    message, title = _submitted(editor), visit.fields.get("subject", "").strip()
    if not 0 < len(title) <= MAX_TITLE_LENGTH:
        return _form(editor, BAD_TITLE)
    control_flood(member)
    topic = visit.board.add_topic(section.id, member.id, title, message, disabled=_ticked())
    return _confirm(visit.board.posts[topic.last_post_id]) if topic.post_ids else notice(QUEUED)


def _edit(member: Account) -> Response:
    topic, edited = _own_post(member)
    editor = Editor(
        phrase("Edit the post"),
        topic.section_id,
        {"mode": "editpost", "p": edited.id},
        edited.source,
        has_boxes=False,
    )
    message, board = _submitted(editor), current_visit().board
    control_flood(member)
    with board.changing():
        board.edit_post(edited.id, message)
        member.last_posted_at = board.clock()
    return _confirm(edited)


def _delete(member: Account) -> Response:
    visit = current_visit()
    topic, doomed = _own_post(member)
    if "cancel" in visit.fields:
        return redirect(link_to_post(topic, doomed.id))
    if request.method == "GET" or "confirm" not in visit.fields or not visit.form_is_genuine():
        return page("delete.html", hidden={"mode": "delete", "p": doomed.id})
    visit.board.delete_post(doomed.id)
    section = find_section(topic.section_id)
    onward = topic_address(topic) if topic.post_ids else section_address(section)
    return notice(DELETED, onward=onward)


_MODES: dict[str, Callable[[Account], Response]] = {
    "reply": _reply,
    "quote": _quote,
    "newtopic": _new_topic,
    "editpost": _edit,
    "delete": _delete,
}


def _own_post(member: Account) -> tuple[Topic, Post]:
    found = find_post(current_visit().number("p"), 200)
    topic = find_topic(found.topic_id)
    if not may_change(member, topic, found):
        is_own = found.author_id == member.id
        refuse(LOCKED if topic.locked else TOO_LATE if is_own else NOT_YOURS)
    return topic, found


def _typed(editor: Editor) -> str:
    return current_visit().fields.get("message", editor.message).replace("\r\n", "\n")


def _ticked() -> list[str]:
    return [box for box in BOXES if box in current_visit().fields]


def _submitted(editor: Editor) -> str:
    """The message, if one was sent and may be stored. Otherwise the answer is the form."""
    visit, message = current_visit(), _typed(editor).strip()
    if request.method == "GET":
        abort(_form(editor))
    if len(message) > visit.board.settings.max_post_length:
        abort(_form(editor, TOO_LONG))
    if not visit.form_is_genuine():
        abort(_form(editor, EXPIRED))
    if "preview" in visit.fields or "post" not in visit.fields:
        abort(_form(editor, preview=rendered(message, disabled=_ticked())))
    return message or abort(_form(editor, EMPTY))


def _form(editor: Editor, error: Text | None = None, preview: str = "") -> Response:
    return page(
        "posting.html",
        editor=editor,
        trail=trail(editor.section_id),
        message=_typed(editor),
        error=error,
        preview=preview,
        boxes=BOXES if editor.has_boxes else {},
        review=review(editor.reviewed) if editor.reviewed else [],
    )


def control_flood(member: Account) -> None:
    board = current_visit().board
    if member.moderator or member.last_posted_at is None:
        return
    if 0 <= board.clock() - member.last_posted_at < board.settings.flood_seconds:
        refuse(FLOOD)


def _confirm(stored: Post) -> Response:
    if stored.pending:
        return notice(QUEUED)
    return notice(STORED, onward=f"/viewtopic?t={stored.topic_id}&topic_name#{stored.id}")
