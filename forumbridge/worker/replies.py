"""Putting a reply in the outbox, and what the board or the GM then does with it."""

import logging
import secrets
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from forumbridge.alert_kinds import AlertKind
from forumbridge.errors import ForumbridgeError
from forumbridge.forum.markup.render import PLACE, fitted, render, render_for_a_person, split
from forumbridge.game.composer import carrying, scene_record
from forumbridge.language import Text
from forumbridge.message import Message
from forumbridge.phrases import phrase
from forumbridge.worker.alerts import tell_gm
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.references import (
    ReplyKind,
    Subject,
    answered_post_id,
    kind_of,
    opens_an_answer,
    part_count,
    reference_line,
    roll_numbers_in,
)
from storage import alerts, inbox, ledger, outbox, progress, topics
from storage.database import Database, transaction
from storage.outbox import Hold, Reply, ReplyState
from storage.secret import dice_secret

log = logging.getLogger(__name__)

# Room for the reference, and for the link to the post if the reply comes late.
_OWN_LINES_BYTES = 300
_FOLD_BYTES = 60
_BY_HAND = phrase("Copy this reply and post it in the topic yourself.")


def queue_reply(
    campaign: Campaign,
    topic_id: int,
    subject: Subject,
    message: Message,
    *,
    by_hand: bool = False,
    tells_of_command: int | None = None,
    check: str = "",
) -> None:
    """Queue each part, unless it is in the outbox already. ``by_hand`` leaves it to the GM."""
    db, board, now = campaign.db, campaign.board, campaign.now()
    max_bytes = campaign.config.forum.max_reply_bytes or board.traits.max_post_bytes
    room = max_bytes - _OWN_LINES_BYTES - _FOLD_BYTES * bool(message.working)
    frame, room = fitted(campaign.config.replies.frame, room)
    if campaign.markup.data_address and topic_id and subject.kind is not ReplyKind.REFUSAL:
        message = carrying(message, scene_record(db, topic_id))
    parts = split(message, campaign.markup, room, board.traits.max_pictures - frame.count("[img"))
    secret = dice_secret(db)
    on_board = outbox.references_on_board(db, subject.post_id)
    # It may have been cut into fewer parts then, in another language or layout.
    _, is_whole = parts_on_board(db, subject.reference(secret))
    for number, part in enumerate(parts, start=1):
        reference = subject.reference(secret, number)
        if outbox.by_reference(db, reference):
            continue
        last_line = reference_line(reference, number, len(parts), campaign.config.language, check)
        # The reference stays outside the frame, which may be a quote.
        bbcode, by_hand_bbcode = (
            frame.replace(PLACE, write(part, campaign.markup))
            + "\n\n"
            + write(Message(((last_line,),)), campaign.markup)
            for write in (render, render_for_a_person)
        )
        reply = Reply(
            id=outbox.next_id(db),
            reference=reference,
            topic_id=topic_id,
            post_id=subject.post_id,
            bbcode=bbcode,
            bbcode_by_hand=by_hand_bbcode,
            state=ReplyState.CONFIRMED if is_whole or reference in on_board else ReplyState.PENDING,
            queued_at=now,
            due_at=now,
            tells_of_command=tells_of_command,
        )
        outbox.save(db, reply)
        if by_hand and reply.state is ReplyState.PENDING:
            hold(campaign, reply, _BY_HAND)


def parts_on_board(db: Database, reference: str) -> tuple[list[str], bool]:
    """Return the words of a forgotten reply's parts, and whether the board has them all."""
    first = outbox.words_on_board(db, reference)
    if not first:
        return [], False
    on_board = outbox.references_on_board(db, answered_post_id(reference))
    # Each part has a digest of its own, so the later ones are known by their place.
    after = takewhile(lambda x: not opens_an_answer(x), on_board[on_board.index(reference) + 1 :])
    later = [each for each in after if kind_of(each) is kind_of(reference)]
    parts = [first, *(outbox.words_on_board(db, each) for each in later)]
    return parts, len(parts) >= part_count(first)


def queue_notice(
    campaign: Campaign, topic_id: int, message: Message, post_id: int | None = None
) -> None:
    """Tell a topic of something done on the admin page. Call it in that change's transaction."""
    if post_id is None:
        topic = topics.get(campaign.db, topic_id)
        post_id = topic.cursor if topic else 0
    subject = Subject(ReplyKind.NOTICE, post_id, nonce=secrets.token_hex(8))
    with transaction(campaign.db):
        last = ledger.last_command_id(campaign.db)
        queue_reply(
            campaign, topic_id, subject, message, by_hand=not topic_id, tells_of_command=last
        )


def hold(campaign: Campaign, reply: Reply, reason: Text, why: Hold = Hold.OTHER) -> None:
    with transaction(campaign.db):
        outbox.save(campaign.db, replace(reply, state=ReplyState.HELD, hold=why))
        tell_gm(
            campaign,
            AlertKind.REPLY_HELD,
            reason,
            reply.id,
            topic_id=reply.topic_id,
            post_id=reply.post_id,
        )


def drop_held_refusals(db: Database, post_id: int) -> None:
    """The post has a newer answer, so the GM is no longer asked to post them."""
    for reply in outbox.for_post(db, post_id):
        if reply.state is ReplyState.HELD and kind_of(reply.reference) is ReplyKind.REFUSAL:
            outbox.save(db, replace(reply, state=ReplyState.DISMISSED))
            alerts.clear(db, AlertKind.REPLY_HELD, reply.id)


def confirm(db: Database, reference: str, words: str = "") -> None:
    """The board has the reply with this reference, whether or not the outbox knows of it."""
    with transaction(db):
        reply = outbox.by_reference(db, reference)
        outbox.note_on_board(db, reference, answered_post_id(reference), "" if reply else words)
        if reply is None and kind_of(reference) is not ReplyKind.REFUSAL:
            _reserve(db, roll_numbers_in(words))
        if reply and reply.state is not ReplyState.CONFIRMED:
            outbox.save(db, replace(reply, state=ReplyState.CONFIRMED))
            alerts.clear(db, AlertKind.REPLY_HELD, reply.id)
            log.info("Reply %s stands in topic %d.", reference, reply.topic_id)


def _reserve(db: Database, roll_numbers: Sequence[int]) -> None:
    """A number that the board shows must never go to another roll."""
    state = progress.get(db)
    if state.is_restored:
        progress.update(db, highest_shown_roll=max([state.highest_shown_roll, *roll_numbers]))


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
                phrase("The bot does not know this post's topic. Post the reply yourself.")
            )
        earlier = [x for x in held_to_send(campaign.db, reply.topic_id) if x.id < reply.id]
        for each in (*earlier, reply):
            again = replace(each, topic_id=topic_id, state=ReplyState.UNSURE, due_at=campaign.now())
            outbox.save(campaign.db, replace(again, refusals=0, unknown_fates=0))
            alerts.clear(campaign.db, AlertKind.REPLY_HELD, each.id)


def held_to_send(db: Database, topic_id: int) -> list[Reply]:
    """Return the held replies in order, less those that await a moderator: the board has them."""
    held = outbox.held_in(db, topic_id) if topic_id else []
    return [reply for reply in held if reply.hold is not Hold.MODERATION]


def expect_posting_to_work(db: Database) -> None:
    """What turned the bot's replies away is said to be mended. The next reply will show."""
    with transaction(db):
        while (last := outbox.last_offered(db)) and last.hold and last.state is not ReplyState.HELD:
            outbox.save(db, replace(last, hold=Hold.OTHER))
