"""From the pages of a topic to the inbox: new posts, edits, deletions and the bot's replies."""

import re
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property

from forumbridge.alert_kinds import AlertKind
from forumbridge.forum.board import Post, TopicPage
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.errors import Unreachable, Unreadable
from forumbridge.language import Text
from forumbridge.phrases import phrase
from forumbridge.worker.alerts import tell_gm, tell_gm_of_post
from forumbridge.worker.campaign import Campaign, OnlineCampaign
from forumbridge.worker.collect import rewinding
from forumbridge.worker.collect.authorship import AuthorCheck, CheckedPost, ShownPost, new_replies
from forumbridge.worker.collect.first_posts import first_post, store_first_post
from forumbridge.worker.collect.rereading import with_next_reread
from forumbridge.worker.post_tags import begins_with, present_tags, same_tags
from forumbridge.worker.references import is_a_result
from forumbridge.worker.replies import confirm
from forumbridge.worker.round import Round
from storage import alerts, inbox, outbox, pastes, progress, scenes
from storage.inbox import InboxPost, PostState
from storage.scenes import Presentation, SeenPost
from storage.topics import Topic

# After a long absence, older pages are past editing and are not worth three more visits each.
PAGES_WATCHED_FOR_EDITS = 2
TRIES_BEFORE_ASKING_THE_GM = 2
TRIES_IN_A_LOCKED_TOPIC = 12

_LATE = phrase(
    "These tags turned up late: a post approved or edited afterwards, a topic moved in or a "
    "section newly watched. They run only if you ask."
)
_MISSED = phrase(
    "These tags date from before the bot could read the board, and have no reply. They run only if "
    "you ask."
)
_CHANGED = phrase("This post was left aside and has been edited. It runs only if you ask.")
_IMITATED = phrase(
    "A post in this topic imitates another with raw HTML. The imitation was not run; find it and "
    "remove it."
)
_HIDDEN = phrase(
    "The board hides a part of this post from the bot. If it holds tags, take them out of the "
    "[hide]: a [spoiler] will do."
)
_NO_ANSWER_YET = phrase("The board did not confirm the author of a post.")
_DELETED = phrase(
    "This post is gone from the topic. Its rolls and their effects stand; void them if need be."
)
_BRACKET = re.compile(r"\[[^\[\]]*\]")
_WORD = re.compile(r"[^\W_]\S*")


@dataclass
class PagesRead:
    """Examined first, with the network; stored afterwards, in the caller's transaction."""

    campaign: OnlineCampaign
    round: Round
    topic: Topic
    pages: list[TopicPage]
    # Unseen posts above this id are left for a later round.
    limit: int
    _checked: dict[int, CheckedPost] = field(default_factory=dict)
    _references: dict[str, str] = field(default_factory=dict)
    _digests: dict[int, str] = field(default_factory=dict)
    _first_post: Presentation | None = None
    _seen: list[SeenPost] = field(default_factory=list)

    @cached_property
    def _authors(self) -> AuthorCheck:
        return AuthorCheck(self.campaign, self.round, self.topic.id, self.pages)

    def examine(self) -> None:
        authors = self._authors
        self._references = new_replies(self.campaign, authors)
        for shown in self._authors.shown_posts:
            if self._is_concerned(shown.id):
                checked = self._judge(authors, shown)
                if checked:
                    self._checked[shown.id] = checked
            self._note_author(shown)
        self._first_post = first_post(self.campaign, self.round, self.topic, self.pages)

    def _note_author(self, shown: ShownPost) -> None:
        checked = self._checked.get(shown.id)
        post = checked.post if checked else next(iter(shown.claims), None)
        if post and shown.id <= self.limit and not self._authors.is_the_bot(post):
            words = _word_count(post.text)
            self._seen.append(SeenPost(post.id, self.topic.id, post.author, post.author_id, words))

    def store(self) -> None:
        for reference, words in self._references.items():
            confirm(self.campaign.db, reference, words)
        watched_from = self.pages[-PAGES_WATCHED_FOR_EDITS:][0].posts[0].id
        for shown in self._authors.shown_posts:
            if checked := self._checked.get(shown.id):
                self._store_post(shown, checked, watch=shown.id >= watched_from)
            self._note_hidden_text(shown)
        self._note_presence()
        if self._first_post:
            store_first_post(self.campaign, self.topic, self._first_post)

    def _is_concerned(self, post_id: int) -> bool:
        """Of the posts from before the first start, take only one that another may merge into."""
        if post_id > self.round.start_after_post:
            return post_id <= self.limit
        if not self.campaign.board.traits.merges_posts:
            return False
        known = inbox.get(self.campaign.db, post_id)
        return not known.pasted if known else self._may_grow(post_id)

    def _may_grow(self, post_id: int) -> bool:
        return self.campaign.board.traits.merges_posts and post_id == self.topic.last_post_id

    def _judge(self, authors: AuthorCheck, shown: ShownPost) -> CheckedPost | None:
        """Judge a post on the page. Return None where there is nothing new."""
        known = inbox.get(self.campaign.db, shown.id)
        # In an unknown theme, what looks like the bot's post may be anyone's.
        claims = [x for x in shown.claims if x.unsure_words or not authors.is_the_bot(x)]
        page_digest = self._digests[shown.id] = authors.page_digest(shown)
        if known:
            same_place = known.topic_id == self.topic.id and not known.pasted
            same_text = not page_digest and all(claim.text == known.text for claim in claims)
            if same_place and (same_text or (page_digest and page_digest == known.page_digest)):
                return None
        may_have_lost_tags = known and (not page_digest or self._tags(known.text))
        if may_have_lost_tags or any(self._may_ask_something(authors, claim) for claim in claims):
            return self._verified(authors, shown)
        if known or not claims or authors.is_the_bot(claims[0]):
            return None
        # Kept without asking the board: a tag may yet be edited or merged into it.
        may_be_edited = shown.id > self.topic.cursor and self._may_be_trusted(claims[0])
        return CheckedPost(claims[0]) if may_be_edited or self._may_grow(shown.id) else None

    def _verified(self, authors: AuthorCheck, shown: ShownPost) -> CheckedPost:
        checked = authors.verify(shown)
        if checked.unanswered:
            self._wait_for_an_answer()
            # Asked again at the next reading.
            self._digests[shown.id] = ""
        elif checked.post and authors.is_the_bot(checked.post):
            # Its words are never read. It is kept only so that the board is not asked again.
            emptied = replace(checked.post, text="") if self._digests[shown.id] else None
            return CheckedPost(emptied, imitated=checked.imitated, is_the_bots=True)
        return checked

    def _wait_for_an_answer(self) -> None:
        """Fail the reading for a while: once a post is left to the GM, later ones overtake it."""
        if self.topic.failures < TRIES_BEFORE_ASKING_THE_GM:
            raise Unreachable(_NO_ANSWER_YET)
        if self.topic.failures < TRIES_IN_A_LOCKED_TOPIC:
            # A locked topic has no quote form, and would take no reply either.
            form = self.campaign.board.reply_form(self.topic.id, self.pages[-1])
            if isinstance(form, Delivery) and form.result is SendResult.REFUSED and form.reason:
                raise Unreadable(_NO_ANSWER_YET + form.reason)

    def _may_be_trusted(self, post: Post) -> bool:
        return post.author_id is None or self.campaign.trusts(post.author_id)

    def _may_ask_something(self, authors: AuthorCheck, post: Post) -> bool:
        if post.inferred and post.unsure_words:
            return authors.needs_source(post)
        # A quoted player's markup can swallow the tags that follow the quote.
        bent = post.has_quote and self._quotes_are_bent()
        unclear = post.fault or bent or authors.needs_source(post)
        is_odd = unclear or authors.found_in(post.text).left_aside
        return bool(self._tags(post.text) or (is_odd and self._may_be_trusted(post)))

    def _quotes_are_bent(self) -> bool:
        return any(post.breaks_quotes for page in self.pages for post in page.posts)

    def _tags(self, text: str) -> tuple[str, ...]:
        return self._authors.tags_in(text)

    def _store_post(self, shown: ShownPost, checked: CheckedPost, watch: bool) -> None:
        campaign, post = self.campaign, checked.post
        if checked.imitated:
            where = {"topic_id": self.topic.id, "post_id": self.pages[-1].posts[0].id}
            tell_gm(campaign, AlertKind.IMITATION, _IMITATED, shown.id, **where)
        if post is None:
            return
        known = inbox.get(campaign.db, post.id)
        # A doubtful claim never takes a post away from the author whose tags have run.
        if known and known.ran_tags and checked.doubt and post.author_id != known.author_id:
            return
        if not known and post.id <= self.round.start_after_post:
            if checked.doubt:
                return
            known = _updated(None, post, self.topic.id, shown.address, PostState.SETTLED, campaign)
            known = replace(known, old_text=post.text)
        tags = self._tags(post.text)
        if not (checked.doubt or post.fault) and self._has_a_used_id(known, post, tags):
            raise rewinding.rewound()
        if known and known.pasted and begins_with(tags, known.ran_tags):
            pastes.forget(campaign.db, post.id)
        if not known and tags and self._was_answered_before_the_start(post):
            known = _updated(None, post, self.topic.id, shown.address, PostState.SETTLED, campaign)
            known = replace(known, old_text=post.text)
        state, reason = self._next_state(known, post, tags, checked.doubt)
        seen = _updated(known, post, self.topic.id, shown.address, state, campaign)
        seen = replace(seen, page_digest=self._digests[post.id])
        is_watched = watch and not checked.is_the_bots
        inbox.save(campaign.db, with_next_reread(campaign, seen) if is_watched else seen)
        if reason:
            tell_gm_of_post(campaign, AlertKind.POST_WAITING, reason, seen, tags)

    def _leaves_more_aside(self, known: InboxPost | None, post: Post) -> bool:
        now, before = (
            self._authors.found_in(x.text if x else "").left_aside for x in (post, known)
        )
        return self.campaign.trusts(post.author_id) and bool(set(now) - set(before))

    def _is_late(self, post: Post) -> bool:
        return post.id <= max(self.topic.cursor, self.topic.floor)

    def _was_answered(self, post: Post) -> bool:
        """After a restore, the board may already show its reply."""
        db = self.campaign.db
        return progress.get(db).is_restored and bool(outbox.references_on_board(db, post.id))

    def _may_only_have_come_to_light(self, known: InboxPost) -> bool:
        """Its new tags may have been in hidden text all along, and posted again since."""
        is_old = self.campaign.now() - known.changed_at > timedelta(hours=1)
        return is_old and known.state is PostState.SETTLED

    def _note_hidden_text(self, shown: ShownPost) -> None:
        post, kind = shown.claims[0], AlertKind.TEXT_HIDDEN
        if not post.has_hidden_text:
            if shown.id in self._checked:
                alerts.clear(self.campaign.db, kind, shown.id)
        elif shown.id in self._checked and self.campaign.trusts(post.author_id):
            tell_gm(
                self.campaign, kind, _HIDDEN, shown.id, topic_id=self.topic.id, post_id=shown.id
            )

    def _has_a_used_id(self, known: InboxPost | None, post: Post, tags: tuple[str, ...]) -> bool:
        if known is None:
            is_late = bool(tags) and self._is_late(post)
            return is_late and rewinding.may_reuse_an_id(self.campaign, self.round, post)
        if begins_with(present_tags(self.campaign, replace(known, text=post.text)), known.ran_tags):
            return False
        is_news = not same_tags(tags, self._tags(known.text))
        return is_news and rewinding.replaces(self.campaign, self.round, known, post, self.pages)

    def _was_answered_before_the_start(self, post: Post) -> bool:
        db = self.campaign.db
        answers = outbox.references_on_board(db, post.id)
        return any(map(is_a_result, answers)) and post.id <= progress.get(db).looked_back_from

    def _next_state(
        self, known: InboxPost | None, post: Post, tags: tuple[str, ...], doubt: Text | None
    ) -> tuple[PostState, Text | None]:
        if known and not post.fault and same_tags(tags, self._tags(known.text)):
            is_news = known.state is PostState.SETTLED and self._leaves_more_aside(known, post)
            return PostState.DUE if is_news and not doubt else known.state, None
        if doubt and not (tags or known or post.fault) and self._leaves_more_aside(None, post):
            return PostState.SETTLED, None
        if doubt:
            return PostState.WAITING, doubt
        trusted = self.campaign.trusts(post.author_id)
        if known and known.read_before_upgrade and self._may_only_have_come_to_light(known):
            return PostState.WAITING, _LATE
        if known:
            left_aside = known.state is PostState.WAITING or (
                known.state is PostState.IGNORED and trusted
            )
            return (PostState.WAITING, _CHANGED) if left_aside else (PostState.DUE, None)
        if not tags:
            is_news = self._leaves_more_aside(None, post) and not self._is_late(post)
            return PostState.DUE if is_news else PostState.SETTLED, None
        # A player who adds a tag to their post asks for no more than in a new one.
        is_an_edit = not trusted and scenes.has_seen(self.campaign.db, post.id)
        if is_an_edit or not self._is_late(post) or self._was_answered(post):
            return PostState.DUE, None
        was_missed = post.id <= progress.get(self.campaign.db).looked_back_from
        return PostState.WAITING, _MISSED if was_missed else _LATE

    def _note_presence(self) -> None:
        """Note which of the known posts of these pages are still there, and which are gone."""
        db, first, last = self.campaign.db, self.pages[0], self.pages[-1]
        low = first.posts[0].id if first.previous_address else 0
        high = last.posts[-1].id if last.last_address else self.limit
        scenes.replace_seen_posts(db, self.topic.id, low, high, self._seen)
        addresses = {shown.id: shown.address for shown in self._authors.shown_posts}
        for known in inbox.between(db, self.topic.id, low, high):
            post = replace(
                known, address=addresses.get(known.id), deleted=known.id not in addresses
            )
            if known.reread_at:
                post = with_next_reread(self.campaign, post)
            if post != known:
                inbox.save(db, post)
            if post.deleted != known.deleted:
                note_deletion(self.campaign, post)


def _word_count(text: str) -> int:
    """Count the words of the story, leaving out tags and asides in brackets."""
    return len(_WORD.findall(_BRACKET.sub(" ", text)))


def note_deletion(campaign: Campaign, post: InboxPost) -> None:
    if not post.deleted:
        alerts.clear(campaign.db, AlertKind.POST_DELETED, post.id)
        return
    alerts.clear(campaign.db, AlertKind.POST_REFUSED, post.id)
    if post.ran_tags:
        tell_gm_of_post(campaign, AlertKind.POST_DELETED, _DELETED, post, ())


def _updated(
    known: InboxPost | None,
    post: Post,
    topic_id: int,
    address: str,
    state: PostState,
    campaign: OnlineCampaign,
) -> InboxPost:
    now = campaign.now()
    away = (now - (progress.get(campaign.db).succeeded_at or now)) / timedelta(hours=1)
    base = known or InboxPost(
        post.id, topic_id, address, "", None, "", state, now, hours_unseen=away
    )
    is_edited = post.text != known.text if known else scenes.has_seen(campaign.db, post.id)
    return replace(
        base,
        is_edited=base.is_edited or is_edited,
        read_before_upgrade=base.read_before_upgrade and post.text == base.text,
        topic_id=topic_id,
        address=address,
        author=post.author,
        author_id=post.author_id,
        text=post.text,
        state=state,
        changed_at=base.changed_at if post.text == base.text else now,
        # The GM's click was for the words that they saw.
        approved=base.approved and post.text == base.text,
        pasted=False,
        breaks_quotes=post.breaks_quotes,
    )
