"""Squaring what the GM pasted with what the board turns out to hold.

The GM gives a paste its link by hand, so it may have run under the id of another post.
"""

from dataclasses import replace
from datetime import timedelta

from forumbridge.worker.campaign import Campaign
from forumbridge.worker.jobs.job import post_job
from forumbridge.worker.post_tags import begins_with, resembles
from storage import pastes
from storage.inbox import InboxPost
from storage.pastes import Paste, PasteState

# After this long, a post with the same tags is taken for a new one.
_MATCHED_WITHIN = timedelta(days=7)


def note_run(campaign: Campaign, before: InboxPost, tags: tuple[str, ...]) -> None:
    """``tags`` have just run under the id of ``before``."""
    known = pastes.get(campaign.db, before.id)
    if not before.pasted:
        if known and known.tags == tags:
            pastes.forget(campaign.db, before.id)
        return
    is_longer = known and known.state is not PasteState.MISPLACED
    first = known.tags_before if known and is_longer else len(before.ran_tags)
    pastes.save(campaign.db, Paste(before.id, before.topic_id, tags, first, campaign.now()))


def without_misplaced_paste(
    campaign: Campaign, post: InboxPost, tags: tuple[str, ...]
) -> InboxPost:
    """Return the post as the board shows it, without a paste that was of another post.

    Its used dice stay used, so that its own tags get others.
    """
    paste = None if post.pasted else pastes.get(campaign.db, post.id)
    if paste is None or post.ran_tags != paste.tags or paste.state is PasteState.MENDED:
        return post
    if begins_with(tags, paste.tags):
        pastes.forget(campaign.db, post.id)
        return post
    own = tags[paste.tags_before :]
    could_be_it = paste.state is PasteState.UNSEEN and paste.topic_id in (0, post.topic_id)
    whole = post_job(campaign, replace(post, ran_tags=()), tags)
    if could_be_it and own and (resembles(own, paste.own_tags) or whole.tried(campaign).refused):
        pastes.save(campaign.db, replace(paste, state=PasteState.MENDED))
        return post
    pastes.save(campaign.db, replace(paste, state=PasteState.MISPLACED))
    return replace(post, ran_tags=post.ran_tags[: paste.tags_before])


def was_mended_in_the_paste(campaign: Campaign, post: InboxPost) -> bool:
    paste = pastes.get(campaign.db, post.id)
    return paste is not None and paste.state is PasteState.MENDED


def claim_paste(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> Paste | None:
    """Find the paste that may have been of this post. Each paste makes only one post wait."""
    for paste in pastes.unclaimed(campaign.db, campaign.now() - _MATCHED_WITHIN):
        is_loose = paste.state is PasteState.MISPLACED or paste.post_id != post.id
        if is_loose and begins_with(tags[len(post.ran_tags) :], paste.own_tags):
            # A post that is only mended in the paste is not yet proved to be another.
            state = paste.state if paste.state is PasteState.MENDED else PasteState.MISPLACED
            pastes.save(campaign.db, replace(paste, state=state, claimed=True))
            return paste
    return None
