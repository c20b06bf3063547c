"""The GM's clicks that settle an alert. A second click on the same button changes nothing."""

from dataclasses import replace

from forumbridge.errors import ForumbridgeError
from forumbridge.game.posts.requests import read_request
from forumbridge.game.posts.resolving import player_tags, tags_in
from forumbridge.language import Text
from forumbridge.worker.apply.posts import apply_post
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.gm.fresh_start import carry_on
from storage.board import alerts, inbox, outbox
from storage.board.alerts import AlertKind
from storage.board.inbox import InboxPost, PostState
from storage.board.outbox import Hold, Reply, ReplyState
from storage.database import Database, transaction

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
            Text(
                f"{post.author} n'est pas un compte MJ ou PNJ. Ajoutez-le d'abord dans les "
                "réglages, ou republiez ces balises vous-même.",
                f"{post.author} is no GM or NPC account. Add it in the settings first, or post "
                "these tags yourself.",
            )
        )


def retry_reply(campaign: Campaign, reply_id: int) -> None:
    """Send a held reply after those held before it in its topic, unless the board has them."""
    with transaction(campaign.db):
        reply = outbox.get(campaign.db, reply_id)
        if reply is None or reply.state is not ReplyState.HELD:
            return
        post = inbox.get(campaign.db, reply.post_id)
        topic_id = reply.topic_id or (post.topic_id if post else 0)
        if not topic_id:
            raise ForumbridgeError(
                Text(
                    "Le bot ne connaît pas le sujet de ce message. Publiez la réponse vous-même.",
                    "The bot does not know this post's topic. Post the reply yourself.",
                )
            )
        earlier = [x for x in held_to_send(campaign.db, reply.topic_id) if x.id < reply.id]
        for each in (*earlier, reply):
            again = replace(each, topic_id=topic_id, state=ReplyState.UNSURE, due_at=campaign.now())
            outbox.save(campaign.db, replace(again, refusals=0, unknown_fates=0))
            alerts.clear(campaign.db, AlertKind.REPLY_HELD, each.id)


def held_to_send(db: Database, topic_id: int) -> list[Reply]:
    """In order. The board already has those that await a moderator."""
    held = outbox.held_in(db, topic_id) if topic_id else []
    return [reply for reply in held if reply.hold is not Hold.MODERATION]


def expect_posting_to_work(db: Database) -> None:
    """What turned the bot's replies away is said to be mended. The next reply will show."""
    with transaction(db):
        while (last := outbox.last_offered(db)) and last.hold and last.state is not ReplyState.HELD:
            outbox.save(db, replace(last, hold=Hold.OTHER))


def dismiss(campaign: Campaign, kind: AlertKind, subject_id: int) -> None:
    """Hide the alert. A held reply is then never sent, and a waiting post never run."""
    db = campaign.db
    with transaction(db):
        if kind is AlertKind.REPLY_HELD:
            reply = outbox.get(db, subject_id)
            if reply and reply.state is ReplyState.HELD:
                outbox.save(db, replace(reply, state=ReplyState.DISMISSED))
            alerts.clear(db, kind, subject_id)
            return
        if kind is AlertKind.BOARD_REWOUND:
            carry_on(campaign)
        post = inbox.get(db, subject_id) if kind is AlertKind.POST_WAITING else None
        if post and post.state is PostState.WAITING:
            inbox.save(db, replace(post, state=PostState.IGNORED))
        alerts.dismiss(db, kind, subject_id)
