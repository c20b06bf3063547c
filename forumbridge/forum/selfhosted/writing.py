"""What editing a post and sending a private message have in common on phpBB and MyBB."""

from dataclasses import replace

from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.http.session import NOT_UNDERSTOOD
from forumbridge.forum.markup.scan import Node
from forumbridge.forum.selfhosted.login import board_says


def with_the_boards_words(refusal: Delivery, message: Node | None) -> Delivery:
    if message is None or refusal.reason is None:
        return refusal
    return replace(refusal, reason=refusal.reason + board_says(message))


def not_sent(error: Node | None) -> Delivery:
    """The form came back. Flood control and a full inbox differ only in the board's wording."""
    return Delivery(SendResult.NOT_NOW, board_says(error)) if error else NOT_UNDERSTOOD
