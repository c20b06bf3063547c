"""A campaign that cannot be used is refused for its true cause."""

import os
import shlex
import shutil
from contextlib import closing

import pytest
from click.testing import CliRunner

from forumbridge.cli import main
from forumbridge.failures import explain
from storage import database
from storage.backup import back_up
from storage.database import KeptConnection, transaction
from storage.errors import CannotWrite, MissingDatabase


@pytest.mark.parametrize("lose", [lambda path: path.unlink(), lambda path: path.write_bytes(b"")])
def test_a_lost_database_is_refused_with_the_command_that_restores_it(table, lose):
    table.db.close()
    lose(table.home.database_file)
    for command in (["poll"], ["export", "--json"]):
        refused = CliRunner().invoke(main, ["--home", str(table.home.path), *command])
        assert refused.exit_code == 1
    _, *advised = shlex.split(refused.output[refused.output.index("forumbridge --home") :])
    assert CliRunner().invoke(main, advised).exit_code == 0
    table.db = table.home.open_database()
    assert table.sheet("Mira")["credits"] == 1000


def test_a_held_lock_is_not_blamed_on_the_disk(table, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    table.restart()
    with transaction(table.db), pytest.raises(CannotWrite) as failure, closing(table.poller):
        table.poll()
    words = explain(failure.value)
    assert "locked" in words.en
    assert "disk" not in words.en and "disque" not in words.fr


@pytest.mark.parametrize("put", [os.replace, shutil.copyfile])
def test_a_campaign_put_back_by_hand_is_the_one_that_the_bot_goes_on_with(table, tmp_path, put):
    table.import_sheets(b"nom,Pilotage\nTyra,9")
    back_up(table.db, tmp_path / "copy.db")
    table.import_sheets(b"nom,Pilotage\nTyra,14")
    table.poll()
    table.db.close()
    put(tmp_path / "copy.db", table.home.database_file)
    table.gm_posts("[jet Tyra | Pilotage]")
    table.poll()
    table.db = table.home.open_database()
    assert [roll["threshold"] for roll in table.rolls()] == [9]


def test_a_campaign_replaced_during_a_round_is_not_left_for_the_old_file(table, tmp_path):
    back_up(table.db, tmp_path / "copy.db")
    table.db.close()
    kept = KeptConnection(table.home.database_file)
    with closing(kept):
        with kept.lent(table.home.open_database) as first:
            pass
        with kept.lent(table.home.open_database) as second:
            (tmp_path / "copy.db").replace(table.home.database_file)
        with kept.lent(table.home.open_database) as third:
            assert first is second is not third


def test_a_running_bot_makes_no_new_campaign_in_the_place_of_a_lost_one(table):
    table.poll()
    table.home.database_file.unlink()
    with pytest.raises(MissingDatabase):
        table.poll()
