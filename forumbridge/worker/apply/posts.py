"""Step two: run the due posts in id order, one transaction each. No network."""

import logging
from dataclasses import replace
from datetime import timedelta
from functools import partial

from forumbridge.forum.sections import digest
from forumbridge.game.posts.left_aside import with_left_aside
from forumbridge.game.posts.resolving import (
    PostRequest,
    Resolution,
    player_tags,
    resolve_post,
)
from forumbridge.game.tags.authors import Author, Role
from forumbridge.game.tags.definitions.approve import approves
from forumbridge.language import Text
from forumbridge.message import Message, line
from forumbridge.worker.apply import pasted, requests, wording
from forumbridge.worker.apply.replay import (
    AnsweredOtherwise,
    forgotten_references,
    matching_answer,
    result_subject,
    unused_refusal,
)
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.collect.edits import begins_with, resembles, same_tags
from forumbridge.worker.collect.post_tags import (
    as_when_run,
    brackets_left_aside,
    note_left_aside,
    written_tags,
)
from forumbridge.worker.collect.rereading import with_next_reread
from forumbridge.worker.replies.queueing import drop_held_refusals, queue_reply
from forumbridge.worker.replies.references import ReplyKind, Subject, is_a_result
from forumbridge.worker.round import Round
from forumbridge.worker.status.alerting import tell_gm_of_post
from storage import rulebooks
from storage.board import alerts, inbox, outbox, progress
from storage.board.alerts import AlertKind
from storage.board.inbox import InboxPost, PostState
from storage.database import dry_run, transaction
from storage.errors import StorageError
from storage.scenes import presentations

log = logging.getLogger(__name__)

PLAYER_REPLIES_AN_HOUR = 5
ROLLING_PLAYER_REPLIES_AN_HOUR = 20


def apply_due_posts(campaign: Campaign, round_: Round) -> None:
    while not round_.stopping.is_set() and apply_next_post(campaign):
        pass


def apply_next_post(campaign: Campaign) -> bool:
    """False when no post is due."""
    with transaction(campaign.db):
        if requests.replay_next_forgotten(campaign):
            return True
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
    except Exception as error:
        log.exception("Post %d could not be applied.", post.id)
        after = _set_aside(campaign, post, wording.crashed(error), ())
    after = replace(after, approved=False)
    if after.reread_at or after.state is PostState.REFUSED:
        after = with_next_reread(campaign, after)
    inbox.save(campaign.db, after)
    note_left_aside(campaign, after)


def _tags(campaign: Campaign, post: InboxPost) -> tuple[str, ...]:
    return requests.not_played(campaign.db, post, written_tags(campaign, post, post.text))


def _outcome(campaign: Campaign, post: InboxPost) -> InboxPost:
    for kind in (AlertKind.POST_WAITING, AlertKind.POST_REFUSED, AlertKind.UNTRUSTED_TAGS):
        alerts.clear(campaign.db, kind, post.id)
    written = _tags(campaign, post)
    is_refused = partial(_would_be_refused, campaign, post, written)
    post = pasted.without_misplaced_paste(campaign, post, written, is_refused)
    tags = as_when_run(campaign, post, _permitted_tags(campaign, post, written))
    if same_tags(tags, post.ran_tags):
        left_out = written and not tags
        return replace(post, state=PostState.IGNORED if left_out else PostState.SETTLED)
    if not begins_with(tags, post.ran_tags):
        return _flag_edit(campaign, post, tags)
    try:
        if answer := matching_answer(campaign.db, post, tags, partial(_resolve, campaign, post)):
            return _replay(campaign, post, tags, answer)
    except AnsweredOtherwise:
        if not post.approved:
            return _set_aside(campaign, post, wording.ANSWERED_OTHERWISE, tags)
    if not post.approved and (reason := _reason_to_wait(campaign, post, tags)):
        return _set_aside(campaign, post, reason, tags)
    return _run(campaign, post, tags)


def _run(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> InboxPost:
    resolution = _resolve(campaign, post, tags)
    if resolution.refused:
        return _refuse(campaign, post, tags, resolution.message)
    if resolution.is_prose:
        return replace(post, state=PostState.SETTLED, refused_tags=())
    if any(map(is_a_result, forgotten_references(campaign.db, post.id))):
        heading = _one_line(campaign, wording.REPLACES_THE_OLD_REPLY)
        resolution = replace(
            resolution,
            message=replace(resolution.message, blocks=heading.blocks + resolution.message.blocks),
        )
    return _answer(campaign, post, result_subject(post.id, tags, resolution), resolution)


def _reason_to_wait(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> Text | None:
    if post.refused_tags and _may_be_posted_again(campaign, post, tags):
        return wording.MAYBE_POSTED_AGAIN
    first = presentations.get(campaign.db, post.topic_id)
    if first and post.id <= first.edited_by_post and approves(tags[len(post.ran_tags) :]):
        return wording.PRESENTATION_EDITED
    if _asks_too_often(campaign, post):
        return wording.too_often(_replies_an_hour(campaign))
    paste = pasted.claim_paste(campaign, post, tags)
    return wording.maybe_pasted(paste.post_id) if paste else None


def _permitted_tags(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> tuple[str, ...]:
    if campaign.trusts(post.author_id):
        requests.note_requests(campaign.db, post, ())
        return tags
    own = player_tags(campaign.db, post.author_id, tags, post.topic_id) if post.author_id else ()
    not_theirs = tuple(tag for tag in tags if tag not in own)
    if others := requests.note_requests(campaign.db, post, not_theirs):
        text = wording.untrusted(post.author, post.author_id)
        tell_gm_of_post(campaign, AlertKind.UNTRUSTED_TAGS, text, post, others)
    return own


def _resolve(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> Resolution:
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
    return resolve_post(campaign.game(), request)


def _would_be_refused(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> bool:
    with dry_run(campaign.db):
        resolution = _resolve(campaign, replace(post, ran_tags=()), tags)
    return resolution.refused


def _answer(
    campaign: Campaign, post: InboxPost, subject: Subject, resolution: Resolution
) -> InboxPost:
    tags = tuple(subject.tags)
    _queue(campaign, post, subject, resolution.message)
    log.info("Post %d is resolved.", post.id)
    pasted.note_run(campaign, post, tags)
    _drop_refusals_mended_by(campaign, post, tags)
    dice_used = post.dice_used + resolution.dice_used
    post = replace(post, ran_text=post.text)
    return replace(
        post, state=PostState.SETTLED, ran_tags=tags, refused_tags=(), dice_used=dice_used
    )


def _refuse(
    campaign: Campaign,
    post: InboxPost,
    tags: tuple[str, ...],
    message: Message,
    subject: Subject | None = None,
) -> InboxPost:
    """The topic is told again only if the tags or the reason are new."""
    reason = digest([message.plain()])
    if reason != post.refusal_digest or not same_tags(tags, post.refused_tags):
        _queue(campaign, post, subject or unused_refusal(campaign.db, post.id, tags), message)
    log.info("Post %d is refused.", post.id)
    tell_gm_of_post(campaign, AlertKind.POST_REFUSED, wording.REFUSED, post, tags)
    return replace(post, state=PostState.REFUSED, refused_tags=tags, refusal_digest=reason)


def _queue(campaign: Campaign, post: InboxPost, subject: Subject, message: Message) -> None:
    drop_held_refusals(campaign.db, post.id)
    aside = brackets_left_aside(campaign, post, since=post.ran_text)
    message = with_left_aside(message, aside, campaign.config.language)
    queue_reply(campaign, post.topic_id, subject, message, by_hand=post.pasted)


def _drop_refusals_mended_by(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> None:
    """A refused post is often mended by posting it again."""
    for alert in alerts.open_in_topic(campaign.db, AlertKind.POST_REFUSED, post.topic_id):
        if alert.subject_id < post.id and resembles(alert.tags, tags):
            alerts.dismiss(campaign.db, alert.kind, alert.subject_id)


def _replay(
    campaign: Campaign, post: InboxPost, tags: tuple[str, ...], answer: Subject
) -> InboxPost:
    """After a restore: do just what the reply on the board says was done."""
    resolution = _resolve(campaign, post, tuple(answer.tags))
    if resolution.refused:
        return _refuse(campaign, post, tags, resolution.message, answer)
    after = _answer(campaign, post, answer, resolution)
    unfinished = replace(after, state=PostState.DUE, ran_text=post.ran_text)
    return unfinished if len(answer.tags) < len(tags) else after


def _flag_edit(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> InboxPost:
    if pasted.was_mended_in_the_paste(campaign, post):
        tell_gm_of_post(campaign, AlertKind.POST_EDITED, wording.NOT_AS_PASTED, post, tags)
        return replace(post, state=PostState.SETTLED)
    tell_gm_of_post(campaign, AlertKind.POST_EDITED, wording.EDITED, post, tags)
    notice = _one_line(campaign, wording.edit_notice(post.id))
    # The same subject each time, so the topic is told once however often the post changes.
    subject = Subject(ReplyKind.NOTICE, post.id, nonce="edited")
    queue_reply(campaign, post.topic_id, subject, notice, by_hand=post.pasted)
    return replace(post, state=PostState.SETTLED)


def _one_line(campaign: Campaign, text: Text) -> Message:
    return Message(((line(text.say(campaign.config.language)),),))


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
    since = campaign.now() - timedelta(hours=1)
    return outbox.count_for_author(campaign.db, post.author_id, since) >= _replies_an_hour(campaign)
