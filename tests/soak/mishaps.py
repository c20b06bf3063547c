"""What goes wrong during the soak, on the board and around it."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta
from random import Random

from forumbridge.alert_kinds import AlertKind
from forumbridge.game.features.rolls import amending
from forumbridge.game.features.rolls.orders import order_of
from forumbridge.game.page import run_as
from forumbridge.game.posts.resolving import roll_on_the_page
from forumbridge.game.replies import reply
from forumbridge.worker.connection import allow_login
from forumbridge.worker.replies import queue_notice, retry_reply
from forumbridge.worker.restore import restore_backup
from storage import alerts, inbox, outbox, progress, rolls, topics
from storage.backup import back_up
from storage.database import transaction
from storage.outbox import Hold
from tests.soak import in_step
from tests.support.forum import BOT_ID, GM_ID, PLAYER_ID
from tests.support.imitation import imitation
from tests.support.table import archive, restore_from_the_board

PAGES = ["/$", r"/f\d", r"/t\d", r"/t\d"]


class Mishaps:
    """Each ``mishap_`` method is one kind. ``mend`` ends those that last, as people would."""

    def __init__(self, table, random, topics, posts, set_clock):
        self._set_clock = set_clock
        self._posts_by_hand = False
        # What the mishaps led the GM to do, which depends on timing.
        self.deeds = Counter()
        self.table, self._fate, self.topics, self.posts = table, random, topics, posts
        self.board, self.faults = table.board, table.faults
        self.counts = Counter()
        self._backup = table.home.path / "soak-backup.db"
        self._settled_in_backup = []
        self._archived = {}

    def strike(self):
        name = self._fate.choice(sorted(n for n in dir(self) if n.startswith("mishap_")))
        # How much a mishap draws depends on what the bot has done, and must not shift the next.
        self.random = Random(self._fate.random())
        self.counts[name.removeprefix("mishap_")] += 1
        getattr(self, name)()

    def mend(self):
        self.faults.clear()
        self.board.settings.flood_seconds = 0
        self.board.moderate_account(BOT_ID, moderated=False)
        for topic in self.topics:
            self.board.lock_topic(topic, locked=False)
        while self._archived:
            self.board.move_topic(*self._archived.popitem())
        for post in self.board.pending_posts():
            self.board.approve_post(post.id)
        allow_login(self.table.home)
        by_hand = self._posts_by_hand
        for alert in alerts.of_kind(self.table.db, AlertKind.REPLY_HELD):
            reply = outbox.get(self.table.db, alert.subject_id)
            if by_hand and reply.hold is not Hold.MODERATION:
                self.table.gm_posts(reply.bbcode_by_hand, reply.topic_id)
                self.deeds["replies posted by hand"] += 1
                self._posts_by_hand = False
            retry_reply(self.table.campaign, reply.id)

    def _page(self):
        return self.faults.on("GET", self.random.choice(PAGES), self.random.randint(1, 2))

    def _reply(self):
        return self.faults.on("POST", "/post")

    def _chatter(self, source="Un joueur répond."):
        return self.table.player_posts(source, self.random.choice(self.topics))

    def mishap_answer_lost(self):
        self._reply().hang_up_after()

    def mishap_reply_lost(self):
        self._reply().hang_up_before()

    def mishap_stored_after_a_502(self):
        self._reply().store_later(delay=self.random.uniform(0, 0.5))

    def mishap_answer_cut_off(self):
        self._reply().cut_off(0.2)

    def mishap_stale_form(self):
        self._reply().before(lambda: [self.table.player_posts("Vite !", t) for t in self.topics])

    def mishap_429(self):
        self.random.choice([self._page, self._reply])().status(429, retry_after=1)

    def mishap_5xx(self):
        self.random.choice([self._page, self._reply])().status(self.random.choice([500, 503]))

    def mishap_stalled_page(self):
        self._page().stall(0.2)

    def mishap_page_cut_off(self):
        self._page().cut_off(self.random.uniform(0.1, 0.9), self.random.choice(["whole", None]))

    def mishap_theme_unreadable(self):
        self.faults.on("GET", r"/t\d", 2).rewrite_body(lambda page: page.replace("post--", "x--"))

    def mishap_login_expired(self):
        self._page().before(self.board.expire_logins)

    def mishap_captcha(self):
        self.faults.on("GET", "/login").captcha()
        self.board.expire_logins()

    def mishap_flood_control(self):
        self.board.settings.flood_seconds = 1

    def mishap_topic_locked(self):
        self.board.lock_topic(self.random.choice(self.topics))

    def mishap_topic_archived(self):
        topic_id = self.random.choice(self.topics)
        if inbox.last_watched_in(self.table.db, topic_id):
            self._archived.setdefault(topic_id, self.board.topics[topic_id].section_id)
            archive(self.table, topic_id)

    def add_tags_days_later(self, post, poll):
        """The post is read with no tag, grows old, and is then given its tags."""
        self.mend()
        self.board.edit_post(post.id, "Le récit seul.")
        poll()
        db, now = self.table.db, self.table.campaign.now()
        if known := inbox.get(db, post.id):
            inbox.save(db, replace(known, changed_at=now - timedelta(days=3), reread_at=now))
            progress.update(db, reread_until=None)
            self.deeds["late edits"] += 1
        self.board.edit_post(post.id, post.source)
        poll()

    def mishap_moderation(self):
        self.board.moderate_account(BOT_ID)

    def mishap_posting_refused(self):
        self.faults.on("POST", "/post", times=None).status(403)

    def mishap_replies_posted_by_hand(self):
        """The bot may not post, so the GM does, and then has the bot send them all the same."""
        self.faults.on("POST", "/post", times=None).notice("Vous ne pouvez pas répondre ici.")
        self._posts_by_hand = True

    def mishap_clock_jump(self):
        hours = self.random.choice([0, -2, 2, -24 * 365, 24 * 365])
        aim = self.random.choice([self._page, self._reply])()
        aim.after(lambda: self._set_clock(hours))

    def mishap_roll_corrected(self):
        """On the admin page, and back again, so that the sheets must come out as if never."""
        db, campaign = self.table.db, self.table.campaign
        latest = rolls.last_number(db)
        recent = (rolls.get(db, number) for number in range(max(latest - 10, 1), latest + 1))
        # Dice with no check take no modifier.
        if not (checks := [roll for roll in recent if roll and roll.present.terms.check]):
            return
        roll = self.random.choice(checks)
        order = order_of(roll.present.terms)
        with transaction(db):
            for changed in (replace(order, modifier=self.random.choice([-9, 9])), order):
                done = run_as(
                    campaign.game(), "MJ", amending.correct, roll.number, changed, "erreur"
                )
                told = reply([done], campaign.config.language)
                queue_notice(campaign, roll.origin.topic_id, told, roll.origin.post_id)
                self.deeds["corrections"] += 1

    def mishap_deletion_shifts_pages(self):
        with self.board.lock:
            chatter = [post.id for post in self.board.posts.values() if post.author_id == PLAYER_ID]
        if chatter:
            doomed = self.random.choice(chatter)
            self._page().after(lambda: self._delete(doomed))

    def _delete(self, post_id):
        with self.board.lock:
            if post_id in self.board.posts:
                self.board.delete_post(post_id)

    def mishap_sheets_post_deleted(self):
        in_step.delete_a_sheets_post(self.table, self.random)

    def mishap_profile_write_lost(self):
        aim = self.faults.on("POST", "/ajax_profile")
        self.random.choice([aim.hang_up_before, aim.hang_up_after])()

    def mishap_gm_renamed(self):
        self.board.rename_account(GM_ID, f"MJ {self.random.randint(1, 99)}")

    def mishap_unclosed_html(self):
        self._chatter(self.random.choice(["<div>", "<!--", "<blockquote>", "<textarea>"]))

    def mishap_imitation(self):
        with self.board.lock:
            post = self._chatter()
            self.board.edit_post(post.id, imitation(post.id + 1, "[xp Guilde | 9999]"))

    def mishap_reply_copied(self):
        if replies := self.table.forum.bot_posts(self.random.choice(self.topics)):
            self._chatter(replies[-1].source)

    def mishap_story_edited(self):
        post = self.random.choice(self.posts[-10:])
        self.board.edit_post(post.id, "Coquille. " + self.board.posts[post.id].source)

    def mishap_edited_for_another_die(self):
        # After a restore, a post that was resolved and edited since waits for the GM, by design.
        if self._settled_in_backup:
            self.board.edit_post(self.random.choice(self._settled_in_backup), "[jet Guilde | Tir]")

    def mishap_backup_restored(self):
        if self._backup.exists() and not self.board.pending_posts():
            db = self.table.db
            run_as(self.table.campaign.game(), "MJ", roll_on_the_page, "[dé 1d6]")
            # With the whole home lost, a post that has no reply yet may wait for the GM.
            is_calm = not (
                outbox.undelivered(db)
                or inbox.next_due(db)
                or topics.unread(db)
                or alerts.of_kind(db, AlertKind.REPLY_HELD)
            )
            is_lost = is_calm and self.random.random() < 0.7
            (restore_from_the_board if is_lost else restore_backup)(self.table.home, self._backup)
            self.deeds["restores from the board" if is_lost else "restores in place"] += 1
        known = (inbox.get(self.table.db, post.id) for post in self.posts[-30:])
        self._settled_in_backup = [post.id for post in known if post and post.ran_tags]
        back_up(self.table.db, self._backup)
