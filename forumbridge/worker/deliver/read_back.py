"""Finding the bot's own replies among the posts of a topic."""

from forumbridge.forum.board import Post
from forumbridge.worker.collect.authorship import Witness
from forumbridge.worker.deliver.references import answered_post_id, references_in
from storage import outbox
from storage.database import Database


def bot_references(db: Database, witness: Witness) -> list[str]:
    """The references in the bot's own posts that have not been noted yet."""

    def unnoted(post: Post) -> list[str]:
        return [
            reference
            for reference in (references_in(post.text) if witness.is_the_bot(post) else ())
            if reference not in outbox.references_on_board(db, answered_post_id(reference))
        ]

    found = []
    for sighting in witness.sightings:
        claimed = [reference for claim in sighting.claims for reference in unnoted(claim)]
        if not claimed:
            continue
        verdict = witness.verify(sighting)
        if verdict.unanswered:
            # A true one cannot be guessed, and a false one only has the GM look at a post.
            found += claimed
        elif verdict.post:
            found += unnoted(verdict.post)
    return found
