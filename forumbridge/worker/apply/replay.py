"""Matching a post with the replies that the board has and the database has forgotten.

That happens after a restore: the posts since the backup are read as new, and were answered before.
"""

from forumbridge.worker.replies.references import ReplyKind, Subject, opens_an_answer
from storage import outbox
from storage.database import Database
from storage.inbox import InboxPost
from storage.secret import dice_secret


class AnsweredOtherwise(Exception):
    """The reply on the board is not the one that this post would get now."""


def earlier_answer(db: Database, post: InboxPost, tags: tuple[str, ...]) -> Subject | None:
    """What the next forgotten reply answered, or None if the board has no such reply."""
    forgotten = _forgotten_references(db, post.id)
    if not forgotten:
        return None
    # Tags that were added by an edit got a reply of their own.
    counts = range(len(post.ran_tags) + 1, len(tags) + 1)
    candidates = [Subject(ReplyKind.RESULT, post.id, tags[:count]) for count in counts]
    secret = dice_secret(db)
    for subject in (*candidates, Subject(ReplyKind.REFUSAL, post.id, tags)):
        if subject.reference(secret) in forgotten:
            return subject
    raise AnsweredOtherwise


def _forgotten_references(db: Database, post_id: int) -> set[str]:
    """Those after the last one that the outbox knows. Earlier ones have been overtaken."""
    forgotten: set[str] = set()
    for reference in filter(opens_an_answer, outbox.references_on_board(db, post_id)):
        if outbox.by_reference(db, reference):
            forgotten.clear()
        else:
            forgotten.add(reference)
    return forgotten
