"""Playing or declining the requests that wait in a topic, as one tag of the GM's post."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from forumbridge.folding import DOUBLE_QUOTES, key_of
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.features.requests import RequestAccepted, RequestDeclined
from forumbridge.game.features.rolls.fields import ruling_in
from forumbridge.game.features.rolls.rolling import RollSkipped
from forumbridge.game.limits import MAX_TAGS
from forumbridge.game.posts import running
from forumbridge.game.posts.requests import RequestedTag, Ruling, read_request, request_key
from forumbridge.game.posts.running import WrongTag
from forumbridge.game.results import Result
from forumbridge.game.tags import who
from forumbridge.game.tags.authors import Author, Role
from forumbridge.game.tags.definition import RunningPost
from forumbridge.game.tags.fields import NOTE, WHO
from forumbridge.game.tags.reading import Reading
from forumbridge.phrases import labelled, quoted
from storage import inbox, requests
from storage.inbox import InboxPost
from storage.requests import Request, RequestState

_MOST_AT_ONCE = 20
_NO_QUOTES = str.maketrans({**dict.fromkeys(DOUBLE_QUOTES, "'"), "[": "(", "]": ")"})


class _Waiting(NamedTuple):
    request: Request
    post: InboxPost
    asked: RequestedTag | None

    @property
    def words(self) -> str:
        """Its tag without brackets or quotes, so that a note can hold it."""
        return self.request.tag[1:-1].strip().translate(_NO_QUOTES)


def decide(post: RunningPost, reading: Reading, accepts: bool) -> list[Result]:
    waiting, db = _waiting(post, reading), post.context.db
    if not accepts:
        for each in waiting:
            requests.save(db, replace(each.request, state=RequestState.DECLINED))
        told = waiting[:_MOST_AT_ONCE]
        return [RequestDeclined(each.post.author, each.words, reading.note) for each in told]
    confirmed = [each for each in waiting if key_of(each.words) == key_of(reading.note)]
    if not confirmed:
        _check_are_as_first_read(reading, waiting)
    if len(waiting := confirmed or waiting) > _MOST_AT_ONCE:
        raise refusal(
            "A tag plays {most} requests at most. Accept them one character at a time.",
            most=_MOST_AT_ONCE,
        )
    ruling = _ruling(post, reading, waiting)
    return [result for each in waiting for result in _play(post, each, ruling)]


def _waiting(post: RunningPost, reading: Reading) -> list[_Waiting]:
    db, own_id = post.context.db, post.context.origin.post_id
    for_everyone = any(x.bearers and x.bearers.is_everyone for x in reading.all(WHO))
    named = (
        []
        if for_everyone
        else list(map(post.context.character, who.everyone(post, reading.names())))
    )
    found, concerned = [], set()
    for request in requests.awaited(db, MAX_TAGS * _MOST_AT_ONCE, post.topic_id):
        asking = inbox.get(db, request.post_id)
        if not asking or request.state is not RequestState.OPEN or (own_id and asking.id > own_id):
            continue
        theirs = {each.id for each in named if each.owner_id == asking.author_id}
        if for_everyone or theirs:
            asked = read_request(db, asking.author_id, request.tag, post.topic_id)
            # One that no longer reads can only be told by its author.
            theirs &= {x for each in asked.reading.bearers for x in each.ids} if asked else theirs
            found += [_Waiting(request, asking, asked)] * bool(for_everyone or theirs)
            concerned |= theirs
    for character in named:
        if character.id not in concerned:
            raise refusal("No request of {name}'s is waiting in this topic.", name=character.name)
    if not found:
        raise refusal("No request is waiting in this topic.")
    return found


def _check_are_as_first_read(reading: Reading, waiting: Sequence[_Waiting]) -> None:
    """The GM may have read other words. To quote the new ones accepts that request alone."""
    for each in waiting:
        if each.request.is_edited:
            error = refusal(
                "{name} has edited their post, which now asks for {words}. Is that what you "
                "accept?",
                name=each.post.author,
                words=quoted(each.words),
            )
            end, notes = len(reading.typed.folded), reading.pieces_of(NOTE)
            fix = f'"{each.words}"' if notes else f' | "{each.words}"'
            raise error.either(fix).at(notes[0].span if notes else (end, end))


def _ruling(post: RunningPost, reading: Reading, waiting: Sequence[_Waiting]) -> dict[str, Any]:
    given = {x: value for x, value in ruling_in(reading, post.rulebook).items() if x != WHO.name}
    given.pop(NOTE.name, None)
    asked = [each.asked for each in waiting if each.asked]
    if "modifier" in given or (given and not any(x.difficulties or x.bonuses for x in asked)):
        raise refusal(
            "Only a roll that is asked for takes a difficulty and a bonus, and nothing else."
        )
    return given


def _play(post: RunningPost, waiting: _Waiting, given: dict[str, Any]) -> list[Result]:
    """Run a request as the GM's own tag, with the dice that are its own however it is accepted."""
    (request, asking, asked), context = waiting, post.context
    if asked is None:
        raise refusal(
            "{words} no longer reads: the sheets or the rules have changed. Decline this request.",
            words=quoted(waiting.words),
        )
    typed = asked.as_typed
    difficulty = given.get("difficulty", typed.difficulty) if asked.difficulties else None
    tag = asked.ruled(
        Ruling(difficulty, given.get("bonus", typed.bonus) if asked.bonuses else 0),
        context.game.language,
    )
    origin = replace(context.origin, author=asking.author, post_id=asking.id)
    inner = replace(
        post,
        context=replace(context, origin=origin),
        author=Author(asking.author_id, asking.author, Role.GM),
        key=request_key(context.db, request),
        next_place=0,
    )
    results = running.run(inner, tag)
    post.unspent = inner.unspent
    if isinstance(results, WrongTag):
        raise GameError(labelled(quoted(waiting.words), results.cause))
    if all(isinstance(each, RollSkipped) for each in results):
        # It waits until its character can roll again.
        return list(results)
    requests.save(context.db, replace(request, state=RequestState.PLAYED))
    return [RequestAccepted(tag[1:-1]), *results]
