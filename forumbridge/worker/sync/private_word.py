"""Sending private messages, each at most once, and wording the GM's note about a short post."""

from dataclasses import replace

from forumbridge.alert_kinds import AlertKind
from forumbridge.errors import ForumbridgeError
from forumbridge.forum.abilities import SendsMessages
from forumbridge.forum.board import Form
from forumbridge.forum.delivery import SendResult
from forumbridge.forum.markup.render import render
from forumbridge.game.game import Game
from forumbridge.game.results import message_of
from forumbridge.game.vocabulary import bonus_label
from forumbridge.language import Text
from forumbridge.message import Message, Span, Style, line
from forumbridge.phrases import phrase
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.messages import link_to, title_of
from forumbridge.worker.scenes import POSTS_REMEMBERED
from forumbridge.worker.sync.attempt import NOT_OFFERED, Attempt, Blocked, failure_of
from rules.rulebook import Rulebook
from storage import alerts, private_notes, scenes, sync
from storage.database import transaction
from storage.private_notes import NoteState, PrivateNote
from storage.sync import Part

# Some ten minutes, which outlasts any flood control. It is a full inbox, and would hold up others.
MOST_POSTPONEMENTS = 7

_STATES = {
    SendResult.STORED: NoteState.SENT,
    SendResult.NOT_NOW: NoteState.PENDING,
    SendResult.REFUSED: NoteState.REFUSED,
}
_TURNED_OFF = phrase("The bot's private messages are turned off. Turn them on in the settings.")
_ONLY_ONCE = phrase("That post has had its private note already: the bot does not send two.")
_ANSWER_THE_GM = phrase("Please answer them directly: the bot does not read its messages.")
_UNSURE = phrase(
    "The board did not say whether it sent the note, and the bot will not send it again. Look in "
    "its account's outbox."
)


def queue_note(campaign: Campaign, note: PrivateNote) -> None:
    db = campaign.db
    if not campaign.config.sync.private_word:
        raise ForumbridgeError(_TURNED_OFF)
    with transaction(db):
        earlier = private_notes.get(db, note.key)
        if earlier and earlier.state is not NoteState.REFUSED:
            raise ForumbridgeError(_ONLY_ONCE)
        private_notes.save(db, note)
        sync.forget_part(db, Part.PRIVATE_NOTES)
        alerts.clear(db, AlertKind.SYNC_FAILED, Part.PRIVATE_NOTES)


def send_notes(attempt: Attempt) -> None:
    blocked = None
    config = attempt.campaign.config
    for note in private_notes.pending(attempt.campaign.db):
        if not (config.private_messages if note.subject else config.sync.private_word):
            continue
        attempt.check_time()
        try:
            _send(attempt, note)
        except Blocked as error:
            blocked = error
    if blocked:
        raise blocked


def _send(attempt: Attempt, note: PrivateNote) -> None:
    campaign, board = attempt.campaign, attempt.campaign.board
    if not isinstance(board, SendsMessages):
        raise Blocked(NOT_OFFERED)
    attempt.wait_for_flood_control()
    delivery = board.message_form(note.account_id)
    if isinstance(delivery, Form):
        words = (note.subject, note.text) if note.subject else _words(campaign, note)
        # Stored before the request: if the process dies now, nobody knows what the board did.
        private_notes.save(campaign.db, replace(note, state=NoteState.UNSURE))
        delivery = board.send_message(delivery, *words)
    is_hopeless = attempt.failures >= MOST_POSTPONEMENTS and not attempt.has_advanced
    if delivery.result is SendResult.NOT_NOW and is_hopeless and not delivery.busy:
        delivery, attempt.has_advanced = replace(delivery, result=SendResult.REFUSED), True
    state = _STATES.get(delivery.result, NoteState.UNSURE)
    private_notes.save(campaign.db, replace(note, state=state))
    if state is NoteState.UNSURE:
        raise Blocked(_UNSURE)
    if state is not NoteState.SENT:
        # The wait between two messages may be longer than between posts, and must hold up no reply.
        raise failure_of(delivery)
    attempt.require_stored(delivery)


def _words(campaign: Campaign, note: PrivateNote) -> tuple[str, str]:
    """Return the subject and the BBCode.

    MyBB refuses a message that is the same as an earlier one.
    """
    language, gm = campaign.config.language, _gm_name(campaign, note.topic_id)
    title = title_of(campaign, note.topic_id)
    subject = phrase("Your post in “{title}”", title=title)
    signed = phrase("From {gm}.", gm=gm) + _ANSWER_THE_GM
    sender, link = (
        line(Span(signed.say(language), Style.QUIET)),
        link_to(campaign, note.topic_id, note.post_id),
    )
    message = Message((tuple(map(line, note.text.splitlines())), (sender,), (link,)))
    return subject.say(language), render(message, campaign.markup)


def _gm_name(campaign: Campaign, topic_id: int) -> Text | str:
    posts = scenes.latest_posts(campaign.db, topic_id, POSTS_REMEMBERED)
    names = (post.author for post in posts if post.author_id in campaign.config.forum.gm_ids)
    return next(names, phrase("your GM"))


def _reward(rulebook: Rulebook) -> Text | str:
    if rulebook.bonus is None:
        return ""
    label = bonus_label(rulebook)
    return phrase(", and can earn you the {x}", x=label)


def short_post_words(game: Game, name: str) -> Message:
    paragraphs = [
        phrase("Hello,"),
        phrase(
            "Thank you for your last post as {name}. I found it a little short: a few more lines "
            "on what the character does, says or thinks would give the others something to build "
            "on{reward}.",
            reward=_reward(game.rulebook),
            name=name,
        ),
        phrase(
            "There is no penalty, of course. If you are short of time or ideas, let us talk. See "
            "you in the game!"
        ),
    ]
    return message_of([[[paragraph]] for paragraph in paragraphs], game.language)
