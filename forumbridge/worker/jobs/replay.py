"""Matching a post with the replies that the board has and the database has forgotten.

That happens after a restore: the posts since the backup are read as new, and were answered before.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice

from forumbridge.alert_kinds import AlertKind
from forumbridge.game.posts.finding import fingerprint
from forumbridge.game.posts.resolving import Resolution
from forumbridge.game.replies import reply
from forumbridge.language import Language
from forumbridge.phrases import phrase, quoted
from forumbridge.worker.alerts import tell_gm
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.jobs.job import Tags, first_as_published, post_job
from forumbridge.worker.references import (
    ReplyKind,
    Subject,
    answered_post_id,
    edit_notice_subject,
    is_a_first_part,
    is_a_result,
    kind_of,
    opens_an_answer,
    own_words_of,
)
from forumbridge.worker.replies import parts_on_board
from forumbridge.worker.round import Round
from storage import alerts, inbox, outbox, progress, requests, topics
from storage.database import Database, transaction
from storage.inbox import InboxPost, PostState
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
        standing = results[-1:] if subject.tags[-1] is tags[-1] else results
        if subject.reference(secret) in standing:
            return subject
        # The references of format 1 do not hold the figures, so the reply's words are read.
        old = replace(subject, figures="")
        reference = old.reference(secret)
        return old if reference in standing and _prints(db, reference, resolution) else None

    jobs = (post_job(campaign, post, each) for each in _as_once_read(tags, len(post.ran_tags)))
    if found := first_as_published(campaign, jobs, published):
        return found
    raise AnsweredOtherwise


_MOST_READINGS = 64


def _as_once_read(tags: Tags, already_run: int) -> Iterator[Tags]:
    """Yield the tags that a reply may have answered, the likeliest first."""
    # Tags that were added by an edit got a reply of their own.
    for count in range(len(tags), already_run, -1):
        yield tags[:count]
    # An earlier version took some kinds of bracket for prose.
    old, new = tags[:already_run], tags[already_run:]
    kinds = list(dict.fromkeys(map(_first_word, new)))
    as_prose = (each for size in range(1, len(kinds)) for each in combinations(kinds, size))
    for left_out in islice(as_prose, _MOST_READINGS):
        yield old + tuple(tag for tag in new if _first_word(tag) not in left_out)


def _first_word(tag: str) -> str:
    return "".join(fingerprint(tag).split()[1:2])


def free_the_numbers_set_aside(db: Database, round_: Round) -> None:
    """Once a round has read the whole board, the numbers that it shows are known."""
    if progress.get(db).highest_possible_roll and not (round_.problems or topics.unread(db)):
        progress.update(db, highest_possible_roll=0)


def may_have_been_settled(db: Database, post: InboxPost) -> bool:
    """Tell whether the bot had passed this post without a reply, for a reason that is lost."""
    if not progress.get(db).has_lost_decisions or outbox.references_on_board(db, post.id):
        return False
    return outbox.has_forgotten_after(db, post.id)


_NOT_IN_THE_BOOKS = phrase(
    "The board shows this reply, but the restored campaign has no trace of it: its post was "
    "deleted, or it came from the admin page. Carry its effects over to the sheets if need be."
)
_LONGEST_SHOWN = 1_000


def list_unmatched_replies(campaign: Campaign) -> None:
    """Tell the GM of each reply on the board that no replay has accounted for, or is about to."""
    db = campaign.db
    if not progress.get(db).is_restored:
        return
    unmatched = {id_: each for id_, *each in outbox.forgotten(db) if _is_unmatched(db, each[0])}
    with transaction(db):
        for alert in alerts.of_kind(db, AlertKind.REPLY_UNMATCHED):
            if alert.subject_id not in unmatched:
                alerts.clear(db, alert.kind, alert.subject_id)
        for id_, (reference, words) in unmatched.items():
            post_id, shown = answered_post_id(reference), quoted(words[:_LONGEST_SHOWN])
            post = inbox.get(db, post_id)
            where = {"post_id": post_id, "topic_id": post.topic_id if post else None}
            tell_gm(campaign, AlertKind.REPLY_UNMATCHED, _NOT_IN_THE_BOOKS + shown, id_, **where)


def _is_unmatched(db: Database, reference: str) -> bool:
    post_id = answered_post_id(reference)
    if kind_of(reference) is ReplyKind.REFUSAL or not is_a_first_part(reference):
        return False
    if is_a_result(reference):
        post = inbox.get(db, post_id)
        is_pending = post and post.state in (PostState.DUE, PostState.WAITING)
        is_old = post_id <= (progress.get(db).first_start_post_id or 0) or (post and post.old_text)
        return not (is_pending or is_old) and reference in forgotten_references(db, post_id)
    of_requests = [each.reference for each in requests.for_post(db, post_id)]
    return reference not in (*of_requests, edit_notice_subject(post_id).reference(dice_secret(db)))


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
    """Tell whether the parts of that reply on the board show this resolution's figures."""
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


def printed_figures(text: str) -> list[tuple[str, str]]:
    lines = (" ".join(line.split()) for line in own_words_of(text).splitlines())
    return [_figure(match) for line in lines for match in _FIGURE.finditer(line)]


def _figure(match: re.Match[str]) -> tuple[str, str]:
    group = match.lastindex or 0
    kind, printed = list(_PRINTED)[group - 1], match[group].lower()
    if kind == "outcome":
        return kind, _OUTCOMES.get(printed, printed)
    return kind, re.sub(r"[\s,]", "", printed)
