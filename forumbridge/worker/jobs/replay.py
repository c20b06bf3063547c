"""Matching a post with the replies that the board has and the database has forgotten.

That happens after a restore: the posts since the backup are read as new, and were answered before.
"""

import re
from dataclasses import replace

from forumbridge.game.posts.resolving import Resolution
from forumbridge.game.replies import reply
from forumbridge.language import Language
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.jobs.job import Tags, first_as_published, post_job
from forumbridge.worker.references import ReplyKind, Subject, is_a_result, opens_an_answer
from forumbridge.worker.replies import parts_on_board
from storage import outbox
from storage.database import Database
from storage.inbox import InboxPost
from storage.secret import dice_secret


class AnsweredOtherwise(Exception):
    """The reply on the board is not the one that this post would get now."""


def matching_answer(campaign: Campaign, post: InboxPost, tags: Tags) -> Subject | None:
    """Find the next forgotten reply, or None if there is none. Raise if it would now differ."""
    db = campaign.db
    forgotten = forgotten_references(db, post.id)
    if not forgotten:
        return None
    secret, results = dice_secret(db), list(filter(is_a_result, forgotten))
    if not results:
        refusals = range(len(outbox.references_on_board(db, post.id)))
        for subject in (_refusal_subject(post.id, tags, earlier) for earlier in refusals):
            is_it = subject.reference(secret) == forgotten[-1]
            if is_it and post_job(campaign, post, tags).tried(campaign).refused:
                return subject
        raise AnsweredOtherwise

    def published(subject: Subject, resolution: Resolution) -> Subject | None:
        # Of two replies to the same tags, the later has replaced the earlier.
        standing = results[-1:] if len(subject.tags) == len(tags) else results
        if subject.reference(secret) in standing:
            return subject
        # The references of format 1 do not hold the figures, so the reply's words are read.
        old = replace(subject, figures="")
        reference = old.reference(secret)
        return old if reference in standing and _prints(db, reference, resolution) else None

    # Tags that were added by an edit got a reply of their own.
    counts = range(len(tags), len(post.ran_tags), -1)
    jobs = (post_job(campaign, post, tags[:count]) for count in counts)
    if found := first_as_published(campaign, jobs, published):
        return found
    raise AnsweredOtherwise


def unused_refusal(db: Database, post_id: int, tags: Tags) -> Subject:
    """Make a refusal whose reference neither the outbox nor the board has yet."""
    used = {reply.reference for reply in outbox.for_post(db, post_id)}
    used.update(outbox.references_on_board(db, post_id))
    subjects = (_refusal_subject(post_id, tags, earlier) for earlier in range(len(used) + 1))
    return next(each for each in subjects if each.reference(dice_secret(db)) not in used)


def _refusal_subject(post_id: int, tags: Tags, earlier: int) -> Subject:
    """``earlier`` counts the times that these very tags were refused before, for other reasons."""
    return Subject(ReplyKind.REFUSAL, post_id, tags, nonce=str(earlier or ""))


def forgotten_references(db: Database, post_id: int) -> list[str]:
    """Return the references after the last one that the outbox knows.

    Earlier ones have been overtaken.
    """
    forgotten: list[str] = []
    for reference in filter(opens_an_answer, outbox.references_on_board(db, post_id)):
        if outbox.by_reference(db, reference):
            forgotten.clear()
        else:
            forgotten.append(reference)
    return forgotten


def _prints(db: Database, reference: str, resolution: Resolution) -> bool:
    """Tell whether that reply's words show this resolution's figures, as far as the board has its
    parts.
    """
    parts, is_whole = parts_on_board(db, reference)
    shown = printed_figures("\n".join(parts))
    expected = printed_figures(reply(resolution.results, Language.FR).plain())
    return shown == (expected if is_whole else expected[: len(shown)])


_NUMBER = r"(−?\d{1,3}(?:[\s,]\d{3}){0,6}(?!\d))"
_OUTCOMES = {
    "réussite": "success",
    "réussite critique": "critical success",
    "échec": "failure",
    "échec critique": "critical failure",
}
# The French and the English way to print each figure. They come in the same order in both.
_PRINTED = {
    "threshold": rf"\b(?:Seuil|Threshold) {_NUMBER} \(",
    "die": rf"\b(?:Dé|Die) {_NUMBER}\s?:",
    "outcome": rf"(?<=:) ({'|'.join([*_OUTCOMES, *_OUTCOMES.values()])})$",
    "loss": rf"\b(?:perd|loses|paie|verse|pays|rembourse|repays) {_NUMBER} ",
    "gain": rf"\b(?:regagne|regains|gagne|gains|reçoit|gets|emprunte|borrows) {_NUMBER} ",
    "cost": rf"\b(?:Coût|Cost|À rembourser|To repay)\s?: {_NUMBER} ",
}
_FIGURE = re.compile("|".join(_PRINTED.values()), re.IGNORECASE)
# What the GM typed, which the board may have drawn with smileys.
_REMARK = re.compile(r"[«“]|(?:Motif|Reason)\s?:")


def printed_figures(text: str) -> list[tuple[str, str]]:
    lines = (" ".join(line.split()) for line in text.splitlines())
    return [
        _figure(match)
        for line in lines
        if not _REMARK.match(line)
        for match in _FIGURE.finditer(line)
    ]


def _figure(match: re.Match[str]) -> tuple[str, str]:
    group = match.lastindex or 0
    kind, printed = list(_PRINTED)[group - 1], match[group].lower()
    if kind == "outcome":
        return kind, _OUTCOMES.get(printed, printed)
    return kind, re.sub(r"[\s,]", "", printed)
