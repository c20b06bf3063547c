"""A campaign that cannot be used is refused for its true cause."""

import shlex
from contextlib import closing

import pytest
from click.testing import CliRunner

from forumbridge.cli import main
from forumbridge.failures import explain
from storage import database
from storage.database import transaction
from storage.errors import CannotWrite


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
    with transaction(table.db), pytest.raises(CannotWrite) as failure, closing(table.poller):
        table.poll()
    words = explain(failure.value)
    assert "locked" in words.en
    assert "disk" not in words.en and "disque" not in words.fr
