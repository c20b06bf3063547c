"""From the pages of a topic to the inbox: new posts, edits, deletions and the bot's replies."""

from dataclasses import dataclass, field, replace

from forumbridge.forum.board import Delivery, Fate, Post, TopicPage
from forumbridge.forum.errors import Unreachable, Unreadable
from forumbridge.game.posts.resolving import tags_in
from forumbridge.language import Text
from forumbridge.worker.apply.edits import same_tags
from forumbridge.worker.campaign import Campaign
from forumbridge.worker.collect.authorship import Sighting, Verdict, Witness
from forumbridge.worker.collect.rereading import with_next_reread
from forumbridge.worker.deliver.read_back import bot_references
from forumbridge.worker.deliver.replies import confirm
from forumbridge.worker.gm.alerting import tell_gm, tell_gm_of_post
from forumbridge.worker.round import Round
from storage import alerts, inbox
from storage.alerts import AlertKind
from storage.inbox import InboxPost, PostState
from storage.topics import Topic

# After a long absence, older pages are past editing and are not worth three more visits each.
PAGES_WATCHED_FOR_EDITS = 2
TRIES_BEFORE_ASKING_THE_GM = 2
TRIES_IN_A_LOCKED_TOPIC = 12

_LATE = Text(
    "Ces balises sont apparues après coup : message approuvé ou modifié plus tard, sujet déplacé "
    "ou section nouvellement suivie. Elles ne seront lancées que si vous le demandez.",
    "These tags turned up late: a post approved or edited afterwards, a topic moved in or a "
    "section newly watched. They run only if you ask.",
)
_CHANGED = Text(
    "Ce message, laissé de côté, a été modifié. Il ne sera lancé que si vous le demandez.",
    "This post was left aside and has been edited. It runs only if you ask.",
)
_IMITATED = Text(
    "Un message de ce sujet en imite un autre avec du HTML. L'imitation n'a pas été lancée ; "
    "cherchez-la et supprimez-la.",
    "A post in this topic imitates another with raw HTML. The imitation was not run; find it and "
    "remove it.",
)
_NO_ANSWER_YET = Text(
    "Le forum n'a pas confirmé l'auteur d'un message.",
    "The board did not confirm the author of a post.",
)
_DELETED = Text(
    "Ce message a disparu du sujet. Ses jets et leurs effets sont conservés ; annulez-les s'il le "
    "faut.",
    "This post is gone from the topic. Its rolls and their effects stand; void them if need be.",
)


@dataclass
class Intake:
    """Examined first, with the network; stored afterwards, in the caller's transaction."""

    campaign: Campaign
    round: Round
    topic: Topic
    pages: list[TopicPage]
    # Unseen posts above this id are left for a later round.
    limit: int
    _sightings: list[Sighting] = field(default_factory=list)
    _verdicts: dict[int, Verdict] = field(default_factory=dict)
    _references: list[str] = field(default_factory=list)

    def examine(self) -> None:
        witness = Witness(self.campaign, self.round, self.topic.id, self.pages)
        self._sightings = witness.sightings
        self._references = bot_references(self.campaign.db, witness)
        for sighting in self._sightings:
            if self.round.start_after_post < sighting.id <= self.limit:
                verdict = self._judge(witness, sighting)
                if verdict:
                    self._verdicts[sighting.id] = verdict

    def store(self) -> None:
        for reference in self._references:
            confirm(self.campaign.db, reference)
        watched_from = self.pages[-PAGES_WATCHED_FOR_EDITS:][0].posts[0].id
        for sighting in self._sightings:
            if verdict := self._verdicts.get(sighting.id):
                self._store_verdict(sighting, verdict, watch=sighting.id >= watched_from)
        self._note_presence()

    def _judge(self, witness: Witness, sighting: Sighting) -> Verdict | None:
        """None where there is nothing new."""
        known = inbox.get(self.campaign.db, sighting.id)
        claims = [claim for claim in sighting.claims if not witness.is_the_bot(claim)]
        if known:
            same_place = known.topic_id == self.topic.id and not known.pasted
            if same_place and all(claim.text == known.text for claim in claims):
                return None
        elif not any(self._may_ask_something(claim) for claim in claims):
            is_new = claims and sighting.id > self.topic.cursor
            # Kept without asking the board: the GM may yet edit a tag into it.
            return Verdict(claims[0]) if is_new and self._may_be_trusted(claims[0]) else None
        verdict = witness.verify(sighting)
        if verdict.post and witness.is_the_bot(verdict.post):
            return replace(verdict, post=None)
        if verdict.unanswered:
            self._wait_for_an_answer()
        return verdict

    def _wait_for_an_answer(self) -> None:
        """Fail the reading for a while: once a post is left to the GM, later ones overtake it."""
        if self.topic.failures < TRIES_BEFORE_ASKING_THE_GM:
            raise Unreachable(_NO_ANSWER_YET)
        if self.topic.failures < TRIES_IN_A_LOCKED_TOPIC:
            # A locked topic has no quote form, and would take no reply either.
            form = self.campaign.board.reply_form(self.topic.id, self.pages[-1])
            if isinstance(form, Delivery) and form.fate is Fate.REFUSED and form.reason:
                raise Unreadable(_NO_ANSWER_YET + form.reason)

    def _may_be_trusted(self, post: Post) -> bool:
        return post.author_id is None or self.campaign.trusts(post.author_id)

    def _may_ask_something(self, post: Post) -> bool:
        # A quoted player's markup can swallow the tags that follow the quote.
        unclear = post.fault or (post.has_quote and self._quotes_are_bent())
        return bool(self._tags(post.text) or (unclear and self._may_be_trusted(post)))

    def _quotes_are_bent(self) -> bool:
        return any(post.breaks_quotes for page in self.pages for post in page.posts)

    def _tags(self, text: str) -> tuple[str, ...]:
        return tags_in(text, self.campaign.db, self.topic.id)

    def _store_verdict(self, sighting: Sighting, verdict: Verdict, watch: bool) -> None:
        campaign, post = self.campaign, verdict.post
        if verdict.imitated:
            where = {"topic_id": self.topic.id, "post_id": self.pages[-1].posts[0].id}
            tell_gm(campaign, AlertKind.IMITATION, _IMITATED, sighting.id, **where)
        if post is None:
            return
        known = inbox.get(campaign.db, post.id)
        # A doubtful claim never takes a post away from the author whose tags have run.
        if known and known.ran_tags and verdict.doubt and post.author_id != known.author_id:
            return
        tags = self._tags(post.text)
        state, reason = self._next_state(known, post, tags, verdict.doubt)
        seen = _updated(known, post, self.topic.id, sighting.address, state, campaign)
        inbox.save(campaign.db, with_next_reread(campaign, seen) if watch else seen)
        if reason:
            tell_gm_of_post(campaign, AlertKind.POST_WAITING, reason, seen, tags)

    def _next_state(
        self, known: InboxPost | None, post: Post, tags: tuple[str, ...], doubt: Text | None
    ) -> tuple[PostState, Text | None]:
        if known and not post.fault and same_tags(tags, self._tags(known.text)):
            return known.state, None
        if doubt:
            return PostState.WAITING, doubt
        trusted = self.campaign.trusts(post.author_id)
        if known:
            left_aside = known.state is PostState.WAITING or (
                known.state is PostState.IGNORED and trusted
            )
            return (PostState.WAITING, _CHANGED) if left_aside else (PostState.DUE, None)
        if not tags:
            return PostState.SETTLED, None
        late = post.id <= max(self.topic.cursor, self.topic.floor)
        return (PostState.WAITING, _LATE) if late else (PostState.DUE, None)

    def _note_presence(self) -> None:
        """Of the known posts that belong on these pages: still there, or deleted."""
        db, first, last = self.campaign.db, self.pages[0], self.pages[-1]
        low = first.posts[0].id if first.previous_address else 0
        high = last.posts[-1].id if last.last_address else self.limit
        addresses = {sighting.id: sighting.address for sighting in self._sightings}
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
    campaign: Campaign,
) -> InboxPost:
    now = campaign.clock()
    base = known or InboxPost(post.id, topic_id, address, "", None, "", state, now)
    return replace(
        base,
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
