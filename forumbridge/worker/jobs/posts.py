"""Step two: run the due posts in id order, one transaction each. No network."""

import logging
from dataclasses import replace
from datetime import timedelta
from functools import partial

from forumbridge.alert_kinds import AlertKind
from forumbridge.errors import ForumbridgeError
from forumbridge.forum.sections import digest
from forumbridge.game.features.recruits import approves
from forumbridge.game.posts.requests import read_request
from forumbridge.game.posts.resolving import Resolution, player_tags, tags_in
from forumbridge.game.posts.running import with_left_aside
from forumbridge.game.tags.authors import Role
from forumbridge.language import Text
from forumbridge.message import Message, line
from forumbridge.phrases import phrase
from forumbridge.worker import messages
from forumbridge.worker.alerts import tell_gm, tell_gm_of_post
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.collect.rereading import with_next_reread
from forumbridge.worker.jobs import pasted, requests
from forumbridge.worker.jobs.job import REPLACES_THE_OLD_REPLY, Tags, all_or_nothing, post_job
from forumbridge.worker.jobs.replay import (
    AnsweredOtherwise,
    forgotten_references,
    list_unmatched_replies,
    matching_answer,
    may_have_been_settled,
    unused_refusal,
)
from forumbridge.worker.post_tags import as_when_run, begins_with, resembles, same_tags, written
from forumbridge.worker.references import (
    ReplyKind,
    Subject,
    edit_notice_subject,
    is_a_result,
    opens_an_answer,
)
from forumbridge.worker.replies import drop_held_refusals, parts_on_board, queue_reply
from forumbridge.worker.round import Round
from storage import alerts, inbox, outbox, rulebooks, scenes
from storage.database import transaction
from storage.inbox import InboxPost, PostState
from storage.outbox import ReplyState
from storage.secret import dice_secret

log = logging.getLogger(__name__)

REFUSED = phrase(
    "This post was refused; the bot's reply says why. Edit its tags, or mend the sheets and run it "
    "again."
)
EDITED = phrase(
    "The tags of this post changed after they were resolved. Nothing was run again. To change a "
    "roll, correct it or void it."
)
MAYBE_POSTED_AGAIN = phrase(
    "This refused post was edited, but a later post in the topic has tags. Run it only if you have "
    "not posted it again."
)
PRESENTATION_EDITED = phrase(
    "The presentation was edited, perhaps after your post. Read it again, then run the post: the "
    "sheet will be made from its new version."
)
ANSWERED_OTHERWISE = phrase(
    "The bot answered this post before the restore, and its reply would now be different: the "
    "tags, the sheets or the rules are no longer the same. Put them back as they were, then run "
    "the post. Otherwise, running it publishes a new reply, with the same dice."
)
PASSED_OVER = phrase(
    "Before the restore, the bot answered later posts, and not this one. Run it only if you had "
    "not put it aside."
)
NOT_AS_PASTED = phrase(
    "On the board, this post does not have the tags that you pasted. Only those were run. Edit the "
    "post so that it shows them."
)

REPEATED = phrase(
    "This post repeats the tags of the one before, which was still waiting for its reply: they are "
    "played only once. To play them again, post them again now."
)


def maybe_pasted(post_id: int) -> Text:
    return phrase(
        "You have already pasted these tags, with the link of post {post_id}. If this is the post "
        "that you meant, ignore it: running it would apply them a second time.",
        post_id=str(post_id),
    )


def edit_notice(post_id: int) -> Text:
    return phrase(
        "The tags of post {post_id} were changed after they were resolved. The results already "
        "given stand, and no die is rolled again.",
        post_id=str(post_id),
    )


def untrusted(author: str, author_id: int | None) -> Text:
    who = phrase("{name} (account {n})", name=author, n=str(author_id)) if author_id else author
    return phrase(
        "{who} is neither a GM nor an NPC account, so these tags were not run. If that is an "
        "oversight, add the account in the settings, then run the post.",
        who=who,
    )


def too_often(author: str, limit: int) -> Text:
    return phrase(
        "{author} has already had {limit} replies within the hour. Their later posts wait for you.",
        author=author,
        limit=limit,
    )


def crashed(error: Exception) -> Text:
    name = type(error).__name__
    return phrase(
        "This post caused an internal error ({name}) and none of it was applied. Post its tags "
        "again more simply, and please report the error with the log.",
        name=name,
    )


PLAYER_REPLIES_AN_HOUR = 5
ROLLING_PLAYER_REPLIES_AN_HOUR = 20
_MOST_HOURS_COUNTED = 10


def apply_due_posts(campaign: Campaign, round_: Round) -> None:
    while not round_.stopping.is_set() and apply_next_post(campaign):
        pass
    list_unmatched_replies(campaign)


def apply_next_post(campaign: Campaign) -> bool:
    """Run the next due post or forgotten request. Return False when there is none."""
    with transaction(campaign.db):
        if requests.replay_next_forgotten(campaign):
            return True
        post = inbox.next_due(campaign.db)
        if post:
            apply_post(campaign, post)
    return post is not None


def apply_post(campaign: Campaign, post: InboxPost) -> None:
    """Run a post, inside the transaction in which it was read."""
    after = all_or_nothing(campaign, post, partial(_applied, campaign, post))
    if isinstance(after, Exception):
        after = _set_aside(campaign, post, crashed(after), ())
    after = replace(after, approved=False)
    if after.reread_at or after.state is PostState.REFUSED:
        after = with_next_reread(campaign, after)
    inbox.save(campaign.db, after)


def _applied(campaign: Campaign, post: InboxPost) -> InboxPost:
    tags, left_aside = written(campaign, post, post.text)
    return _outcome(campaign, post, requests.not_played(campaign.db, post, tags), left_aside)


def _tags(campaign: Campaign, post: InboxPost) -> tuple[str, ...]:
    return requests.not_played(campaign.db, post, written(campaign, post, post.text).tags)


def _outcome(campaign: Campaign, post: InboxPost, asked: Tags, aside: Tags) -> InboxPost:
    outdated = AlertKind.POST_WAITING, AlertKind.POST_REFUSED, AlertKind.UNTRUSTED_TAGS
    alerts.clear_each(campaign.db, outdated, post.id)
    post = pasted.without_misplaced_paste(campaign, post, asked)
    tags = as_when_run(campaign, post, _permitted_tags(campaign, post, asked))
    if same_tags(tags, post.ran_tags):
        _tell_of_left_aside(campaign, post, aside)
        left_out = asked and not tags
        return replace(post, state=PostState.IGNORED if left_out else PostState.SETTLED)
    if not begins_with(tags, post.ran_tags):
        return _flag_edit(campaign, post, tags)
    repeat = Subject(ReplyKind.REFUSAL, post.id, tags, "repeat")
    if not post.approved and _is_a_repeat(campaign, post, repeat):
        if _asks_too_often(campaign, post) and not outbox.references_on_board(campaign.db, post.id):
            return _set_aside_with_the_others(campaign, post)
        _queue(campaign, post, repeat, _one_line(campaign, REPEATED))
        return replace(post, state=PostState.SETTLED)
    try:
        if answer := matching_answer(campaign, post, tags):
            return _replay(campaign, post, tags, answer)
    except AnsweredOtherwise:
        if not post.approved:
            return _set_aside(campaign, post, ANSWERED_OTHERWISE, tags)
    if not post.approved and _asks_too_often(campaign, post):
        return _set_aside_with_the_others(campaign, post)
    if not post.approved and (reason := _reason_to_wait(campaign, post, tags)):
        return _set_aside(campaign, post, reason, tags)
    return _run(campaign, post, tags, aside)


def _is_a_repeat(campaign: Campaign, post: InboxPost, repeat: Subject) -> bool:
    """Tell whether its author, seeing no reply, has only posted the same tags again."""
    db, earlier = campaign.db, inbox.last_answered_by(campaign.db, post)
    if post.ran_tags or post.refused_tags or post.pasted or earlier is None:
        return False
    if not same_tags(repeat.tags, earlier.ran_tags or earlier.refused_tags):
        return False
    # After a restore, the board says what was decided.
    if shown := outbox.references_on_board(db, post.id):
        return repeat.reference(dice_secret(db)) in shown
    answers = [x for x in outbox.for_post(db, earlier.id) if opens_an_answer(x.reference)]
    posted = (ReplyState.CONFIRMED, ReplyState.DISMISSED)
    return any(x.state not in posted or x.sent_after_post >= post.id for x in answers[-1:])


def _run(campaign: Campaign, post: InboxPost, tags: Tags, aside: Tags) -> InboxPost:
    job = post_job(campaign, post, tags)
    if replaced := list(filter(is_a_result, forgotten_references(campaign.db, post.id))):
        job = job.as_shown(campaign, "\n".join(parts_on_board(campaign.db, replaced[-1])[0]))
    resolution = job.run(campaign)
    if resolution.is_prose:
        _tell_of_left_aside(campaign, post, aside)
        return replace(post, state=PostState.SETTLED, refused_tags=())
    message = with_left_aside(resolution.message, aside, campaign.config.language)
    resolution = replace(resolution, message=message)
    if resolution.refused:
        return _refuse(campaign, post, tags, message)
    if replaced:
        heading = _one_line(campaign, REPLACES_THE_OLD_REPLY)
        resolution = replace(
            resolution,
            message=replace(resolution.message, blocks=heading.blocks + resolution.message.blocks),
        )
    return _answer(campaign, post, job.answered_by(resolution), resolution)


def _tell_of_left_aside(campaign: Campaign, post: InboxPost, aside: Tags) -> None:
    """Answer a post that has nothing to run with the grey line alone."""
    if not aside or may_have_been_settled(campaign.db, post):
        return
    message = with_left_aside(Message(()), aside, campaign.config.language)
    _queue(campaign, post, Subject(ReplyKind.REFUSAL, post.id, aside, "left aside"), message)


def _reason_to_wait(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> Text | None:
    if post.refused_tags and _may_be_posted_again(campaign, post, tags):
        return MAYBE_POSTED_AGAIN
    first = scenes.presentation_in(campaign.db, post.topic_id)
    if first and post.id <= first.edited_by_post and approves(tags[len(post.ran_tags) :]):
        return PRESENTATION_EDITED
    if may_have_been_settled(campaign.db, post):
        return PASSED_OVER
    paste = pasted.claim_paste(campaign, post, tags)
    return maybe_pasted(paste.post_id) if paste else None


def _permitted_tags(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> tuple[str, ...]:
    if campaign.trusts(post.author_id):
        requests.note_requests(campaign.db, post, ())
        return tags
    own = player_tags(campaign.db, post.author_id, tags, post.topic_id) if post.author_id else ()
    not_theirs = tuple(tag for tag in tags if tag not in own)
    if others := requests.note_requests(campaign.db, post, not_theirs):
        text = untrusted(post.author, post.author_id)
        tell_gm_of_post(campaign, AlertKind.UNTRUSTED_TAGS, text, post, others)
    return own


def _answer(
    campaign: Campaign, post: InboxPost, subject: Subject, resolution: Resolution
) -> InboxPost:
    tags = tuple(subject.tags)
    reference = subject.reference(dice_secret(campaign.db))
    if reference not in outbox.references_on_board(campaign.db, post.id):
        messages.queue_secret_results(campaign, post, reference, resolution.results)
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
    tell_gm_of_post(campaign, AlertKind.POST_REFUSED, REFUSED, post, tags)
    return replace(post, state=PostState.REFUSED, refused_tags=tags, refusal_digest=reason)


def _queue(campaign: Campaign, post: InboxPost, subject: Subject, message: Message) -> None:
    drop_held_refusals(campaign.db, post.id)
    queue_reply(campaign, post.topic_id, subject, message, by_hand=post.pasted)


def _drop_refusals_mended_by(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> None:
    """A refused post is often mended by posting it again."""
    for alert in alerts.open_in_topic(campaign.db, AlertKind.POST_REFUSED, post.topic_id):
        if alert.subject_id < post.id and resembles(alert.tags, tags):
            alerts.dismiss(campaign.db, alert.kind, alert.subject_id)


def _replay(
    campaign: Campaign, post: InboxPost, tags: tuple[str, ...], answer: Subject
) -> InboxPost:
    """Do just what the reply on the board says was done, after a restore."""
    words, _ = parts_on_board(campaign.db, answer.reference(dice_secret(campaign.db)))
    job = post_job(campaign, post, tuple(answer.tags)).as_shown(campaign, "\n".join(words))
    resolution = job.run(campaign)
    if resolution.refused:
        return _refuse(campaign, post, tags, resolution.message, answer)
    after = _answer(campaign, post, answer, resolution)
    unfinished = replace(after, state=PostState.DUE, ran_text=post.ran_text)
    has_more = begins_with(tags, answer.tags) and len(answer.tags) < len(tags)
    return unfinished if has_more else after


def _flag_edit(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> InboxPost:
    if pasted.was_mended_in_the_paste(campaign, post):
        tell_gm_of_post(campaign, AlertKind.POST_EDITED, NOT_AS_PASTED, post, tags)
        return replace(post, state=PostState.SETTLED)
    tell_gm_of_post(campaign, AlertKind.POST_EDITED, EDITED, post, tags)
    notice = _one_line(campaign, edit_notice(post.id))
    subject = edit_notice_subject(post.id)
    queue_reply(campaign, post.topic_id, subject, notice, by_hand=post.pasted)
    return replace(post, state=PostState.SETTLED)


def _one_line(campaign: Campaign, text: Text) -> Message:
    return Message(((line(text.say(campaign.config.language)),),))


def _set_aside(
    campaign: Campaign, post: InboxPost, reason: Text, tags: tuple[str, ...]
) -> InboxPost:
    tell_gm_of_post(campaign, AlertKind.POST_WAITING, reason, post, tags)
    return replace(post, state=PostState.WAITING)


def _set_aside_with_the_others(campaign: Campaign, post: InboxPost) -> InboxPost:
    """One card stands for all of an author's posts, so that no player can bury the GM."""
    kind, author_id = AlertKind.TOO_MANY_POSTS, post.author_id or 0
    text = too_often(post.author, _replies_an_hour(campaign))
    tell_gm(campaign, kind, text, author_id, topic_id=post.topic_id, post_id=post.id)
    return replace(post, state=PostState.WAITING)


def settle_posts_of(campaign: Campaign, author_id: int, *, run: bool) -> None:
    """Run or drop all the posts that wait because their author asked too often."""
    with transaction(campaign.db):
        for post in inbox.waiting_by(campaign.db, author_id):
            if run:
                apply_post(campaign, replace(post, approved=True))
            else:
                inbox.save(campaign.db, replace(post, state=PostState.IGNORED))
        alerts.clear(campaign.db, AlertKind.TOO_MANY_POSTS, author_id)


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
    # A backlog was written over all the hours for which the bot was away.
    allowed = _replies_an_hour(campaign) * min(max(post.hours_unseen, 1), _MOST_HOURS_COUNTED)
    return outbox.count_for_author(campaign.db, post.author_id, since) >= allowed


_RUNNABLE = (PostState.WAITING, PostState.REFUSED, PostState.IGNORED)


def run_post(campaign: Campaign, post_id: int) -> PostState | None:
    """Run a post that was set aside, refused or ignored. Returns the state that it is now in."""
    with transaction(campaign.db):
        post = inbox.get(campaign.db, post_id)
        if post and post.state in _RUNNABLE:
            _require_permission(campaign, post)
            apply_post(campaign, replace(post, approved=True))
            post = inbox.get(campaign.db, post_id)
    return post.state if post else None


def _require_permission(campaign: Campaign, post: InboxPost) -> None:
    if campaign.trusts(post.author_id):
        return
    tags = tags_in(post.text, campaign.db, post.topic_id)
    if any(read_request(campaign.db, post.author_id, tag, post.topic_id) for tag in tags):
        return
    if not (post.author_id and player_tags(campaign.db, post.author_id, tags, post.topic_id)):
        raise ForumbridgeError(
            phrase(
                "{author} is no GM or NPC account. Add it in the settings first, or post these "
                "tags yourself.",
                author=post.author,
            )
        )
