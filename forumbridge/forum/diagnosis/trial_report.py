"""The steps of the posting test, in words."""

from forumbridge.forum.board import Post, Theme
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.diagnosis.connection import Step
from forumbridge.forum.posts.trial_message import TrialMessage
from forumbridge.phrases import phrase

SENDING = phrase("Posting the test message")
READING = phrase("Reading the author and the text")
VISIBLE = phrase("Shown without moderation")
QUOTES = phrase("Quotes and code left out")
SIGNATURE = phrase("Signatures left out")
ESCAPING = phrase("Escaping of text")
ACCENTS = phrase("Accents")

_REPORT = phrase(
    'Download the unreadable page (its link, or "check --save-page FILE") and attach it to a '
    "bug report."
)


def not_sent(delivery: Delivery) -> Step:
    if delivery.result is SendResult.NOT_NOW and delivery.reason:
        again = phrase("Run the test again in a minute.")
        return Step(SENDING, False, delivery.reason + again)
    return Step(SENDING, False, delivery.reason)


def visibility(post: Post | None, delivery: Delivery) -> Step:
    if post is not None:
        return Step(VISIBLE, True)
    if delivery.result is SendResult.MODERATED:
        return Step(VISIBLE, False, delivery.reason)
    absent = phrase(
        "The test message does not show in the topic. If it awaits approval, exempt the bot's "
        "account from moderation, then run the test again."
    )
    return Step(VISIBLE, False, delivery.reason + absent if delivery.reason else absent)


def reading(whole: bool, theme: Theme, page: bytes) -> Step:
    if not whole:
        remedy = phrase(
            "The bot does not find its name and its text in its own post. In the topic template, "
            "give each an element of its own with a class, then run the test again."
        )
        return Step(READING, False, remedy, page)
    if not (theme.author and theme.body):
        return Step(READING, True)
    learnt = phrase('Author: "{author}". Text: "{body}".', author=theme.author, body=theme.body)
    return Step(READING, True, learnt)


def quotes(probe: TrialMessage, post: Post, page: bytes) -> Step:
    if probe.shows_bbcode(post.text):
        remedy = phrase(
            "BBCode is shown as typed. Turn it on for the board and in the bot's profile."
        )
        return Step(QUOTES, False, remedy, page)
    if probe.leaks_quote_or_code(post.text):
        risk = phrase("A quoted tag would be run on this board.")
        return Step(QUOTES, False, risk + _REPORT, page)
    return Step(QUOTES, True)


def signature(probe: TrialMessage, post: Post, seen: bool, page: bytes) -> Step:
    if probe.has_more_after(post.text):
        remedy = phrase(
            "The signature is read as part of the post. In the topic template, wrap it in <div "
            'class="signature_div">…</div>, then run the test again.'
        )
        return Step(SIGNATURE, False, remedy, page)
    untested = phrase(
        "Nothing is read after the message, but no signature was recognised there. If the bot has "
        "none, this is untested: give it one, then run the test again."
    )
    return Step(SIGNATURE, True, None if seen else untested)


def escaping(entities_hold: bool, look_alikes_hold: bool, page: bytes) -> Step:
    if entities_hold:
        return Step(ESCAPING, True)
    if look_alikes_hold:
        fallback = phrase(
            "This board does not honour numeric entities, so the bot will replace brackets and "
            "other signs with look-alikes."
        )
        return Step(ESCAPING, True, fallback)
    risk = phrase("The board alters escaped text, so a name or a note could become BBCode.")
    return Step(ESCAPING, False, risk + _REPORT, page)


def accents(probe: TrialMessage, post: Post, page: bytes) -> Step:
    if probe.keeps_accents(post.text):
        return Step(ACCENTS, True)
    remedy = phrase("Accents or signs come back damaged. Switch the board to UTF-8.")
    return Step(ACCENTS, False, remedy, page)
