"""Matching a post with the replies that the board has and the database has forgotten.

That happens after a restore: the posts since the backup are read as new, and were answered before.
"""

from collections.abc import Callable
from dataclasses import replace

from forumbridge.game.posts.resolving import Resolution
from forumbridge.game.wording.replies import reply
from forumbridge.language import Language
from forumbridge.worker.replies.figures import figures_of
from forumbridge.worker.replies.printed_figures import printed_figures
from forumbridge.worker.replies.queueing import parts_on_board
from forumbridge.worker.replies.references import ReplyKind, Subject, is_a_result, opens_an_answer
from storage.board import outbox
from storage.board.inbox import InboxPost
from storage.database import Database, dry_run
from storage.secret import dice_secret

Tags = tuple[str, ...]


class AnsweredOtherwise(Exception):
    """The reply on the board is not the one that this post would get now."""


def matching_answer(
    db: Database, post: InboxPost, tags: Tags, resolve: Callable[[Tags], Resolution]
) -> Subject | None:
    """The next forgotten reply, if the post would get the same now. None if the board has none."""
    forgotten = forgotten_references(db, post.id)
    if not forgotten:
        return None
    secret, results = dice_secret(db), list(filter(is_a_result, forgotten))
    if not results:
        refusals = range(len(outbox.references_on_board(db, post.id)))
        for subject in (_refusal_subject(post.id, tags, earlier) for earlier in refusals):
            if subject.reference(secret) == forgotten[-1] and _tried(db, resolve, tags).refused:
                return subject
        raise AnsweredOtherwise
    # Tags that were added by an edit got a reply of their own.
    for count in range(len(tags), len(post.ran_tags), -1):
        resolution = _tried(db, resolve, tags[:count])
        # Of two replies to the same tags, the later has replaced the earlier.
        standing = results[-1:] if count == len(tags) else results
        with_figures = result_subject(post.id, tags[:count], resolution)
        for subject in () if resolution.refused else (with_figures, _without_figures(with_figures)):
            reference = subject.reference(secret)
            if reference in standing and (subject.figures or _prints(db, reference, resolution)):
                return subject
    raise AnsweredOtherwise


def result_subject(post_id: int, tags: Tags, resolution: Resolution) -> Subject:
    return Subject(ReplyKind.RESULT, post_id, tags, figures=figures_of(resolution.results))


def unused_refusal(db: Database, post_id: int, tags: Tags) -> Subject:
    """One whose reference neither the outbox nor the board has yet."""
    used = {reply.reference for reply in outbox.for_post(db, post_id)}
    used.update(outbox.references_on_board(db, post_id))
    subjects = (_refusal_subject(post_id, tags, earlier) for earlier in range(len(used) + 1))
    return next(each for each in subjects if each.reference(dice_secret(db)) not in used)


def _refusal_subject(post_id: int, tags: Tags, earlier: int) -> Subject:
    """``earlier`` counts the times that these very tags were refused before, for other reasons."""
    return Subject(ReplyKind.REFUSAL, post_id, tags, nonce=str(earlier or ""))


def forgotten_references(db: Database, post_id: int) -> list[str]:
    """Those after the last one that the outbox knows. Earlier ones have been overtaken."""
    forgotten: list[str] = []
    for reference in filter(opens_an_answer, outbox.references_on_board(db, post_id)):
        if outbox.by_reference(db, reference):
            forgotten.clear()
        else:
            forgotten.append(reference)
    return forgotten


def _tried(db: Database, resolve: Callable[[Tags], Resolution], tags: Tags) -> Resolution:
    with dry_run(db):
        return resolve(tags)


def _without_figures(subject: Subject) -> Subject:
    """As release 1.0 made its references."""
    return replace(subject, figures="")


def _prints(db: Database, reference: str, resolution: Resolution) -> bool:
    """The words of that reply show this resolution's figures, as far as the board has its parts."""
    parts, is_whole = parts_on_board(db, reference)
    shown = printed_figures("\n".join(parts))
    expected = printed_figures(reply(resolution.results, Language.FR).plain())
    return shown == (expected if is_whole else expected[: len(shown)])
