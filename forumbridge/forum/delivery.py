"""What a board did with a reply: stored it, refused it, or may have done either."""

from dataclasses import dataclass
from enum import Enum, auto

from forumbridge.language import Text


class SendResult(Enum):
    STORED = auto()
    # Clearly not stored, and worth another try: flood control, a stale form, logged out, 429.
    NOT_NOW = auto()
    # Clearly not stored, and will not be: a locked topic, no permission.
    REFUSED = auto()
    # Stored, but hidden until a moderator approves it.
    MODERATED = auto()
    # Anything else. The board may or may not have the post.
    UNKNOWN = auto()


@dataclass(frozen=True)
class Delivery:
    result: SendResult
    reason: Text | None = None
    post_id: int | None = None
    retry_after: float | None = None
    # The board asks for a pause in all requests, and not only in posting.
    busy: bool = False
    # A 403 or a captcha met the request, which waiting seldom mends.
    turned_away: bool = False
    # It may have come too soon after the bot's last post.
    too_soon: bool = False
