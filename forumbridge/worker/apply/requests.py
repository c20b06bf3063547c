"""Players' requests: keeping them in step with their post, and playing one.

A request's reference comes from its post, its place and its words, and not from the GM's ruling, so
that it has one reply whatever is tapped after a restore. The ruling is in the reply's first line.
"""

import logging
from dataclasses import replace
from itertools import count

from forumbridge.game.posts.requests import RequestedTag, Ruling, read_request
from forumbridge.game.posts.resolving import PostRequest, Resolution, fingerprint, resolve_post
from forumbridge.game.tags.authors import Author, Role
from forumbridge.game.text.folding import key_of
from forumbridge.language import Language
from forumbridge.message import Span, Style
from forumbridge.worker.apply import wording
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.collect.edits import without
from forumbridge.worker.replies.queueing import queue_reply
from forumbridge.worker.replies.references import ReplyKind, Subject
from forumbridge.worker.status.alerting import tell_gm_of_post
from storage.board import inbox, outbox, progress
from storage.board.alerts import AlertKind
from storage.board.inbox import InboxPost
from storage.database import Database, transaction
from storage.errors import StorageError
from storage.scenes import requests
from storage.scenes.requests import Request, RequestState
from storage.secret import dice_secret

log = logging.getLogger(__name__)

MOST_REQUESTS_A_POST = 10
# Edits may have pushed a played request this far from the place that it would get now.
_PLACES_SEARCHED = 5 * MOST_REQUESTS_A_POST

Tags = tuple[str, ...]


def not_played(db: Database, post: InboxPost, tags: Tags) -> Tags:
    """What was played as a request never runs again, even if its author is made a GM."""
    played = [x.tag for x in requests.for_post(db, post.id) if x.state is RequestState.PLAYED]
    return without(tags, played)


def note_requests(db: Database, post: InboxPost, tags: Tags) -> Tags:
    """Keep the requests among ``tags``, which the author may not run. Returns the others."""
    asked: list[str] = []
    others: list[str] = []
    for tag in tags:
        has_room = len(asked) < MOST_REQUESTS_A_POST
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
        requests.save(db, _request(db, post, tag, place))
    return tuple(others)


def _subject(post_id: int, tag: str, place: int) -> Subject:
    # A result would be taken for the answer to the post's own tags.
    return Subject(ReplyKind.NOTICE, post_id, (tag,), nonce=f"request {place}")


def _request(db: Database, post: InboxPost, tag: str, place: int) -> Request:
    return Request(post.id, place, tag, _subject(post.id, tag, place).reference(dice_secret(db)))


def _on_board(db: Database, post: InboxPost, tag: str, taken: set[int]) -> Request | None:
    shown = outbox.references_on_board(db, post.id)
    places = (x for x in range(_PLACES_SEARCHED if shown else 0) if x not in taken)
    candidates = (_request(db, post, tag, place) for place in places)
    return next((each for each in candidates if each.reference in shown), None)


def play(
    campaign: Campaign, post: InboxPost, request: Request, asked: RequestedTag, ruling: Ruling
) -> Resolution:
    """Call it in a transaction. A refusal changes nothing, and the topic is not told of it."""
    language, era = campaign.config.language, progress.get(campaign.db).era
    resolution = resolve_post(
        campaign.game(),
        PostRequest(
            post.id,
            post.topic_id,
            Author(post.author_id, post.author, Role.GM),
            (asked.ruled(ruling, language),),
            key=f"{post.id}/{era}/request {request.place}",
        ),
    )
    if not resolution.refused:
        heading = ((Span(_heading(asked, ruling, language), Style.QUIET),),)
        message = replace(resolution.message, blocks=(heading, *resolution.message.blocks))
        queue_reply(campaign, post.topic_id, _subject(post.id, request.tag, request.place), message)
        requests.save(campaign.db, replace(request, state=RequestState.PLAYED))
    return resolution


def _heading(asked: RequestedTag, ruling: Ruling, language: Language) -> str:
    return wording.request_granted(ruling.fields(asked.rulebook, language)).say(language)


def replay_next_forgotten(campaign: Campaign) -> bool:
    """After a restore: play a request as its reply on the board says. False if there is none."""
    db = campaign.db
    request = requests.next_forgotten(db)
    post = inbox.get(db, request.post_id) if request else None
    if not (request and post):
        return False
    try:
        with transaction(db):
            is_replayed = _replay(campaign, post, request)
    except StorageError:
        raise
    except Exception:
        # It would otherwise stand before every later post, for good.
        log.exception("A request of post %d could not be played again.", post.id)
        is_replayed = False
    if not is_replayed:
        requests.save(db, replace(request, state=RequestState.PLAYED))
        tell_gm_of_post(
            campaign, AlertKind.POST_EDITED, wording.REQUEST_NOT_REPLAYED, post, (request.tag,)
        )
    return True


def _replay(campaign: Campaign, post: InboxPost, request: Request) -> bool:
    asked = read_request(campaign.db, post.author_id, request.tag, post.topic_id)
    ruling = asked and _ruling_in(outbox.words_on_board(campaign.db, request.reference), asked)
    return bool(asked and ruling and not play(campaign, post, request, asked, ruling).refused)


def _ruling_in(words: str, asked: RequestedTag) -> Ruling | None:
    shown = key_of(words)
    # A player's note comes after the heading, and may imitate one.
    found = [
        (shown.find(heading), -len(heading), ruling)
        for ruling in asked.rulings()
        for language in Language
        if (heading := key_of(_heading(asked, ruling, language))) in shown
    ]
    return min(found, key=lambda each: each[:2])[2] if found else None
