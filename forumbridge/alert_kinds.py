"""Every kind of alert, with all that sets it apart from the others."""

from dataclasses import dataclass
from enum import StrEnum

from forumbridge.language import Text
from forumbridge.phrases import phrase

_SEEN = phrase("Seen")
_IGNORE = phrase("Ignore")


class Remedy(StrEnum):
    # Buttons.
    RUN = "run"
    RUN_ALL = "run_all"
    RESEND = "resend"
    TRY_AGAIN = "try_again"
    START_AFRESH = "start_afresh"
    FORGET_START = "forget_start"
    TEST_WEBHOOK = "test_webhook"
    # Links.
    PASSWORD = "password"
    BOARD = "board"
    SECTIONS = "sections"
    ACCOUNTS = "accounts"
    CHECKUP = "checkup"
    WEBHOOK = "webhook"
    BACKUP = "backup"
    PASTE = "paste"
    ROLLS = "rolls"
    SHEET = "sheet"
    SYNC = "sync"


@dataclass(frozen=True)
class Treatment:
    title: Text
    tone: str
    remedies: tuple[Remedy, ...] = ()
    # The label of the button that dismisses it; None where only mending the cause will do.
    dismissal: Text | None = _SEEN
    # Where dismissing only hides it, the label of the button that dismisses all of its kind.
    dismiss_all: Text | None = None
    # False where the topic already shows it, or it asks nothing of the GM: no webhook is told.
    is_announced: bool = True
    stops_the_bot: bool = False
    # It is cleared as soon as the board answers a round.
    ends_with_an_answer: bool = False
    # False where the topic has been told, and nothing is left to decide: its Scene page lists it.
    is_on_home: bool = True


class AlertKind(StrEnum):
    """The most urgent comes first. The value is what the database and the routes hold."""

    treatment: Treatment

    def __new__(cls, value: str, *treatment: Treatment) -> "AlertKind":
        kind = str.__new__(cls, value)
        kind._value_, (kind.treatment,) = value, treatment
        return kind

    SHUT_OUT = (
        "shut_out",
        Treatment(
            phrase("The bot cannot log in"),
            "bad",
            (Remedy.PASSWORD, Remedy.TRY_AGAIN, Remedy.PASTE),
            None,
            stops_the_bot=True,
            ends_with_an_answer=True,
        ),
    )
    BOT_IS_GM = (
        "bot_is_gm",
        Treatment(
            phrase("The bot needs its own account"),
            "bad",
            (Remedy.BOARD, Remedy.ACCOUNTS, Remedy.TRY_AGAIN),
            None,
            stops_the_bot=True,
            ends_with_an_answer=True,
        ),
    )
    BOARD_REWOUND = (
        "board_rewound",
        Treatment(
            phrase("Was the board restored?"),
            "bad",
            (Remedy.START_AFRESH,),
            phrase("No, carry on as before"),
            stops_the_bot=True,
        ),
    )
    START_TOO_HIGH = (
        "start_too_high",
        Treatment(
            phrase("The starting post does not exist"),
            "bad",
            (Remedy.FORGET_START,),
            None,
            stops_the_bot=True,
            ends_with_an_answer=True,
        ),
    )
    BOARD_FAILING = (
        "board_failing",
        Treatment(
            phrase("The board cannot be read"),
            "bad",
            (Remedy.TRY_AGAIN, Remedy.CHECKUP),
            None,
            ends_with_an_answer=True,
        ),
    )
    # Its subject: section.
    SECTION_UNREADABLE = (
        "section_unreadable",
        Treatment(
            phrase("A section cannot be read"),
            "bad",
            (Remedy.TRY_AGAIN, Remedy.SECTIONS, Remedy.CHECKUP),
            None,
        ),
    )
    # Its subject: topic.
    TOPIC_UNREADABLE = (
        "topic_unreadable",
        Treatment(phrase("A topic cannot be read"), "bad", (Remedy.CHECKUP, Remedy.PASTE)),
    )
    # Its subject: topic. Its post: the last one that was read before that page.
    PAGE_SKIPPED = (
        "page_skipped",
        Treatment(
            phrase("A page is too large"), "warn", dismissal=phrase("Done, read the page again")
        ),
    )
    # Its subject: a row of the board's references.
    REPLY_UNMATCHED = (
        "reply_unmatched",
        Treatment(phrase("A reply is missing from the campaign"), "warn", (Remedy.ROLLS,)),
    )
    # Its subject: account.
    TOO_MANY_POSTS = (
        "too_many_posts",
        Treatment(
            phrase("A player is asking for a lot"),
            "warn",
            (Remedy.RUN_ALL,),
            phrase("Ignore them all"),
        ),
    )
    # Its subject: post.
    TEXT_HIDDEN = ("text_hidden", Treatment(phrase("Some text is hidden from the bot"), "warn"))
    BACKUP_FAILED = ("backup_failed", Treatment(phrase("No backup today"), "bad", (Remedy.BACKUP,)))
    BOARD_MOVED = (
        "board_moved",
        Treatment(
            phrase("New board address"), "warn", (Remedy.BOARD,), phrase("It is the same board")
        ),
    )
    # Its subject: reply.
    REPLY_HELD = (
        "reply_held",
        Treatment(phrase("Reply held"), "warn", (Remedy.RESEND,), phrase("Posted, or not needed")),
    )
    # Its subject: post.
    POST_WAITING = (
        "post_waiting",
        Treatment(phrase("Post waiting"), "warn", (Remedy.RUN,), _IGNORE),
    )
    # Its subject: a part of storage.sync.
    SYNC_FAILED = (
        "sync_failed",
        Treatment(phrase("The board is not up to date"), "warn", (Remedy.SYNC,)),
    )
    # Its subject: loan.
    LOAN_OVERDUE = ("loan_overdue", Treatment(phrase("Loan overdue"), "warn", (Remedy.SHEET,)))
    # Its subject: the post id that was imitated.
    IMITATION = "imitation", Treatment(phrase("Imitated post"), "warn")
    # Its subject: post.
    POST_EDITED = (
        "post_edited",
        Treatment(
            phrase("Post edited"),
            "warn",
            (Remedy.ROLLS,),
            dismiss_all=phrase("Dismiss all edited posts"),
            is_announced=False,
            is_on_home=False,
        ),
    )
    # Its subject: post.
    POST_DELETED = (
        "post_deleted",
        Treatment(
            phrase("Post deleted"),
            "warn",
            (Remedy.ROLLS,),
            dismiss_all=phrase("Dismiss all deleted posts"),
            is_announced=False,
        ),
    )
    # Its subject: post.
    POST_REFUSED = (
        "post_refused",
        Treatment(
            phrase("Post refused"),
            "warn",
            (Remedy.RUN,),
            _IGNORE,
            phrase("Dismiss all refused posts"),
            is_announced=False,
            is_on_home=False,
        ),
    )
    # Its subject: post.
    UNTRUSTED_TAGS = (
        "untrusted_tags",
        Treatment(
            phrase("Tags from another account"),
            "warn",
            (Remedy.ACCOUNTS, Remedy.RUN),
            _IGNORE,
            phrase("Dismiss all tags from other accounts"),
            is_announced=False,
        ),
    )
    # Its subject: a checksum of its address.
    WEBHOOK_FAILED = (
        "webhook_failed",
        Treatment(
            phrase("Discord alert not sent"),
            "warn",
            (Remedy.WEBHOOK, Remedy.TEST_WEBHOOK),
            is_announced=False,
        ),
    )
