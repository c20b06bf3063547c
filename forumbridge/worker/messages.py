"""What the GM reads by private message: secret results, and whatever waits for them.

They are queued here, and sent by ``sync/private_word.py`` once the replies have gone.
"""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from forumbridge.alert_kinds import AlertKind
from forumbridge.forum.abilities import SendsMessages
from forumbridge.forum.markup.render import render
from forumbridge.game.posts.requests import read_request
from forumbridge.game.replies import secret_results
from forumbridge.game.results import Lines, Result, message_of, quiet, strong
from forumbridge.message import Block, Line, Message, Span
from forumbridge.phrases import phrase
from forumbridge.worker.alerts import text_of
from forumbridge.worker.campaign import Campaign
from storage import alerts, inbox, private_notes, progress, requests, topics
from storage.alerts import Alert
from storage.database import transaction
from storage.inbox import InboxPost
from storage.private_notes import PrivateNote
from storage.sync import Part

AT_MOST_EVERY = timedelta(hours=1)
_MOST_LISTED = 10
_LONGEST_TITLE = 36
_POST_AGAIN = phrase("From the forum: post its tags again in a new post if they are to be played.")
_ON_THE_PAGE = phrase("This is settled on the admin page.")
_FROM_THE_FORUM = {
    AlertKind.POST_WAITING: _POST_AGAIN,
    AlertKind.TEXT_HIDDEN: _POST_AGAIN,
    AlertKind.LOAN_OVERDUE: phrase("From the forum: “repay”, or “wanted” and their name."),
}


def title_of(campaign: Campaign, topic_id: int) -> str:
    """Shorten a topic's title so that it fits in a message's subject."""
    topic = topics.get(campaign.db, topic_id)
    return topic.title[:_LONGEST_TITLE] if topic else ""


def link_to(campaign: Campaign, topic_id: int, post_id: int) -> Line:
    label = phrase("See the post").say(campaign.config.language)
    return (Span(label, link=campaign.board.post_url(topic_id, post_id)),)


def _are_sent(campaign: Campaign) -> bool:
    return campaign.config.private_messages and isinstance(campaign.board, SendsMessages)


def queue_secret_results(
    campaign: Campaign, post: InboxPost, reference: str, results: Sequence[Result]
) -> None:
    lines, language = secret_results(campaign.db, results), campaign.config.language
    if not (lines and _are_sent(campaign) and post.author_id and campaign.trusts(post.author_id)):
        return
    blocks = (*message_of([lines], language).blocks, (link_to(campaign, post.topic_id, post.id),))
    subject = phrase("Secret roll in “{title}”", title=title_of(campaign, post.topic_id))
    text = render(Message(blocks), campaign.markup)
    note = PrivateNote(
        f"secret {reference}", post.id, post.topic_id, post.author_id, text, subject.say(language)
    )
    private_notes.save(campaign.db, note)


def may_remind(campaign: Campaign) -> bool:
    told_at = progress.get(campaign.db).gms_told_at
    return told_at is None or campaign.now() - told_at >= AT_MOST_EVERY


def queue_what_waits(campaign: Campaign) -> None:
    """Write to each GM when something new needs them, unless a webhook does."""
    db, config, now = campaign.db, campaign.config, campaign.now()
    if config.webhook_url or not _are_sent(campaign):
        return
    news = [each for each in alerts.unannounced(db) if _is_worth_a_message(each)]
    if not ((news or requests.has_unannounced(db)) and may_remind(campaign)):
        return
    text = render(Message((*_requests(campaign), *_alerts(campaign, news))), campaign.markup)
    subject = phrase("The bot is waiting for you").say(config.language)
    with transaction(db):
        for account_id in config.forum.gm_ids:
            private_notes.save(
                db, PrivateNote(f"waiting {account_id}", 0, 0, account_id, text, subject)
            )
        for alert in news:
            alerts.mark_announced(db, alert)
        requests.mark_announced(db)
        progress.update(db, gms_told_at=now)


def _is_worth_a_message(alert: Alert) -> bool:
    is_about_messages = (alert.kind, alert.subject_id) == (
        AlertKind.SYNC_FAILED,
        Part.PRIVATE_NOTES,
    )
    return alert.kind.treatment.is_announced and not is_about_messages


def _block(campaign: Campaign, lines: Lines, topic_id: int | None, post_id: int | None) -> Block:
    (block,) = message_of([lines], campaign.config.language).blocks
    return (*block, link_to(campaign, topic_id, post_id)) if topic_id and post_id else block


def _more(campaign: Campaign, count: int) -> list[Block]:
    more = phrase("and {n} more", n=count - _MOST_LISTED)
    return [_block(campaign, [[quiet(more)]], None, None)] if count > _MOST_LISTED else []


def _requests(campaign: Campaign) -> Iterator[Block]:
    db = campaign.db
    for request in requests.awaited(db, _MOST_LISTED):
        if post := inbox.get(db, request.post_id):
            asked = read_request(db, post.author_id, request.tag, post.topic_id)
            name = asked.reading.names()[0].spelling if asked else phrase("everyone")
            title = phrase(
                "{name} asks, in “{title}”",
                name=post.author,
                title=title_of(campaign, post.topic_id),
            )
            way = phrase("Answer in the topic: [accept {name}] or [decline {name}]", name=name)
            yield _block(campaign, [[strong(title)], [request.tag], [way]], post.topic_id, post.id)
    yield from _more(campaign, requests.count_awaited(db))


def _alerts(campaign: Campaign, news: Sequence[Alert]) -> Iterator[Block]:
    for alert in news[:_MOST_LISTED]:
        title, way = alert.kind.treatment.title, _FROM_THE_FORUM.get(alert.kind, _ON_THE_PAGE)
        yield _block(
            campaign,
            [[strong(title)], [text_of(alert)], [quiet(way)]],
            alert.topic_id,
            alert.post_id,
        )
    yield from _more(campaign, len(news))
