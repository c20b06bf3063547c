"""A campaign for tests to play in, with dice that they choose."""

from datetime import UTC, datetime
from functools import cache
from itertools import count
from pathlib import Path

from forumbridge.game.features.history import undo_command
from forumbridge.game.files.campaign_export import campaign_json
from forumbridge.game.files.sheet_import import import_sheets
from forumbridge.game.game import Game
from forumbridge.game.names.roster import Roster
from forumbridge.game.page import run_as
from forumbridge.game.posts.resolving import PostRequest, resolve_post, tags_in
from forumbridge.game.replies import reply
from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.game.tags.authors import Author, Role
from forumbridge.language import Language
from rules.house import HouseRules
from storage import characters, inbox, ledger, requests, rolls, scenes
from storage.database import transaction
from storage.inbox import InboxPost, PostState
from storage.requests import Request
from storage.secret import dice_secret
from tests.support.speed import new_campaign

CASES = Path(__file__).parents[1] / "cases"
PARTY = (CASES / "party.csv").read_bytes()
NOW = datetime(2030, 5, 4, 12, tzinfo=UTC)
GM = Author(2, "MJ", Role.GM)
TOPIC = 7


class Campaign:
    def __init__(self, db, party=PARTY):
        self.db = db
        self.language = Language.FR
        self.house_rules = HouseRules()
        self.now = NOW
        self.faces = []
        self.other_faces = []  # of the dice that are no first d20, each used once
        self.cast = []
        self._post_ids = count(1000)
        if party:
            self.load(party)

    @property
    def table(self):
        return Game(self.db, self.house_rules, self.language, self.now, self._die, self._other_die)

    def _die(self, key, place):
        self.cast.append((key, place))
        return self.faces[place] if place < len(self.faces) else 10

    def _other_die(self, key, place, purpose, draw):
        return self.other_faces.pop(0) if self.other_faces else (draw.sides + 1) // 2

    def adopt(self, rulebook_text):
        return adopt_rulebook(self.table, "MJ", rulebook_text)

    def on_page(self, command, *arguments, **options):
        return run_as(self.table, "MJ", command, *arguments, **options)

    def told(self, *results):
        return reply(results, self.language).plain().replace("\u00a0", " ")

    def undo(self, command=None):
        """What the topic would be told of it. By default, the last command is undone."""
        return self.told(self.on_page(undo_command, command or self.last_command()))

    def load(self, csv):
        return import_sheets(self.table, csv.encode() if isinstance(csv, str) else csv, "MJ")

    def present(self, text="Tyra Voss\nDex : 2\nPilotage ... 8/18\nÂge : 24 ans"):
        """The topic's first post."""
        scenes.save_presentation(self.db, scenes.Presentation(TOPIC, "Nyx", 12, text))

    def asks(self, name, tag, topic=TOPIC, **flags):
        """A request that this character's player has posted."""
        owner, post_id = 100 + self.id(name), next(self._post_ids)
        self.load(f"nom,joueur\n{self.character(name).name},{owner}")
        post = InboxPost(post_id, topic, None, name, owner, tag, PostState.IGNORED, self.now)
        with transaction(self.db):
            inbox.save(self.db, post)
            requests.save(self.db, Request(post_id, 0, tag, str(post_id), **flags))

    def post(self, text, *faces, author=GM, topic=TOPIC, post_id=None, **options):
        self.faces = faces
        tags = tags_in(text, self.db, topic)
        request = PostRequest(post_id or next(self._post_ids), topic, author, tags, **options)
        with transaction(self.db):
            return resolve_post(self.table, request)

    def play(self, text, *faces, **options):
        """The reply to a post that must run."""
        resolution = self.post(text, *faces, **options)
        assert not resolution.refused, resolution.message.plain()
        assert resolution.message.blocks
        return resolution.message.plain().replace("\u00a0", " ")

    def refusal(self, text, *faces, **options):
        """The reply to a post that must be refused and change nothing."""
        before = self.export()
        resolution = self.post(text, *faces, **options)
        assert resolution.refused, resolution.message.plain()
        assert self.export() == before
        return resolution.message.plain().replace("\u00a0", " ")

    def export(self):
        return campaign_json(self.db)

    def id(self, name):
        (found,) = Roster(self.db, TOPIC).find(name).ids
        return found

    def character(self, name):
        return characters.get(self.db, self.id(name))

    def sheet(self, name):
        return self.character(name).sheet

    def hp(self, name):
        return self.sheet(name).hp

    def thresholds(self):
        terms = [roll.present.terms for roll in rolls.all_rolls(self.db)]
        return [(each.character, each.threshold) for each in terms]

    def last_command(self):
        return ledger.all_commands(self.db)[-1].id


@cache
def _party_imported():
    return Campaign(new_campaign()).db


def with_the_party(db=None):
    """What ``Campaign(db)`` gives for a new ``db``, without importing the party each time."""
    db = db or new_campaign()
    secret = dice_secret(db)
    _party_imported().conn.backup(db.conn)
    db.execute("UPDATE dice_secret SET secret = ?", [secret])
    return Campaign(db, party=None)
