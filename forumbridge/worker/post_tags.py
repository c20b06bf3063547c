"""The tags of a stored post, which must not change unless its author changes them.

Whether a bracket is a tag depends on the names known, the rulebook and the version of the bot.
"""

from collections.abc import Sequence
from difflib import SequenceMatcher

from forumbridge.game.posts.finding import Found, brackets_in, fingerprint
from forumbridge.game.posts.resolving import brackets_found, narrator_tags, tags_in
from forumbridge.worker.campaign import Campaign
from storage.inbox import InboxPost


def written(campaign: Campaign, post: InboxPost, text: str) -> Found:
    """Return what this text of the post asks, less anything from before the first start."""
    is_trusted = campaign.trusts(post.author_id)
    tags, left_aside = brackets_found(text, campaign.db, post.topic_id, is_trusted)
    if post.old_text:
        tags = without(tags, tags_in(post.old_text, campaign.db, post.topic_id))
    if not is_trusted:
        return Found(tags, ())
    told = (*brackets_in(post.old_text), *brackets_in(post.ran_text), *post.ran_tags)
    return Found(narrator_tags(campaign.db, tags), without(left_aside, told))


def as_when_run(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> tuple[str, ...]:
    """A bracket that was prose when the post ran stays prose, and one that ran stays a tag."""
    if not (post.ran_tags or post.ran_text):
        return tags
    tags = without(tags, without(written(campaign, post, post.ran_text).tags, post.ran_tags))
    if begins_with(tags, post.ran_tags):
        return tags
    # To strike out a tag that has run is an edit, unless it may have been struck out all along.
    standing = tuple(brackets_in(post.text, muted_too=post.ran_before_upgrade))
    still_tags = without(post.ran_tags, without(post.ran_tags, tags))
    if without(post.ran_tags, standing) or not begins_with(tags, still_tags):
        return tags
    return post.ran_tags + tags[len(still_tags) :]


def present_tags(campaign: Campaign, post: InboxPost) -> tuple[str, ...]:
    return as_when_run(campaign, post, written(campaign, post, post.text).tags)


_ALIKE = 0.8
# The comparison takes time with the square of this.
_COMPARED = 500


def same_tags(these: Sequence[str], those: Sequence[str]) -> bool:
    return len(these) == len(those) and begins_with(these, those)


def begins_with(tags: Sequence[str], earlier: Sequence[str]) -> bool:
    """Tell whether the earlier tags all still stand, unchanged, before any new one."""
    return len(tags) >= len(earlier) and all(
        fingerprint(tag) == fingerprint(old) for tag, old in zip(tags, earlier, strict=False)
    )


def without(tags: Sequence[str], old: Sequence[str]) -> tuple[str, ...]:
    """Each old tag takes away the first that is like it."""
    left = list(tags)
    for gone in map(fingerprint, old):
        if (like := next((tag for tag in left if fingerprint(tag) == gone), None)) is not None:
            left.remove(like)
    return tuple(left)


def resembles(these: Sequence[str], those: Sequence[str]) -> bool:
    """Tell whether one set of tags may well be the other, mended."""
    one, other = ("".join(map(fingerprint, tags))[:_COMPARED] for tags in (these, those))
    return SequenceMatcher(None, one, other, autojunk=False).ratio() >= _ALIKE
