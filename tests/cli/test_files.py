"""``import``, ``export``, ``backup`` and ``restore``, also when the disk or the process fails."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from forumbridge import file_system
from forumbridge.cli.files import campaign_to_read
from forumbridge.game.files.campaign_export import campaign_json
from forumbridge.home import Home
from storage.backup import back_up, checked_copy
from storage.copies import scratch_folder
from tests.cli.test_commands import run
from tests.support.desk import play
from tests.support.disks import full_disk, read_only
from tests.support.forum import PLAYER_ID, PLAYER_NAME
from tests.support.table import command_line

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and /proc")
FORMAT_1 = Path(__file__).parents[1] / "storage" / "formats" / "1.db"


def test_import_says_what_the_preview_says_and_takes_the_same_choices(table, tmp_path):
    file = tmp_path / "sheets.csv"
    file.write_text(
        f"name,health,class,player\nMira,12,medic,{PLAYER_NAME}\nTotal,12\nBo\n", "utf-8"
    )
    before = table.export()
    refused = run(table.home, "import", file)
    assert refused.exit_code == 1
    for said in ("« health » : Colonne inconnue", "à un total", "--column", "--skip", "--look-up"):
        assert said in refused.stderr
    choices = ["--column", "health=pv", "--ignore", "3", "--skip", "4", "--look-up"]
    assert "modifiées : 1" in run(table.home, "import", file, *choices, "--preview").stderr
    assert table.export() == before
    assert "« class » est ignorée" in run(table.home, "import", file, *choices).stderr
    assert (table.sheet("Mira")["hp"], table.sheet("Mira")["owner_id"]) == (12, PLAYER_ID)
    assert len(table.export()["characters"]) == 5
    assert run(table.home, "import", file, "--column", "health=luck").exit_code == 2


def test_a_player_whose_tag_the_bot_has_read_is_known_by_name(table):
    table.player_posts("[fiche Mira]")
    table.poll()
    table.import_sheets(f"nom,joueur\nJax,{PLAYER_NAME}".encode())
    assert table.sheet("Jax")["owner_id"] == PLAYER_ID


def test_the_workbook_that_export_prints_imports_back(table, tmp_path):
    (tmp_path / "out.xlsx").write_bytes(run(table.home, "export", "--xlsx").stdout_bytes)
    assert "inchangées : 5" in run(table.home, "import", tmp_path / "out.xlsx").stderr


def test_the_streamed_export_is_the_whole_one_byte_for_byte(table):
    for tags in ("[xp Mira | 1]", '[pnj Loup | pv 9] [jet Mira, Jax | Tir | "é"]', "[annuler 1]"):
        play(table, tags)
        whole = json.dumps(table.export(), ensure_ascii=False, indent=2) + "\n"
        assert run(table.home, "export", "--json").stdout_bytes == whole.encode()


@pytest.fixture(params=["closed", "killed", "killed in WAL mode", "format 1"])
def stopped(request, table):
    """A home that no process has open, with what its export must be."""
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder) / "home")
        home.create()
        play(table, "[jet Mira | Tir]")
        expected = table.export()
        if request.param == "format 1":
            shutil.copy(FORMAT_1, home.database_file)
            with checked_copy(FORMAT_1) as db:
                expected = campaign_json(db)
        elif request.param == "closed":
            back_up(table.db, home.database_file)
            home.open_database().close()
        else:
            back_up(table.db, source := Path(folder) / "source.db")
            with closing(sqlite3.connect(source, isolation_level=None)) as dying:
                _write_and_be_killed(dying, in_wal_mode=request.param != "killed")
                for left in Path(folder).glob("source.db*"):
                    if not left.name.endswith("-shm"):
                        shutil.copy(left, home.path / left.name.replace("source", "campaign"))
        yield home, expected


def _write_and_be_killed(connection, in_wal_mode):
    """Leave a journal, with the file itself half written unless it is in WAL mode."""
    connection.execute(f"PRAGMA journal_mode = {'WAL' if in_wal_mode else 'TRUNCATE'}")
    connection.executescript("PRAGMA cache_size = 1; CREATE TABLE padding (x); BEGIN")
    connection.execute("UPDATE characters SET name = 'half written'")
    connection.execute("INSERT INTO padding VALUES (zeroblob(500000))")


def test_export_and_backup_work_from_a_read_only_home(stopped):
    home, expected = stopped
    with read_only(home) as obeying_permissions:
        exported, _ = (
            subprocess.check_output([*obeying_permissions, *command_line(home, *arguments)])
            for arguments in (["export", "--json"], ["backup", home.path.parent / "saved.db"])
        )
        assert subprocess.call([*obeying_permissions, "touch", home.path / "file"]) != 0
    assert json.loads(exported) == expected
    with checked_copy(home.path.parent / "saved.db") as db:
        assert campaign_json(db) == expected


# A hot journal is rolled back in place, which a full disk allows and this test's limit does not.
@pytest.mark.parametrize("stopped", ["closed", "killed in WAL mode", "format 1"], indirect=True)
def test_export_and_backup_work_from_a_full_disk(stopped, tmp_path):
    home, expected = stopped
    with full_disk():
        exported = run(home, "export", "--json")
        db = campaign_to_read(home)
    assert json.loads(exported.stdout) == expected
    # The limit is the whole process's, so the copy to another disk is made once it is lifted.
    with closing(db):
        back_up(db, tmp_path / "saved.db")
    with checked_copy(tmp_path / "saved.db") as db:
        assert campaign_json(db) == expected


KILLED_AT_ITS_RENAME = """
import os, signal
from forumbridge.cli import main
from storage import copies
copies.rename = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
main()
"""


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_the_copies_of_a_killed_command_are_cleared_by_the_next(
    table, tmp_path, monkeypatch, command
):
    temporary, file = tmp_path / "temporary", tmp_path / "saved.db"
    temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    back_up(table.db, file)
    arguments = ["--home", table.home.path, command, file]
    assert subprocess.run([sys.executable, "-c", KILLED_AT_ITS_RENAME, *arguments]).returncode == -9
    assert len(list(tmp_path.rglob(".forumbridge-*/*/*.db"))) == (1 if command == "backup" else 2)
    assert run(table.home, "backup", file).exit_code == 0
    assert list(tmp_path.rglob(".forumbridge-*")) == []


def test_a_copy_still_being_made_is_not_cleared(table, tmp_path):
    with scratch_folder(tmp_path) as busy:
        back_up(table.db, tmp_path / "saved.db")
        assert busy.exists()


@pytest.mark.parametrize("sound_bytes", [0, 100, 8192], ids=["header", "schema", "tables"])
def test_a_damaged_campaign_is_closed_before_it_is_moved_and_a_blocked_move_is_tried_again(
    table, tmp_path, monkeypatch, sound_bytes
):
    before, file = table.export(), table.home.database_file
    back_up(table.db, tmp_path / "saved.db")
    table.close()
    data = file.read_bytes()
    file.write_bytes(data[:sound_bytes].ljust(len(data), b"\xff"))
    replace, blocked = Path.replace, set()

    def replace_as_windows_does(source, target):
        held = {os.path.realpath(link) for link in Path("/proc/self/fd").iterdir()}
        assert not held & {str(source), str(target)}
        if source not in blocked:
            blocked.add(source)
            raise PermissionError(13, "Sharing violation")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_as_windows_does)
    monkeypatch.setattr(file_system.time, "sleep", lambda _seconds: None)
    assert run(table.home, "restore", tmp_path / "saved.db").exit_code == 0
    assert file in blocked
    assert json.loads(run(table.home, "export", "--json").stdout) == before
