"""Release 1.0's ways to find its replies on the board, which went by their references alone."""

from forumbridge.worker.apply.replay import AnsweredOtherwise, forgotten_references
from forumbridge.worker.collect.authorship import AuthorCheck
from forumbridge.worker.collect.read_back import new_replies
from forumbridge.worker.replies.references import ReplyKind, Subject
from storage.board.inbox import InboxPost
from storage.database import Database
from storage.secret import dice_secret


def bot_references(db: Database, witness: AuthorCheck) -> list[str]:
    return list(new_replies(witness._campaign, witness))


def earlier_answer(db: Database, post: InboxPost, tags: tuple[str, ...]) -> Subject | None:
    forgotten = forgotten_references(db, post.id)
    if not forgotten:
        return None
    counts = range(len(post.ran_tags) + 1, len(tags) + 1)
    candidates = [Subject(ReplyKind.RESULT, post.id, tags[:count]) for count in counts]
    for subject in (*candidates, Subject(ReplyKind.REFUSAL, post.id, tags)):
        if subject.reference(dice_secret(db)) in forgotten:
            return subject
    raise AnsweredOtherwise
