"""Finding the bot's own posts in a topic, and opening one for an edit."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from forumbridge.forum.abilities import EditsPosts
from forumbridge.forum.board import Post, TopicPage
from forumbridge.language import Text
from forumbridge.worker.collect.authorship import AuthorCheck
from forumbridge.worker.sync.attempt import NOT_OFFERED, Attempt, Blocked, Later
from storage.board import outbox

_UNCONFIRMED = Text(
    "Le forum ne confirme pas qui a écrit un message du sujet. Vérifiez que le sujet n'est pas "
    "verrouillé.",
    "The board does not confirm who wrote a post in the topic. Check that the topic is not locked.",
)


def editor_for(attempt: Attempt, topic_id: int) -> EditsPosts:
    """Not while a reply is on its way there: merged into a post, it would be lost to the edit."""
    campaign = attempt.campaign
    if not isinstance(campaign.board, EditsPosts):
        raise Blocked(NOT_OFFERED)
    attempt.check_time()
    waiting = [x.due_at for x in outbox.undelivered(campaign.db) if x.topic_id == topic_id]
    if waiting:
        raise Later(max(waiting))
    return campaign.board


def own_posts(
    attempt: Attempt, topic_id: int, pages: list[TopicPage], is_sought: Callable[[str], object]
) -> Iterator[Post]:
    """Those whose words are sought. A post that only looks like the bot's is left out."""
    # This round's listing may be older than the bot's last post, so it can vouch for nothing.
    authors = AuthorCheck(attempt.campaign, replace(attempt.round, rows={}), topic_id, pages)
    for shown in authors.shown_posts:
        if any(
            is_sought(claim.unsure_words) or (authors.is_the_bot(claim) and is_sought(claim.text))
            for claim in shown.claims
        ):
            checked = authors.verify(shown)
            if checked.unanswered:
                raise Blocked(_UNCONFIRMED)
            if checked.post and authors.is_the_bot(checked.post) and is_sought(checked.post.text):
                yield checked.post
