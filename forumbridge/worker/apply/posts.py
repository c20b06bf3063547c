"""Step two: run the due posts in id order, one transaction each. No network."""

import logging
from dataclasses import replace
from datetime import timedelta

from forumbridge.game.posts.resolving import (
    PostRequest,
    Resolution,
    player_tags,
    resolve_post,
    tags_in,
)
from forumbridge.game.tags.authors import Author, Role
from forumbridge.language import Text
from forumbridge.message import Message, line
from forumbridge.worker.apply import wording
from forumbridge.worker.apply.replay import AnsweredOtherwise, earlier_answer
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.collect.edits import begins_with, same_tags, without
from forumbridge.worker.collect.rereading import with_next_reread
from forumbridge.worker.replies.queueing import queue_reply
from forumbridge.worker.replies.references import ReplyKind, Subject
from forumbridge.worker.round import Round
from forumbridge.worker.status.alerting import tell_gm_of_post
from storage import alerts, inbox, outbox, rulebooks
from storage.alerts import AlertKind
from storage.database import transaction
from storage.errors import StorageError
from storage.inbox import InboxPost, PostState

log = logging.getLogger(__name__)

PLAYER_REPLIES_AN_HOUR = 5
ROLLING_PLAYER_REPLIES_AN_HOUR = 20


def apply_due_posts(campaign: Campaign, round_: Round) -> None:
    while not round_.stopping.is_set() and apply_next_post(campaign):
        pass


def apply_next_post(campaign: Campaign) -> bool:
    """False when no post is due."""
    with transaction(campaign.db):
        post = inbox.next_due(campaign.db)
        if post:
            apply_post(campaign, post)
    return post is not None


def apply_post(campaign: Campaign, post: InboxPost) -> None:
    """Call it inside the transaction in which ``post`` was read."""
    try:
        with transaction(campaign.db):
            after = _outcome(campaign, post)
    except StorageError:
        raise
    except AnsweredOtherwise:
        after = _set_aside(campaign, post, wording.ANSWERED_OTHERWISE, _tags(campaign, post))
    except Exception as error:
        log.exception("Post %d could not be applied.", post.id)
        after = _set_aside(campaign, post, wording.crashed(error), ())
    after = replace(after, approved=False)
    if after.reread_at or after.state is PostState.REFUSED:
        after = with_next_reread(campaign, after)
    inbox.save(campaign.db, after)


def _tags(campaign: Campaign, post: InboxPost) -> tuple[str, ...]:
    tags, old = (tags_in(text, campaign.db, post.topic_id) for text in (post.text, post.old_text))
    return without(tags, old)


def _outcome(campaign: Campaign, post: InboxPost) -> InboxPost:
    for kind in (AlertKind.POST_WAITING, AlertKind.POST_REFUSED, AlertKind.UNTRUSTED_TAGS):
        alerts.clear(campaign.db, kind, post.id)
    written = _tags(campaign, post)
    tags = _permitted_tags(campaign, post, written)
    if same_tags(tags, post.ran_tags):
        left_out = written and not tags
        return replace(post, state=PostState.IGNORED if left_out else PostState.SETTLED)
    if not begins_with(tags, post.ran_tags):
        return _flag_edit(campaign, post, tags)
    if not post.approved:
        if answer := earlier_answer(campaign.db, post, tags):
            return _replay(campaign, post, tags, answer)
        if post.refused_tags and _may_be_posted_again(campaign, post, tags):
            return _set_aside(campaign, post, wording.MAYBE_POSTED_AGAIN, tags)
        if _asks_too_often(campaign, post):
            return _set_aside(campaign, post, wording.too_often(_replies_an_hour(campaign)), tags)
    return _answer(campaign, post, tags, _resolve(campaign, post, tags))


def _permitted_tags(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> tuple[str, ...]:
    if campaign.trusts(post.author_id):
        return tags
    own = player_tags(campaign.db, post.author_id, tags, post.topic_id) if post.author_id else ()
    if others := tuple(tag for tag in tags if tag not in own):
        text = wording.untrusted(post.author, post.author_id)
        tell_gm_of_post(campaign, AlertKind.UNTRUSTED_TAGS, text, post, others)
    return own


def _resolve(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> Resolution:
    request = PostRequest(
        post_id=post.id,
        topic_id=post.topic_id,
        author=Author(post.author_id, post.author, campaign.role_of(post.author_id)),
        tags=tags[len(post.ran_tags) :],
        first_die=post.dice_used,
        pasted=post.pasted,
    )
    return resolve_post(campaign.game(), request)


def _answer(
    campaign: Campaign, post: InboxPost, tags: tuple[str, ...], resolution: Resolution
) -> InboxPost:
    kind = ReplyKind.REFUSAL if resolution.refused else ReplyKind.RESULT
    subject = Subject(kind, post.id, tags)
    queue_reply(campaign, post.topic_id, subject, resolution.message, by_hand=post.pasted)
    log.info("Post %d is %s.", post.id, "refused" if resolution.refused else "resolved")
    if resolution.refused:
        tell_gm_of_post(campaign, AlertKind.POST_REFUSED, wording.REFUSED, post, tags)
        return replace(post, state=PostState.REFUSED, refused_tags=tags)
    dice_used = post.dice_used + resolution.dice_used
    return replace(
        post, state=PostState.SETTLED, ran_tags=tags, refused_tags=(), dice_used=dice_used
    )


def _replay(
    campaign: Campaign, post: InboxPost, tags: tuple[str, ...], answer: Subject
) -> InboxPost:
    """After a restore: do just what the reply on the board says was done."""
    answered = tuple(answer.tags)
    resolution = _resolve(campaign, post, answered)
    if resolution.refused != (answer.kind is ReplyKind.REFUSAL):
        raise AnsweredOtherwise
    after = _answer(campaign, post, answered, resolution)
    return replace(after, state=PostState.DUE) if len(answered) < len(tags) else after


def _flag_edit(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> InboxPost:
    tell_gm_of_post(campaign, AlertKind.POST_EDITED, wording.EDITED, post, tags)
    notice = Message(((line(wording.edit_notice(post.id).say(campaign.config.language)),),))
    # The same subject each time, so the topic is told once however often the post changes.
    subject = Subject(ReplyKind.NOTICE, post.id, nonce="edited")
    queue_reply(campaign, post.topic_id, subject, notice, by_hand=post.pasted)
    return replace(post, state=PostState.SETTLED)


def _set_aside(
    campaign: Campaign, post: InboxPost, reason: Text, tags: tuple[str, ...]
) -> InboxPost:
    tell_gm_of_post(campaign, AlertKind.POST_WAITING, reason, post, tags)
    return replace(post, state=PostState.WAITING)


def _may_be_posted_again(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> bool:
    """A GM who mends a refused post may also have posted its tags anew."""
    return any(
        later.ran_tags or (later.state is PostState.DUE and same_tags(_tags(campaign, later), tags))
        for later in inbox.later_in_topic(campaign.db, post)
        if campaign.trusts(later.author_id) or later.author_id == post.author_id
    )


def _replies_an_hour(campaign: Campaign) -> int:
    players_roll = rulebooks.current(campaign.db).players_roll
    return ROLLING_PLAYER_REPLIES_AN_HOUR if players_roll else PLAYER_REPLIES_AN_HOUR


def _asks_too_often(campaign: Campaign, post: InboxPost) -> bool:
    if post.author_id is None or campaign.role_of(post.author_id) is not Role.PLAYER:
        return False
    since = campaign.clock() - timedelta(hours=1)
    return outbox.count_for_author(campaign.db, post.author_id, since) >= _replies_an_hour(campaign)
