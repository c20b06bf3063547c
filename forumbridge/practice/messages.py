"""``/privmsg``: writing a private message, and reading those received."""

from flask import Blueprint, request
from werkzeug import Response

from forumbridge.phrases import phrase
from forumbridge.practice.members import NO_MEMBER, find_account, require_member
from forumbridge.practice.pages import notice, page, refuse
from forumbridge.practice.post_view import rendered
from forumbridge.practice.posting import EMPTY, EXPIRED, control_flood
from forumbridge.practice.records import Account
from forumbridge.practice.visit import current_visit

routes = Blueprint("messages", __name__)

SENT = phrase("Your message has been sent.")
TURNED_OFF = phrase("Sorry, but only moderators can send private messages.")


@routes.route("/privmsg", methods=["GET", "POST"])
def private_messages() -> Response:
    visit, member = current_visit(), require_member()
    if visit.fields.get("mode") != "post":
        received = [each for each in visit.board.messages if each.recipient_id == member.id]
        return page("inbox.html", messages=received[::-1], rendered=rendered)
    if not (member.moderator or visit.board.settings.members_send_messages):
        refuse(TURNED_OFF)
    if request.method == "GET":
        return page("privmsg.html", account=find_account(visit.number("u")), error=None)
    return _send(member)


def _send(member: Account) -> Response:
    visit = current_visit()
    recipient = visit.board.account_named(visit.fields.get("username[]", "")) or refuse(NO_MEMBER)
    subject, source = (visit.fields.get(name, "").strip() for name in ("subject", "message"))
    if not ("post" in visit.fields and visit.form_is_genuine()):
        return page("privmsg.html", account=recipient, error=EXPIRED)
    if not (subject and source):
        return page("privmsg.html", account=recipient, error=EMPTY)
    control_flood(member)
    visit.board.add_message(member.id, recipient.id, subject, source.replace("\r\n", "\n"))
    return notice(SENT, onward="/privmsg?folder=inbox")
