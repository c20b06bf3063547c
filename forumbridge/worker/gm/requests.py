"""The GM's tap on a player's request. It holds only for the words that the GM saw."""

from dataclasses import replace

from forumbridge.errors import ForumbridgeError
from forumbridge.game.posts.requests import Ruling, read_request
from forumbridge.game.posts.resolving import Resolution, fingerprint
from forumbridge.language import Text
from forumbridge.worker.apply.requests import play
from forumbridge.worker.campaign import Campaign
from storage.board import inbox
from storage.board.inbox import InboxPost, PostState
from storage.database import Database, transaction
from storage.scenes import requests
from storage.scenes.requests import Request, RequestState

_CHANGED = Text(
    "Le joueur a modifié ou retiré cette demande. Rien n'a été fait : relisez-la.",
    "The player has edited or withdrawn this request. Nothing was done: read it again.",
)
_UNREADABLE = Text(
    "Les fiches ou les règles ont changé, et cette demande ne se lit plus ainsi. Rechargez la "
    "page, ou déclinez-la et postez la balise vous-même.",
    "The sheets or the rules have changed, and this request no longer reads that way. Reload the "
    "page, or decline it and post the tag yourself.",
)


def play_request(
    campaign: Campaign, post_id: int, place: int, seen: str, ruling: Ruling
) -> Resolution | None:
    """None if it was settled already. If it is refused, it stays open."""
    with transaction(campaign.db):
        post, request = _as_seen(campaign.db, post_id, place, seen)
        if request.state.is_settled:
            return None
        asked = read_request(campaign.db, post.author_id, request.tag, post.topic_id)
        if asked is None or ruling not in asked.rulings():
            raise ForumbridgeError(_UNREADABLE)
        return play(campaign, post, request, asked, ruling)


def decline_request(campaign: Campaign, post_id: int, place: int, seen: str) -> bool:
    """False if it was settled already."""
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
