"""The campaign's file among several threads, processes and versions."""

import gzip
import json
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from sqlite_utils import Database
from sqlite_utils.migrations import Migrations

from forumbridge.game.features.rolls.rolling import cast
from forumbridge.game.files.campaign_export import campaign_json
from forumbridge.game.page import run_as
from forumbridge.game.posts.resolving import roll_on_the_page
from forumbridge.worker.campaign import offline_game
from rules.house import HouseRules
from storage import outbox, progress, roll_log, rolls
from storage.backup import checked_copy
from storage.database import connect, dry_run, open_database, transaction
from storage.errors import NewerDatabase
from storage.formats import migrations
from tests.storage.exports import losses

FORMATS = Path(__file__).parent / "formats"


def test_opening_the_file_again_does_not_cut_a_connection_off_from_other_processes(db, tmp_path):
    path = tmp_path / "campaign.db"
    progress.update(db, ceiling=1)
    open_database(path).close()
    for ceiling in (2, 3):
        script = (
            "import sqlite3, sys; other = sqlite3.connect(sys.argv[1]); "
            f"other.execute('UPDATE progress SET ceiling = {ceiling}'); "
            "other.commit(); other.close()"
        )
        subprocess.run([sys.executable, "-c", script, path], check=True)
        assert progress.get(db).ceiling == ceiling


def test_two_writers_that_read_then_write_lose_nothing(db, tmp_path):
    def count_to_fifty(_):
        with closing(connect(tmp_path / "campaign.db")) as own:
            for _ in range(50):
                with transaction(own):
                    progress.update(own, ceiling=progress.get(own).ceiling + 1)

    with ThreadPoolExecutor() as pool:
        list(pool.map(count_to_fifty, range(2)))
    assert progress.get(db).ceiling == 100


def test_a_rehearsal_keeps_nothing(db):
    with dry_run(db):
        progress.update(db, ceiling=7)
        assert progress.get(db).ceiling == 7
    assert progress.get(db).ceiling == 0


def test_a_database_of_format_1_opens_whole(tmp_path):
    expected = json.loads((FORMATS / "1.json").read_text("utf-8"))
    with closing(open_database(Path(shutil.copy(FORMATS / "1.db", tmp_path)))) as db:
        assert losses(expected, campaign_json(db)) == []
        assert len(outbox.undelivered(db)) == 1
    with checked_copy(FORMATS / "1.db") as db:
        assert losses(expected, campaign_json(db)) == []


def test_format_1_gains_the_faces_thresholds_and_rulebook_of_its_rolls(tmp_path):
    played = FORMATS.parents[1] / "release" / "1.0.0" / "campaign.db.gz"
    (tmp_path / "campaign.db").write_bytes(gzip.decompress(played.read_bytes()))
    with closing(open_database(tmp_path / "campaign.db")) as db:
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        assert (tmp_path / "before-format_2.db").exists()
        game = replace(offline_game(db), house_rules=HouseRules(tie_succeeds=True))
        old = rolls.all_rolls(db)
        for roll, version in [(each, version) for each in old for version in each.versions]:
            again = cast(game, roll.key, roll.place, version, roll.versions)
            assert again == version and version.judged.threshold == version.terms.threshold
        assert (
            sum(roll_log.face_counts(db, 20).values()) == sum(not r.present.hidden for r in old) > 5
        )
        with transaction(db):
            assert run_as(game, "MJ", roll_on_the_page, "[dé 1d1000+9]")
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            db.execute("UPDATE rolls SET die = 1")


def test_a_database_of_format_2_opens_whole(tmp_path):
    expected = json.loads((FORMATS / "2.json").read_text("utf-8"))
    with closing(open_database(Path(shutil.copy(FORMATS / "2.db", tmp_path)))) as db:
        assert losses(expected, campaign_json(db)) == []


def test_format_1_once_opened_has_the_schema_of_a_new_file(db, tmp_path):
    """A change of schema needs a migration: users' files will not be made again."""
    with closing(open_database(Path(shutil.copy(FORMATS / "1.db", tmp_path)))) as kept:
        assert sorted(kept.schema.splitlines()) == sorted(db.schema.splitlines())


def test_a_migration_is_preceded_by_a_backup_and_closes_the_file_to_older_versions(
    db, tmp_path, monkeypatch
):
    later = Migrations("forumbridge")
    for step in migrations.MIGRATIONS.pending(Database(memory=True)):
        later(name=step.name)(step.fn)
    later(name="format_99")(lambda db: db.execute("CREATE TABLE ships (name TEXT)"))
    with monkeypatch.context() as upgrade:
        upgrade.setattr(migrations, "MIGRATIONS", later)
        open_database(tmp_path / "campaign.db", tmp_path / "backups").close()
    with checked_copy(tmp_path / "backups" / "before-format_99.db") as before:
        assert "ships" not in before.table_names()
    with pytest.raises(NewerDatabase):
        open_database(tmp_path / "campaign.db")


def test_no_campaign_is_left_in_wal_mode(tmp_path):
    with closing(open_database(tmp_path / "campaign.db")) as db:
        db.execute("PRAGMA journal_mode = WAL")
    with closing(open_database(tmp_path / "campaign.db")) as db:
        assert db.execute("PRAGMA journal_mode").fetchone()[0] != "wal"
