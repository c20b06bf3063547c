"""A topic's first post, kept for ``valider``.

No board says reliably when a post was edited. So the first post is noted whenever its page is read
anyway, and a change is held to be as recent as the topic's last post.
"""

from dataclasses import replace

from forumbridge.forum.board import Post, TopicPage
from forumbridge.forum.sections import digest
from forumbridge.game.features.recruits import approves
from forumbridge.game.posts.resolving import tags_in
from forumbridge.worker.campaign import Campaign, OnlineCampaign
from forumbridge.worker.collect.authorship import AuthorCheck, ShownPost
from forumbridge.worker.round import Round
from storage import inbox, scenes
from storage.inbox import PostState
from storage.scenes import Presentation
from storage.topics import Topic


def first_post(
    campaign: OnlineCampaign, round_: Round, topic: Topic, pages: list[TopicPage]
) -> Presentation | None:
    """It asks the board only if a post on these pages has yet to approve it."""
    is_needed = any(_awaits_it(campaign, round_, topic, x) for page in pages for x in page.posts)
    if pages[0].previous_address and not is_needed:
        return None
    page = campaign.board.topic_page(topic.id) if pages[0].previous_address else pages[0]
    post = shown = page.posts[0]
    known, page_digest = scenes.presentation_in(campaign.db, topic.id), digest([_whole(shown)])
    if known and not is_needed:
        # What the board has confirmed is kept over what a page only shows.
        if known.page_digest == page_digest:
            return None
        if known.author == shown.author:
            post = replace(shown, author_id=known.author_id)
    if is_needed:
        # No post comes before it to imitate it, so only an unknown theme leaves a doubt.
        claim = ShownPost(shown.id, page.address, (shown,), sure=not shown.inferred)
        checked = AuthorCheck(campaign, round_, topic.id, [page]).verify(claim)
        post = (
            checked.post
            if checked.post and not checked.unanswered
            else replace(shown, text="", framed="")
        )
    return Presentation(
        topic.id, post.author, post.author_id, _whole(post), page_digest, picture=post.picture
    )


def _whole(post: Post) -> str:
    return f"{post.text}\n{post.framed}".strip()


def _awaits_it(campaign: Campaign, round_: Round, topic: Topic, post: Post) -> bool:
    words = f"{post.text}\n{post.unsure_words}"
    may_be_trusted = post.author_id is None or campaign.trusts(post.author_id)
    if not (may_be_trusted and approves(words.splitlines())):
        return False
    known = inbox.get(campaign.db, post.id)
    if known is None and post.id <= round_.start_after_post:
        return False
    has_run = known is not None and approves(known.ran_tags)
    return not has_run and approves(tags_in(words, campaign.db, topic.id))


def store_first_post(campaign: Campaign, topic: Topic, read: Presentation) -> None:
    known = scenes.presentation_in(campaign.db, topic.id)
    if known and known.page_digest != read.page_digest:
        read = replace(read, edited_by_post=topic.last_post_id)
        _reconsider_refusals(campaign, topic)
    elif known:
        read = replace(read, edited_by_post=known.edited_by_post)
    if read != known:
        scenes.save_presentation(campaign.db, read)


def _reconsider_refusals(campaign: Campaign, topic: Topic) -> None:
    """The player may have mended what was refused: the GM is then offered the post again."""
    for post in inbox.between(campaign.db, topic.id, 0, topic.last_post_id):
        if post.state is PostState.REFUSED and approves(post.refused_tags):
            inbox.save(campaign.db, replace(post, state=PostState.DUE))
