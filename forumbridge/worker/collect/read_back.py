"""Finding the bot's replies among the posts of a topic, be they its own or posted by hand."""

from forumbridge.forum.board import Post
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.collect.authorship import AuthorCheck
from forumbridge.worker.replies.references import answered_post_id, references_in, replies_in
from storage.board import outbox


def new_replies(campaign: Campaign, authors: AuthorCheck) -> dict[str, str]:
    """The references that have not been noted yet, each with the words of its reply."""

    def unnoted(replies: dict[str, str]) -> dict[str, str]:
        return {
            reference: words
            for reference, words in replies.items()
            if reference not in found
            and reference not in outbox.references_on_board(db, answered_post_id(reference))
        }

    def vouched_by(post: Post) -> dict[str, str]:
        replies = replies_in(post.text)
        if authors.is_the_bot(post):
            return {each: replies[each] for each in references_in(post.text) if each in replies}
        # A board's editor may leave markup around the line that a person pastes.
        return replies if campaign.trusts(post.author_id) else {}

    db = campaign.db
    found: dict[str, str] = {}
    for shown in authors.shown_posts:
        claimed: dict[str, str] = {}
        may_be_vouched = False
        for claim in shown.claims:
            # In an unknown theme the bot's post may be taken for anyone's, so the board is asked.
            claimed |= unnoted(replies_in(claim.unsure_words) | vouched_by(claim))
            may_be_vouched |= claim.author_id is None and bool(unnoted(replies_in(claim.text)))
        if not (claimed or may_be_vouched):
            continue
        checked = authors.verify(shown)
        if checked.unanswered:
            # A true one cannot be guessed, and a false one only has the GM look at a post.
            found |= claimed
        elif checked.post:
            found |= unnoted(vouched_by(checked.post))
    return found
