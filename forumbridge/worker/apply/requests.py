"""Players' requests: keeping them in step with their post, and playing one.

A request's reference comes from its post, its place and its words, and not from the GM's ruling, so
that it has one reply whatever is tapped after a restore. The reply's first line has the ruling,
and a check code of the figures, by which a replay knows that it gives the same.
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
from forumbridge.worker.replies.figures import figures_of
from forumbridge.worker.replies.queueing import queue_reply
from forumbridge.worker.replies.references import ReplyKind, Subject
from storage.board import inbox, outbox, progress
from storage.board.inbox import InboxPost
from storage.database import Database, dry_run, transaction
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
    db, language = campaign.db, campaign.config.language
    resolution = _resolve(campaign, post, request, asked.ruled(ruling, language))
    if resolution.refused:
        return resolution
    subject = _subject(post.id, request.tag, request.place)
    with_figures = _with_figures(request, resolution)
    code = with_figures.digest(dice_secret(db))
    heading = [f"{_heading(asked, ruling, language)} {wording.request_check(code).say(language)}"]
    if _contradicts_the_board(db, request, code):
        subject = with_figures
        heading.append(wording.REPLACES_THE_OLD_REPLY.say(language))
    block = tuple((Span(text, Style.QUIET),) for text in heading)
    message = replace(resolution.message, blocks=(block, *resolution.message.blocks))
    queue_reply(campaign, post.topic_id, subject, message)
    requests.save(db, replace(request, state=RequestState.PLAYED))
    return resolution


def _resolve(campaign: Campaign, post: InboxPost, request: Request, tag: str) -> Resolution:
    key = f"{post.id}/{progress.get(campaign.db).era}/request {request.place}"
    author = Author(post.author_id, post.author, Role.GM)
    return resolve_post(
        campaign.game(), PostRequest(post.id, post.topic_id, author, (tag,), key=key)
    )


def _with_figures(request: Request, resolution: Resolution) -> Subject:
    subject = _subject(request.post_id, request.tag, request.place)
    return replace(subject, figures=figures_of(resolution.results))


def _contradicts_the_board(db: Database, request: Request, code: str) -> bool:
    shown = outbox.words_on_board(db, request.reference)
    return bool(shown) and code not in shown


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
        requests.save(db, replace(request, state=RequestState.WAITING))
    return True


def _replay(campaign: Campaign, post: InboxPost, request: Request) -> bool:
    db = campaign.db
    asked = read_request(db, post.author_id, request.tag, post.topic_id)
    ruling = asked and published_ruling(db, request, asked)
    if not (asked and ruling):
        return False
    with dry_run(db):
        tried = _resolve(campaign, post, request, asked.ruled(ruling, campaign.config.language))
    # The GM may have had the reply replaced, after an earlier restore.
    with_figures, secret = _with_figures(request, tried), dice_secret(db)
    is_replaced = with_figures.reference(secret) in outbox.references_on_board(db, post.id)
    differs = _contradicts_the_board(db, request, with_figures.digest(secret))
    if tried.refused or (differs and not is_replaced):
        return False
    play(campaign, post, request, asked, ruling)
    return True


def published_ruling(db: Database, request: Request, asked: RequestedTag) -> Ruling | None:
    """As the reply that the database has forgotten gives it."""
    shown = key_of(outbox.words_on_board(db, request.reference))
    # A player's note comes after the heading, and may imitate one.
    found = [
        (shown.find(heading), -len(heading), ruling)
        for ruling in asked.rulings()
        for language in Language
        if (heading := key_of(_heading(asked, ruling, language))) in shown
    ]
    return min(found, key=lambda each: each[:2])[2] if found else None
