"""A job is tags that run as one unit and get one reply: a post's, pasted or not, or a request.

All jobs take their dice, run, and are tried again after a restore in the same way.
"""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import TypeVar

from forumbridge.game.posts.requests import request_key
from forumbridge.game.posts.resolving import PostRequest, Resolution, resolve_post
from forumbridge.game.results import figures_of
from forumbridge.game.tags.authors import Author, Role
from forumbridge.phrases import phrase
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.references import ReplyKind, Subject, dates_in, roll_numbers_in
from storage import progress, rolls
from storage.database import dry_run, transaction
from storage.errors import StorageError
from storage.inbox import InboxPost
from storage.requests import Request

log = logging.getLogger(__name__)

T = TypeVar("T")
Tags = tuple[str, ...]

REPLACES_THE_OLD_REPLY = phrase("This reply replaces the earlier one, after a backup was restored.")


@dataclass(frozen=True)
class Job:
    request: PostRequest
    # What its reply answers, before the figures are known.
    subject: Subject
    # In a replay: the numbers that the board shows for its rolls, and how long ago it first ran.
    roll_numbers: Sequence[int] = ()
    age: timedelta = timedelta()

    def run(self, campaign: Campaign) -> Resolution:
        game = campaign.game()
        game = replace(game, now=game.now - self.age, roll_numbers=iter(self.roll_numbers))
        return resolve_post(game, self.request)

    def as_shown(self, campaign: Campaign, words: str) -> "Job":
        """Return the job with the roll numbers and the dates that these words of its reply show."""
        db, last = campaign.db, rolls.last_number(campaign.db)
        with dry_run(db):
            ours = self.run(campaign).message.plain()
            count = len(rolls.numbers(db, after=last))
        # Any other roll that a reply names is an earlier one.
        highest = max(roll_numbers_in(words), default=0)
        numbers = range(highest - count + 1, highest + 1)
        are_free = highest >= count and not any(rolls.get(db, number) for number in numbers)
        ages = (now - then for now, then in zip(dates_in(ours), dates_in(words), strict=False))
        return replace(
            self, roll_numbers=numbers if are_free else (), age=max(ages, default=timedelta())
        )

    def tried(self, campaign: Campaign) -> Resolution:
        """Run it with its real dice, and keep nothing."""
        with dry_run(campaign.db):
            return self.run(campaign)

    def answered_by(self, resolution: Resolution) -> Subject:
        return replace(self.subject, figures=figures_of(resolution.results))


def post_job(campaign: Campaign, post: InboxPost, tags: Tags) -> Job:
    """Make the job of those of a post's ``tags`` that have not run yet."""
    era = progress.get(campaign.db).era
    request = PostRequest(
        post_id=post.id,
        topic_id=post.topic_id,
        author=Author(post.author_id, post.author, campaign.role_of(post.author_id)),
        tags=tags[len(post.ran_tags) :],
        first_die=post.dice_used,
        pasted=post.pasted,
        # A board that has gone back gives an id out twice, and two posts never share their dice.
        key=f"{post.id}/{era}" if era else "",
    )
    return Job(request, Subject(ReplyKind.RESULT, post.id, tags))


def request_job(campaign: Campaign, post: InboxPost, request: Request, ruled_tag: str) -> Job:
    """Make the job of a player's request, which runs as the GM's tag and has dice of its own."""
    key = request_key(campaign.db, request)
    author = Author(post.author_id, post.author, Role.GM)
    subject = request_subject(post.id, request.tag, request.place)
    return Job(PostRequest(post.id, post.topic_id, author, (ruled_tag,), key=key), subject)


def request_subject(post_id: int, tag: str, place: int) -> Subject:
    # A result would be taken for the answer to the post's own tags.
    return Subject(ReplyKind.NOTICE, post_id, (tag,), nonce=f"request {place}")


def first_as_published(
    campaign: Campaign,
    jobs: Iterable[Job],
    published: Callable[[Subject, Resolution], Subject | None],
) -> Subject | None:
    """Find the first of these jobs that would get again a reply which the board already has.

    ``published`` gives the subject of that reply, if the board has one with these figures.
    """
    for job in jobs:
        resolution = job.tried(campaign)
        if not resolution.refused and (found := published(job.answered_by(resolution), resolution)):
            return found
    return None


def all_or_nothing(campaign: Campaign, post: InboxPost, work: Callable[[], T]) -> T | Exception:
    """Return a bug's error in place of raising it, or the job would block every later one."""
    try:
        with transaction(campaign.db):
            return work()
    except StorageError:
        raise
    except Exception as error:
        log.exception("Post %d could not be applied.", post.id)
        return error
