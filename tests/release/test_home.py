"""A home that a release made (see ``game.py``), used through today's commands and pages."""

import csv
import gzip
import json
import re
import shutil
from contextlib import closing
from io import StringIO

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.config import load_config, update_config
from forumbridge.game.dice import keyed_dice
from forumbridge.game.files.sheet_import import import_sheets
from forumbridge.home import Home
from forumbridge.practice.board import PracticeBoard
from forumbridge.worker.campaign import offline_game
from forumbridge.worker.poller import Poller
from storage import alerts
from tests.cli.test_commands import run
from tests.release.game import SECRET
from tests.storage.exports import losses
from tests.support.admin import AdminClient, admin_app
from tests.support.forum import BOT_ID, BOT_PASSWORD, ForumServer
from tests.support.table import restore_from_the_board

# A replay happens today, and dates what it does accordingly.
DATES = ("at", "made_at", "due_at")


class KeptHome:
    """A copy of the home, pointed at a copy of its board."""

    def __init__(self, release, folder, forum):
        self.forum, self.board, self.home = forum, forum.board, Home(folder / "home")
        self.old_export = json.loads((release / "export.json").read_bytes())
        self.old_posts = set(self.board.posts)
        self.backup = folder / "backup.db"
        secrets = self.home.path / "secrets"
        secrets.mkdir(parents=True)
        shutil.copy(release / "admin-password", secrets)
        (secrets / "forum-password").write_text(BOT_PASSWORD, "utf-8")
        config = re.sub(r"http://[\d.:]+", forum.url, (release / "config.toml").read_text("utf-8"))
        (self.home.path / "config.toml").write_text(config, "utf-8")
        for file in (self.home.path / "campaign.db", self.backup):
            file.write_bytes(gzip.decompress((release / f"{file.name}.gz").read_bytes()))

    def run(self, *arguments):
        result = run(self.home, *arguments)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def export(self):
        return json.loads(self.run("export", "--json"))

    def new_replies(self):
        new = (post for post in self.board.posts.values() if post.id not in self.old_posts)
        return [post for post in new if post.author_id == BOT_ID]

    def unlock_topics(self):
        for topic_id in self.board.topics:
            self.board.lock_topic(topic_id, False)


@pytest.fixture
def kept(release, tmp_path):
    shutil.copy(release / "board.json", tmp_path)
    with ForumServer(PracticeBoard(tmp_path / "board.json")) as forum:
        yield KeptHome(release, tmp_path, forum)


@pytest.fixture
def admin(kept):
    """Logged in with the password that the release hashed."""
    with closing(Poller(kept.home)) as poller:
        client = AdminClient(admin_app(poller, password=None))
        assert client.log_in().path == "/"
        yield client


def sheets_in(text):
    return list(csv.DictReader(StringIO(text)))


def test_both_exports_hold_all_that_the_release_exported(release, kept):
    assert losses(kept.old_export, kept.export()) == []
    old, new = (release / "export.csv").read_text("utf-8"), kept.run("export", "--csv")
    assert losses(sheets_in(old), sheets_in(new)) == []


def test_the_csv_export_imports_into_an_empty_home(release, kept):
    shutil.rmtree(kept.home.path)
    if rulebook := kept.old_export.get("rulebook"):
        (file := kept.backup.with_name("rulebook.toml")).write_text(rulebook, "utf-8")
        kept.run("rulebook", file)
    kept.run("import", release / "export.csv")
    old = sheets_in((release / "export.csv").read_text("utf-8"))
    assert losses(old, sheets_in(kept.run("export", "--csv"))) == []


def test_the_configuration_means_what_it_did(kept):
    config = load_config(kept.home)
    assert (config.forum.sections, config.forum.gm_ids, config.forum.npc_ids) == ((1,), (2,), (3,))
    assert (config.forum.poll_seconds, config.forum.max_reply_bytes) == (20, 1500)
    assert (config.house_rules.tie_succeeds, config.house_rules.first_aid_revives) == (True, False)
    assert (config.language, config.public_pages) == ("fr", True)


def test_the_game_goes_on_where_it_stopped(kept):
    kept.run("poll", "--reread")
    assert kept.new_replies() == []
    assert losses(kept.old_export, kept.export()) == []

    post = kept.forum.post("[jet Trooper 3 | Tir] [corriger 1 | TD] [remboursement Jax | 500]")
    kept.run("poll")
    (reply,) = kept.new_replies()
    export = kept.export()
    first, *_, last = export["rolls"]
    assert (last["number"], last["rank"]) == (len(kept.old_export["rolls"]) + 1, 10)
    assert last["die"] == keyed_dice(SECRET)(str(post.id), 0)
    assert (first["die"], first["threshold"]) == (kept.old_export["rolls"][0]["die"], 8)
    assert export["loans"][0]["owed"] == kept.old_export["loans"][0]["owed"] - 500
    title = "Jet n° " if load_config(kept.home).replies.style == "detailed" else "n°\u00a0"
    assert f"{title}{last['number']}" in reply.source


def test_the_held_reply_is_sent_once_when_the_gm_asks(kept, admin):
    kept.unlock_topics()
    kept.run("poll")
    assert kept.new_replies() == []
    admin.get("/").submit("Have the bot send it")
    for _ in range(2):
        kept.run("poll")
    (reply,) = kept.new_replies()
    held = kept.old_export["rolls"][-1]
    assert reply.topic_id == held["topic_id"]
    assert f"Dé {held['die']}" in reply.source and f"réf. {held['post_id']}-" in reply.source


def test_every_roll_and_sheet_has_its_pages_and_secrets_stay_hidden(kept, admin):
    for roll in kept.old_export["rolls"]:
        assert f"Die {roll['die']}" in admin.get(f"/rolls/{roll['number']}").text
    for sheet in kept.old_export["characters"]:
        for tab in ("", "/history", "/loans"):
            page = admin.get(f"/sheets/{sheet['id']}{tab}")
            assert (page.status, sheet["name"] in page.text) == (200, True), page.path
    public = " ".join(AdminClient(admin.app).get("/public/rolls").texts(".roll"))
    # T'Raï's only roll is secret.
    assert ("T'Raï" in public, "Garde 12" in public) == (False, True)


@pytest.mark.parametrize("machine", ["the same", "a new"])
def test_the_backup_replays_to_the_same_campaign_and_repeats_no_reply(kept, machine):
    if machine == "a new":
        (kept.home.path / "campaign.db").unlink()
    kept.run("restore", kept.backup)
    restored = [roll["source"] for roll in kept.export()["rolls"]]
    assert (restored == ["post", "post", "page", "page"]) == (machine == "a new")

    kept.unlock_topics()
    kept.run("poll")
    kept.run("poll", "--reread")
    assert losses(kept.old_export, kept.export(), ignoring=DATES) == []
    # The board never had the reply that was held, and only the same machine knows that it was.
    held = f"réf. {kept.old_export['rolls'][-1]['post_id']}-"
    assert [held in each.source for each in kept.new_replies()] == [True] * (machine == "a new")


@pytest.mark.parametrize(
    ("sheet", "waiting"),
    [
        ("nom,Vigilance\nMira,11", "tempête"),
        ("nom,ca\nWampa,1", "Wampa | brut 12"),
        ("nom,faction\nMira,Empire", None),
    ],
    ids=["threshold", "amount", "neither"],
)
def test_a_replay_that_differs_from_the_releases_reply_waits_for_the_gm(kept, sheet, waiting):
    restore_from_the_board(kept.home, kept.backup)
    config = update_config(kept.home, {"language": "en", "forum.max_reply_bytes": 900})
    with closing(kept.home.open_database()) as db, closing(Poller(kept.home)) as poller:
        import_sheets(offline_game(db), sheet.encode(), "MJ")
        poller.poll(config)
        set_aside = [alert.post_id for alert in alerts.of_kind(db, AlertKind.POST_WAITING)]
    first = (post.id for post in kept.board.posts.values() if waiting and waiting in post.source)
    assert (min(set_aside, default=None), kept.new_replies()) == (next(first, None), [])
