"""Shortens a refusal to one grey line, once its post has been mended and answered."""

import html
from datetime import timedelta

from forumbridge.forum.delivery import Delivery
from forumbridge.forum.errors import Gone
from forumbridge.forum.markup.render import render
from forumbridge.forum.paging import read_back_to
from forumbridge.message import Message, Span, Style
from forumbridge.phrases import phrase
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.references import reference_line, references_in
from forumbridge.worker.sync.attempt import Attempt, Blocked, editor_for, failure_of, own_posts
from storage import sync, topics
from storage.outbox import Reply

_MENDED = phrase("Refusal lifted, the post was mended.")


def tidy(attempt: Attempt) -> None:
    campaign, blocked = attempt.campaign, None
    for refusal in mended_refusals(campaign):
        try:
            _shorten(attempt, refusal)
        except Gone:
            pass
        except Blocked as error:
            # An edit limit only gets further away, so it is not tried again.
            blocked = error
        sync.note_tidied(campaign.db, refusal.reference)
    if blocked:
        raise blocked


def _shorten(attempt: Attempt, refusal: Reply) -> None:
    campaign, topic_id = attempt.campaign, refusal.topic_id
    board, topic = editor_for(attempt, topic_id), topics.get(campaign.db, topic_id)
    address = topic.last_address if topic else None
    pages = read_back_to(campaign.board, topic_id, address, refusal.post_id)
    found = own_posts(attempt, topic_id, pages, lambda words: refusal.reference in words)
    post = next((each for each in found if refusal.reference in references_in(each.text)), None)
    if post is None:
        return
    form = board.edit_form(post.id)
    if isinstance(form, Delivery):
        raise failure_of(form)
    if source := _shortened(form.source, refusal, _one_line(campaign, refusal)):
        attempt.require_stored(board.send_edit(form, source), is_an_edit=True)


def _shortened(source: str, refusal: Reply, one_line: str) -> str | None:
    """Replace the refusal's lines alone: a board may have merged a result into the same post."""
    lines, own = source.splitlines(), refusal.bbcode.splitlines()
    end = next((at for at, line in enumerate(lines, 1) if refusal.reference in line), 0)
    start = end - len(own)
    if start < 0 or html.unescape(lines[start]).split() != html.unescape(own[0]).split():
        return None
    return "\n".join([*lines[:start], one_line, *lines[end:]])


def _one_line(campaign: Campaign, refusal: Reply) -> str:
    language = campaign.config.language
    (reference,) = reference_line(refusal.reference, 1, 1, language)
    words = Span(f"{_MENDED.say(language)} {reference.text}", Style.SMALL)
    return render(Message((((words,),),)), campaign.markup)


# Turning the setting on must not set off an edit of every refusal that the board has ever had.
REFUSALS_TIDIED_FOR = timedelta(days=1)


def mended_refusals(campaign: Campaign) -> list[Reply]:
    return sync.mended_refusals(campaign.db, campaign.now() - REFUSALS_TIDIED_FOR)
