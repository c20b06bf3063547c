"""The tags of a stored post, which must not change unless its author changes them.

Whether a bracket is a tag depends on the names known, the rulebook and the version of the bot.
"""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from forumbridge.alert_kinds import AlertKind
from forumbridge.game.names.roster import Roster
from forumbridge.game.posts.finding import brackets_in, fingerprint
from forumbridge.game.posts.left_aside import left_aside
from forumbridge.game.posts.resolving import narrator_tags, tags_in
from forumbridge.language import Text
from forumbridge.worker.alerts import tell_gm_of_post
from forumbridge.worker.campaign import Campaign
from storage import alerts
from storage.inbox import InboxPost

_LEFT_ASIDE = Text(
    "Ces crochets nomment un personnage, mais ne sont pas des balises : ils n'ont rien changé. "
    "S'il fallait un effet, postez la bonne balise.",
    "These brackets name a character, but are no tags: they changed nothing. If an effect was "
    "meant, post the right tag.",
)


def written_tags(campaign: Campaign, post: InboxPost, text: str) -> tuple[str, ...]:
    """Return the tags of this text of the post, less any from before the first start."""
    tags = tags_in(text, campaign.db, post.topic_id)
    if post.old_text:
        tags = without(tags, tags_in(post.old_text, campaign.db, post.topic_id))
    return narrator_tags(campaign.db, tags) if campaign.trusts(post.author_id) else tags


def as_when_run(campaign: Campaign, post: InboxPost, tags: tuple[str, ...]) -> tuple[str, ...]:
    """A bracket that was prose when the post ran stays prose, and one that ran stays a tag."""
    if not post.ran_tags:
        return tags
    tags = without(tags, without(written_tags(campaign, post, post.ran_text), post.ran_tags))
    if begins_with(tags, post.ran_tags):
        return tags
    # To strike out a tag that has run is an edit, unless it may have been struck out all along.
    standing = tuple(brackets_in(post.text, muted_too=post.ran_before_upgrade))
    still_tags = without(post.ran_tags, without(post.ran_tags, tags))
    if without(post.ran_tags, standing) or not begins_with(tags, still_tags):
        return tags
    return post.ran_tags + tags[len(still_tags) :]


def present_tags(campaign: Campaign, post: InboxPost) -> tuple[str, ...]:
    return as_when_run(campaign, post, written_tags(campaign, post, post.text))


def brackets_left_aside(
    campaign: Campaign, post: InboxPost, tags: Sequence[str]
) -> tuple[str, ...]:
    """Return the brackets of a GM's or an NPC account's post that look like orders and are not."""
    if not campaign.trusts(post.author_id):
        return ()
    found = left_aside(post.text, (*tags, *post.ran_tags), Roster(campaign.db, post.topic_id))
    return without(found, tuple(brackets_in(post.old_text)))


def note_left_aside(campaign: Campaign, post: InboxPost, tags: Sequence[str]) -> None:
    """List the post's brackets that were left aside on the admin page, while it holds any."""
    if brackets := brackets_left_aside(campaign, post, tags):
        # The tags that ran are beside the point here.
        unrun = replace(post, ran_tags=())
        tell_gm_of_post(campaign, AlertKind.LEFT_ASIDE, _LEFT_ASIDE, unrun, brackets)
    else:
        alerts.clear(campaign.db, AlertKind.LEFT_ASIDE, post.id)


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
