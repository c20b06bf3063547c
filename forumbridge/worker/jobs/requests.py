"""Players' requests: keeping them in step with their post, and playing one.

A request's reference comes from its post, its place and its words, and not from the GM's ruling, so
that it has one reply whatever is tapped after a restore. The reply's first line has the ruling,
and its reference ends with a check code of the figures, by which a replay knows that it gives the
same.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from forumbridge.errors import ForumbridgeError
from forumbridge.folding import key_of
from forumbridge.game.features.rolls.rolling import RollSkipped
from forumbridge.game.limits import MAX_PLAYER_TAGS
from forumbridge.game.posts.finding import fingerprint
from forumbridge.game.posts.requests import RequestedTag, Ruling, read_request
from forumbridge.game.posts.resolving import Resolution
from forumbridge.language import Language, Text
from forumbridge.message import Span, Style
from forumbridge.phrases import phrase
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.jobs.job import (
    REPLACES_THE_OLD_REPLY,
    Tags,
    all_or_nothing,
    first_as_published,
    request_job,
    request_subject,
)
from forumbridge.worker.post_tags import without
from forumbridge.worker.references import Subject
from forumbridge.worker.replies import queue_reply
from storage import inbox, outbox, progress, requests, topics
from storage.database import Database, transaction
from storage.inbox import InboxPost, PostState
from storage.requests import Request, RequestState
from storage.secret import dice_secret

MOST_REQUESTS_A_POST = 10
# Edits may have pushed a played request this far from the place that it would get now.
_PLACES_SEARCHED = 5 * MOST_REQUESTS_A_POST


def not_played(db: Database, post: InboxPost, tags: Tags) -> Tags:
    """What was played as a request never runs again, even if its author is made a GM."""
    played = [x.tag for x in requests.for_post(db, post.id) if x.state is RequestState.PLAYED]
    return without(tags, played)


def note_requests(db: Database, post: InboxPost, tags: Tags) -> Tags:
    """Keep the requests among ``tags``, which the author may not run. Returns the others."""
    asked: list[str] = []
    others: list[str] = []
    for place, tag in enumerate(tags):
        has_room = len(asked) < MOST_REQUESTS_A_POST and place < MAX_PLAYER_TAGS
        is_request = has_room and read_request(db, post.author_id, tag, post.topic_id)
        (asked if is_request else others).append(tag)
    known = requests.for_post(db, post.id)
    unplayed = [x for x in known if x.state is not RequestState.PLAYED]
    taken = {x.place for x in known if x.state is RequestState.PLAYED}
    requests.forget_unplayed(db, post.id)
    new = []
    for tag in asked:
        same = (x for x in unplayed if fingerprint(x.tag) == fingerprint(tag))
        kept = _on_board(db, post, tag, taken) or next(
            (x for x in same if x.place not in taken), None
        )
        if kept:
            requests.save(db, replace(kept, tag=tag))
            taken.add(kept.place)
        else:
            new.append(tag)
    for tag, place in zip(new, (x for x in count() if x not in taken), strict=False):
        requests.save(db, replace(_request_at(db, post, tag, place), is_edited=post.is_edited))
    return tuple(others)


def _request_at(db: Database, post: InboxPost, tag: str, place: int) -> Request:
    return Request(
        post.id, place, tag, request_subject(post.id, tag, place).reference(dice_secret(db))
    )


def _on_board(db: Database, post: InboxPost, tag: str, taken: set[int]) -> Request | None:
    shown = outbox.references_on_board(db, post.id)
    places = (x for x in range(_PLACES_SEARCHED if shown else 0) if x not in taken)
    candidates = (_request_at(db, post, tag, place) for place in places)
    return next((each for each in candidates if each.reference in shown), None)


def play(
    campaign: Campaign, post: InboxPost, request: Request, asked: RequestedTag, ruling: Ruling
) -> Resolution:
    """Play a request, in the caller's transaction. The topic is not told of a refusal."""
    db, language = campaign.db, campaign.config.language
    job = request_job(campaign, post, request, asked.ruled(ruling, language))
    if shown := outbox.words_on_board(db, request.reference):
        job = job.as_shown(campaign, shown)
    resolution = job.run(campaign)
    if resolution.refused:
        return resolution
    skipped = [result for result in resolution.results if isinstance(result, RollSkipped)]
    if skipped and len(skipped) == len(resolution.results) and not shown:
        # It waits until its character is up again.
        causes = tuple(each.cause for each in skipped)
        return replace(resolution, refused=True, causes=causes)
    subject, answered = job.subject, job.answered_by(resolution)
    code = answered.digest(dice_secret(db))
    heading = [_heading(asked, ruling, language)]
    if shown and code not in shown:
        subject = answered
        heading.append(REPLACES_THE_OLD_REPLY.say(language))
    block = tuple((Span(text, Style.QUIET),) for text in heading)
    message = replace(resolution.message, blocks=(block, *resolution.message.blocks))
    queue_reply(campaign, post.topic_id, subject, message, check=code)
    requests.save(db, replace(request, state=RequestState.PLAYED))
    return resolution


def _heading(asked: RequestedTag, ruling: Ruling, language: Language) -> str:
    return request_granted(ruling.fields(asked.rulebook, language)).say(language)


def replay_next_forgotten(campaign: Campaign) -> bool:
    """Play a request as its reply on the board says, after a restore.

    Return False if there is none.
    """
    db = campaign.db
    request = requests.next_forgotten(db)
    post = inbox.get(db, request.post_id) if request else None
    if not (request and post):
        return False
    if all_or_nothing(campaign, post, partial(_replay, campaign, post, request)) is not True:
        requests.save(db, replace(request, state=RequestState.WAITING))
    return True


def _replay(campaign: Campaign, post: InboxPost, request: Request) -> bool:
    db = campaign.db
    asked = read_request(db, post.author_id, request.tag, post.topic_id)
    ruling = asked and published_ruling(db, request, asked)
    if not (asked and ruling):
        return False

    def published(subject: Subject, _: Resolution) -> Subject | None:
        secret = dice_secret(db)
        # The GM may have had the reply replaced, after an earlier restore.
        is_replaced = subject.reference(secret) in outbox.references_on_board(db, post.id)
        is_same = subject.digest(secret) in outbox.words_on_board(db, request.reference)
        return subject if is_same or is_replaced else None

    job = request_job(campaign, post, request, asked.ruled(ruling, campaign.config.language))
    if not first_as_published(campaign, [job], published):
        return False
    play(campaign, post, request, asked, ruling)
    return True


def published_ruling(db: Database, request: Request, asked: RequestedTag) -> Ruling | None:
    """Read the GM's ruling from the reply that the database has forgotten, which alone holds it."""
    shown = key_of(outbox.words_on_board(db, request.reference))
    # A player's note comes after the heading, and may imitate one.
    found = [
        (shown.find(heading), -len(heading), ruling)
        for ruling in asked.rulings()
        for language in Language
        if (heading := key_of(_heading(asked, ruling, language))) in shown
    ]
    return min(found, key=lambda each: each[:2])[2] if found else None


def request_granted(ruling: Sequence[str]) -> Text:
    """After a restore, the ruling is read back from these very words."""
    said = f" ({', '.join(ruling)})" if ruling else ""
    return phrase("Request granted{said}.", said=str(said))


_CHANGED = phrase(
    "The player has edited or withdrawn this request. Nothing was done: read it again."
)
_NOT_READ_AGAIN = phrase(
    "The bot has not read this topic since the restore, and this request may have been played "
    "already. Try again after its next visit."
)
_UNREADABLE = phrase(
    "The sheets or the rules have changed, and this request no longer reads that way. Reload the "
    "page, or decline it and post the tag yourself."
)


def play_request(
    campaign: Campaign, post_id: int, place: int, seen: str, ruling: Ruling
) -> Resolution | None:
    """Play a request, or return None if it was settled already. If it is refused, it stays open."""
    with transaction(campaign.db):
        post, request = _as_seen(campaign.db, post_id, place, seen)
        if request.state.is_settled:
            return None
        if _may_have_a_forgotten_reply(campaign.db, post):
            raise ForumbridgeError(_NOT_READ_AGAIN)
        asked = read_request(campaign.db, post.author_id, request.tag, post.topic_id)
        if asked is None or ruling not in asked.rulings():
            raise ForumbridgeError(_UNREADABLE)
        return play(campaign, post, request, asked, ruling)


def _may_have_a_forgotten_reply(db: Database, post: InboxPost) -> bool:
    state, topic = progress.get(db), topics.get(db, post.topic_id)
    is_unread = state.search_board_from is not None or bool(topic and topic.unread)
    return bool(state.highest_possible_roll) and is_unread


def decline_request(campaign: Campaign, post_id: int, place: int, seen: str) -> bool:
    """Decline a request, or return False if it was settled already."""
    with transaction(campaign.db):
        _, request = _as_seen(campaign.db, post_id, place, seen)
        if is_open := not request.state.is_settled:
            requests.save(campaign.db, replace(request, state=RequestState.DECLINED))
    return is_open


def _as_seen(db: Database, post_id: int, place: int, seen: str) -> tuple[InboxPost, Request]:
    post = inbox.get(db, post_id)
    if post and not post.deleted and post.state is not PostState.DUE:
        for request in requests.for_post(db, post_id):
            if request.place == place and fingerprint(request.tag) == fingerprint(seen):
                return post, request
    raise ForumbridgeError(_CHANGED)
