"""Who really wrote a post.

Where posts may hold raw HTML, a player's post can close itself and go on as the GM's. The page
alone cannot tell; the listing's count of replies can, and so can the board's quote form.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise

from forumbridge.forum.board import Post, TopicPage, TopicRow
from forumbridge.forum.errors import Gone, Unreadable
from forumbridge.forum.markup.words import PICTURE
from forumbridge.forum.sections import digest
from forumbridge.game.posts.finding import Found, fingerprint
from forumbridge.game.posts.resolving import brackets_found
from forumbridge.language import Text
from forumbridge.phrases import phrase
from forumbridge.worker.campaign import Campaign, OnlineCampaign
from forumbridge.worker.references import answered_post_id, references_in, replies_in
from forumbridge.worker.round import Round
from storage import inbox, outbox

_UNCONFIRMED = phrase(
    "The board did not confirm who wrote this post. Open it, and run it only if it really comes "
    "from that account."
)
_DISAGREES = phrase(
    "The page and the source of this post do not show the same tags. Check these before you run "
    "them."
)
_OUT_OF_A_QUOTE = phrase(
    "A tag in this post may have slipped out of a player's quoted words. Run it only if you wrote "
    "all these tags."
)


_FEW_BRACKETS = 3


@dataclass(frozen=True)
class ShownPost:
    """All that claims to be one post, on the pages that were read."""

    id: int
    address: str
    claims: tuple[Post, ...]
    # It is the only claim, and no other post can have forged or bent it.
    sure: bool


@dataclass(frozen=True)
class CheckedPost:
    # None if the board has no such post.
    post: Post | None
    # Why it must not run by itself.
    doubt: Text | None = None
    imitated: bool = False
    # The board was asked, and did not say.
    unanswered: bool = False
    is_the_bots: bool = False


class AuthorCheck:
    """Answers for the pages of one topic, read in one go."""

    def __init__(
        self, campaign: OnlineCampaign, round_: Round, topic_id: int, pages: list[TopicPage]
    ) -> None:
        self._campaign = campaign
        self._round = round_
        self._topic_id = topic_id
        self._pages = pages
        # Each text is searched once, however many questions are asked of it.
        self.found_in = cache(self._find)

    def _find(self, text: str) -> Found:
        """Less work is spent on many brackets that the pages show under players' names alone."""
        is_trusted = text.count("[") <= _FEW_BRACKETS or self._may_be_a_narrators(text)
        return brackets_found(text, self._campaign.db, self._topic_id, is_trusted)

    def _may_be_a_narrators(self, text: str) -> bool:
        posts = (post for page in self._pages for post in page.posts)
        shown = [x for x in posts if text in (x.text, x.unsure_words)]
        return not shown or any(not x.author or self._trusted_id(x) for x in shown)

    def _trusted_id(self, post: Post) -> int | None:
        """Where the page gives only a name, the board says whose it is today."""
        if post.author_id is not None:
            return post.author_id if self._campaign.trusts(post.author_id) else None
        names = self._round.names
        for account_id in self._campaign.config.forum.trusted_ids:
            if account_id not in names:
                account = self._campaign.board.account(account_id)
                names[account_id] = account.name if account else None
            if names[account_id] == post.author:
                return account_id
        return None

    def tags_in(self, text: str) -> tuple[str, ...]:
        return self.found_in(text).tags

    @cached_property
    def shown_posts(self) -> list[ShownPost]:
        claims: dict[int, dict[Post, bool]] = defaultdict(dict)
        addresses = {}
        for page, following in zip(self._pages, [*self._pages[1:], None], strict=True):
            for post, sure in zip(page.posts, self._sure_posts(page, following), strict=True):
                claims[post.id][post] = claims[post.id].get(post, False) or sure
                addresses[post.id] = page.address
        return [
            ShownPost(id_, addresses[id_], tuple(found), len(found) == 1 and all(found.values()))
            for id_, found in sorted(claims.items())
        ]

    def is_the_bot(self, post: Post) -> bool:
        me = self._campaign.board.me()
        return post.author == me.name if post.author_id is None else post.author_id == me.id

    def needs_source(self, post: Post) -> bool:
        """Tell whether the page may not show the post's tags as they were typed."""
        return PICTURE in post.text or bool(self.tags_in(post.unsure_words))

    def page_digest(self, shown: ShownPost) -> str:
        """Digest all on the page that would be a reason to ask the board again.

        It is empty if nothing would.
        """
        claims = shown.claims
        if not any(claim.unsure_words or claim.fault for claim in claims):
            return ""
        return digest(part for x in claims for part in (x.text, *self.tags_in(x.unsure_words)))

    def verify(self, shown: ShownPost) -> CheckedPost:
        """Ask the board, unless the page is enough."""
        claim = shown.claims[0]
        if shown.sure and not (claim.fault or self.needs_source(claim)):
            post = self._identified(claim)
            return CheckedPost(post, self._quote_doubt(post))
        try:
            original = self._campaign.board.original(self._topic_id, shown.id)
        except (Gone, Unreadable):
            claims = [self._identified(claim) for claim in shown.claims]
            likeliest = max(claims, key=lambda post: self._campaign.trusts(post.author_id))
            if shown.sure and not (
                claim.fault or self._tags(claim) or self.tags_in(claim.unsure_words)
            ):
                # A picture in an aside is no reason to hold up a locked topic.
                return CheckedPost(likeliest)
            return CheckedPost(likeliest, likeliest.fault or _UNCONFIRMED, unanswered=True)
        if original is None:
            return CheckedPost(None, imitated=True)
        return self._compare(self._with_shown_id(self._identified(original), shown), shown)

    def _with_shown_id(self, original: Post, shown: ShownPost) -> Post:
        """Where the board finds no id for a name, the page's own stands unless it is another's."""
        ids = {claim.author_id for claim in shown.claims if claim.author == original.author} - {
            None
        }
        shown_id = ids.pop() if len(ids) == 1 else None
        if original.author_id is not None or shown_id is None or self._campaign.trusts(shown_id):
            return original
        with suppress(Gone, Unreadable):
            if (
                account := self._campaign.board.account(shown_id)
            ) and account.name != original.author:
                return original
        return replace(original, author_id=shown_id)

    def _compare(self, original: Post, shown: ShownPost) -> CheckedPost:
        if all(claim.unsure_words and not claim.fault for claim in shown.claims):
            # An unclosed quote in the source may have swallowed tags that the page shows.
            swallows = original.breaks_quotes and self._campaign.trusts(original.author_id)
            doubt = original.fault or (_DISAGREES if swallows else self._quote_doubt(original))
            return CheckedPost(original, doubt, imitated=len(shown.claims) > 1)
        readable = [claim for claim in shown.claims if not claim.fault]
        own = [claim for claim in readable if _same_author(claim, original)]
        imitated = len(shown.claims) > 1 or len(own) < len(readable)
        alike = [claim for claim in own if self._tags(claim) == self._tags(original)]
        post = replace(alike[0], author_id=original.author_id) if alike else original
        # A player's source is taken as it is: it can ask for nothing but their own sheet.
        disagrees = own and not alike and self._campaign.trusts(original.author_id)
        doubt = _DISAGREES if disagrees else post.fault
        return CheckedPost(post, doubt or self._quote_doubt(post), imitated)

    def _sure_posts(self, page: TopicPage, following: TopicPage | None) -> list[bool]:
        raw_html = self._campaign.board.traits.raw_html
        row = self._round.rows.get(self._topic_id)
        vouched = _counted_posts(page, following, row)
        bent = any(post.breaks_quotes for each in self._pages for post in each.posts)
        sure, exposed = [], False
        for place, post in enumerate(page.posts):
            counted = place < vouched
            listed = post is page.posts[-1] and not page.last_address and _is_listed(post, row)
            # A quote carries a player's markup into the GM's own post.
            intact = not post.has_quote or ((counted or listed) and not bent)
            in_place = not raw_html or (intact and (counted or listed or not exposed))
            # An inferred author counts only where the listing names the same.
            sure.append(in_place and (listed or not post.inferred))
            safe_author = self._campaign.trusts(post.author_id) or self.is_the_bot(post)
            exposed = exposed or post.has_quote or not safe_author
        return sure

    def _identified(self, post: Post) -> Post:
        if post.author_id is not None or not post.author:
            return post
        board = self._campaign.board
        if self.is_the_bot(post):
            return replace(post, author_id=board.me().id)
        if trusted_id := self._trusted_id(post):
            return replace(post, author_id=trusted_id)
        try:
            account = board.find_account(post.author)
        except (Gone, Unreadable):
            account = None
        if account and account.name == post.author and not self._campaign.trusts(account.id):
            return replace(post, author_id=account.id)
        return post

    def _quote_doubt(self, post: Post) -> Text | None:
        """A stray ``[/quote]`` lets a player's tag out, into the post of whoever quotes it."""
        if not post.has_quote:
            return None
        breakers: list[Post | inbox.InboxPost] = [
            *(other for page in self._pages for other in page.posts if other.breaks_quotes),
            *inbox.quote_breakers(self._campaign.db, self._topic_id),
        ]
        for other in breakers:
            planted = other.id < post.id and not self._campaign.trusts(other.author_id)
            if planted and set(self._tags(other)) & set(self._tags(post)):
                return _OUT_OF_A_QUOTE
        return None

    def _tags(self, post: Post | inbox.InboxPost) -> list[str]:
        return [fingerprint(tag) for tag in self.tags_in(post.text)]


def _same_author(claim: Post, original: Post) -> bool:
    return claim.author == original.author and claim.author_id in (None, original.author_id)


def _is_listed(post: Post, row: TopicRow | None) -> bool:
    """Tell whether the listing names this post as the topic's last, and the same author."""
    if row is None or row.last_post_id != post.id:
        return False
    if row.last_author_id is not None and post.author_id is not None:
        return row.last_author_id == post.author_id
    return row.last_author == post.author


def _counted_posts(page: TopicPage, following: TopicPage | None, row: TopicRow | None) -> int:
    """Count the page's first posts that the board's own number of replies proves to be real."""
    if page.offset is None or any(a.id >= b.id for a, b in pairwise(page.posts)):
        return 0
    if following:
        adds_up = following.offset == page.offset + len(page.posts)
        return len(page.posts) if adds_up and page.posts[-1].id < following.posts[0].id else 0
    if row is None or row.replies is None or page.last_address:
        return 0
    # Posts may have landed since the listing; its last one must stand at the place that it gives.
    listed = row.replies + 1 - page.offset
    in_place = 0 < listed <= len(page.posts) and page.posts[listed - 1].id == row.last_post_id
    return listed if in_place else 0


def new_replies(campaign: Campaign, authors: AuthorCheck) -> dict[str, str]:
    """Return the references that have not been noted yet, each with the words of its reply."""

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
