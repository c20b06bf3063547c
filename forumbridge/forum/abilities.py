"""What some boards can do besides replying: edit, write in private, and keep members' fields.

Each is a protocol of its own. As with ``Board.send``, a method that returns a ``Delivery`` after a
POST makes that one request, never repeats it, and raises no ``BoardError``.
"""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from forumbridge.forum.board import Form
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.member_fields import FieldPage, MemberField, Place
from forumbridge.phrases import phrase

MAY_NOT_EDIT = Delivery(
    SendResult.REFUSED,
    phrase(
        "The board does not let the bot edit its own post. Unlock the topic, and give the bot's "
        "account the right to edit its posts with no time limit."
    ),
)
MAY_NOT_WRITE = Delivery(
    SendResult.REFUSED,
    phrase(
        "The board does not let the bot write to this member. Check that the member exists and "
        "accepts private messages, and that the bot's account may send them."
    ),
)


@dataclass(frozen=True)
class EditForm:
    form: Form
    # All the post's BBCode. On a board that merges posts, it may hold several messages.
    source: str


@runtime_checkable
class EditsPosts(Protocol):
    def edit_form(self, post_id: int) -> EditForm | Delivery:
        """Return the form to edit a post, or a refusal.

        Few boards tell a refusal from a post that is gone.
        """

    def send_edit(self, form: EditForm, bbcode: str) -> Delivery: ...


@runtime_checkable
class SendsMessages(Protocol):
    def message_form(self, account_id: int) -> Form | Delivery:
        """Return the form for a private message to this member, or the reason why there is none."""

    def send_message(self, form: Form, subject: str, bbcode: str) -> Delivery: ...


@runtime_checkable
class KeepsMemberFields(Protocol):
    def member_fields(self, place: Place, account_id: int) -> FieldPage:
        """Read a member's fields.

        There are none if the member is gone, or the bot may not open that page.
        """

    def save_field(self, page: FieldPage, field: MemberField) -> Delivery:
        """Send that field's inputs. Only reading the page again tells what the board made of it."""


@runtime_checkable
class LinksTopics(Protocol):
    def topic_url(self, topic_id: int) -> str: ...
