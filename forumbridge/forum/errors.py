"""What can go wrong with a board, sorted by what the poller does about it."""

from forumbridge.errors import ForumbridgeError
from forumbridge.language import Text


class BoardError(ForumbridgeError):
    pass


class Unreachable(BoardError):
    """A time-out, a dropped connection, a 5xx or a cut-off page. Worth another try."""


class Busy(BoardError):
    """The board asked us to slow down (429). Nothing more is requested for a while."""

    def __init__(self, text: Text, retry_after: float | None = None) -> None:
        super().__init__(text)
        self.retry_after = retry_after


class ShutOut(BoardError):
    """A wrong or expired password, a captcha, a 403. Another try could lock the account."""


class Gone(BoardError):
    """This topic, section or page no longer exists, or the bot's account may not see it."""


class Unreadable(BoardError):
    """A page that is not understood, or is past the bounds. Never taken for an empty one."""

    def __init__(self, text: Text, address: str = "", page: bytes = b"") -> None:
        super().__init__(text)
        self.address = address
        self.page = page


class TooLarge(Unreadable):
    """A page past the size that the bot will fetch."""
