"""Running a post that the GM pastes, when the board shuts the bot out."""

from dataclasses import replace

from forumbridge.errors import ForumbridgeError
from forumbridge.forum.markup.bbcode import own_words
from forumbridge.game.posts.resolving import narrator_tags, tags_in
from forumbridge.language import Text
from forumbridge.phrases import phrase
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.jobs.posts import apply_post
from forumbridge.worker.post_tags import begins_with, present_tags
from forumbridge.worker.references import ReplyKind, kind_of, opens_an_answer
from storage import inbox, outbox
from storage.database import Database, transaction
from storage.inbox import InboxPost, PostState
from storage.outbox import Reply

LONGEST_PASTE = 200_000

_NO_LINK = phrase(
    "This link does not point to a post on your board. Copy the link of the post itself, usually "
    "on its title: it holds the post's number."
)
_NO_TAG = phrase("This text has no tag outside quotes and code. Paste the whole post.")
_TOO_LONG = phrase(
    "This text is longer than {longest_paste} characters. Paste only its tags.",
    longest_paste=LONGEST_PASTE,
)
_ALREADY_RUN = phrase(
    "This post has already been resolved with other tags, and no die is rolled again. Correct or "
    "void its rolls, or check the link."
)


class BadPaste(ForumbridgeError):
    def __init__(self, text: Text, field: str) -> None:
        super().__init__(text)
        # "link" or "source".
        self.field = field


def paste_post(campaign: Campaign, link: str, source: str, pasted_by: str) -> list[Reply]:
    """Run it as the GM's, once for its id, and return the replies that stand.

    New replies are held for the GM to post by hand. Pasting it again returns the same ones.
    """
    db, where = campaign.db, campaign.board.parse_link(link.strip())
    if where is None:
        raise BadPaste(_NO_LINK, "link")
    if len(source) > LONGEST_PASTE:
        raise BadPaste(_TOO_LONG, "source")
    text, gm_id, now = own_words(source), campaign.config.forum.gm_ids[0], campaign.now()
    with transaction(db):
        post = inbox.get(db, where.post_id) or InboxPost(
            where.post_id, where.topic_id or 0, None, pasted_by, gm_id, text, PostState.DUE, now
        )
        if not narrator_tags(db, tags_in(text, db, post.topic_id)):
            raise BadPaste(_NO_TAG, "source")
        # To paste a post from before the first start is to ask for its old tags too.
        post = post if post.ran_tags else replace(post, old_text="")
        author_id = post.author_id if campaign.trusts(post.author_id) else gm_id
        post = replace(post, text=text, author_id=author_id, pasted=True, approved=True)
        if not begins_with(present_tags(campaign, post), post.ran_tags):
            raise BadPaste(_ALREADY_RUN, "source")
        apply_post(campaign, post)
        if not (replies := standing_replies(db, post.id)) and not post.ran_tags:
            raise BadPaste(_NO_TAG, "source")
        return replies


def standing_replies(db: Database, post_id: int) -> list[Reply]:
    """Return the replies to a post, less the refusals that a later answer has overtaken."""
    standing: list[Reply] = []
    for reply in outbox.for_post(db, post_id):
        if opens_an_answer(reply.reference):
            standing = [x for x in standing if kind_of(x.reference) is not ReplyKind.REFUSAL]
        standing.append(reply)
    return standing
