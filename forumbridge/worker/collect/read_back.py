"""Finding the bot's own replies among the posts of a topic."""

from dataclasses import replace

from forumbridge.forum.board import Post
from forumbridge.worker.collect.authorship import AuthorCheck
from forumbridge.worker.replies.references import (
    answered_post_id,
    mentioned_references,
    references_in,
)
from storage import outbox
from storage.database import Database


def bot_references(db: Database, authors: AuthorCheck) -> list[str]:
    """The references in the bot's own posts that have not been noted yet."""

    def unnoted(post: Post) -> list[str]:
        own = references_in(post.text) if authors.is_the_bot(post) else []
        # In an unknown theme the bot's post may be taken for anyone's, so the board is asked.
        return [
            reference
            for reference in dict.fromkeys([*own, *mentioned_references(post.unsure_words)])
            if reference not in outbox.references_on_board(db, answered_post_id(reference))
        ]

    found = []
    for shown in authors.shown_posts:
        claimed = [reference for claim in shown.claims for reference in unnoted(claim)]
        if not (claimed := [each for each in claimed if each not in found]):
            continue
        checked = authors.verify(shown)
        if checked.unanswered:
            # A true one cannot be guessed, and a false one only has the GM look at a post.
            found += claimed
        elif checked.post:
            found += unnoted(replace(checked.post, unsure_words=""))
    return found
