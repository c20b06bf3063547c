"""``fights_1.db.gz`` was written by version 1.0.0. Its ``inbox`` table has the posts played."""

import gzip
from contextlib import closing
from pathlib import Path

import pytest

from rules.sheet import Tally
from storage import characters, gauge_steps, ledger, rolls
from storage.database import open_database
from tests.game.campaign import Campaign


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "campaign.db"
    path.write_bytes(gzip.decompress(Path(__file__).with_name("fights_1.db.gz").read_bytes()))
    with closing(open_database(path)) as db:
        yield Campaign(db, party=None)


def test_the_recovered_steps_lead_to_the_figures_on_the_sheets(old):
    old.db.execute("UPDATE gauge_steps SET value = NULL")
    for each in characters.all_sheets(old.db) + characters.all_topic_npcs(old.db):
        assert gauge_steps.replay(old.db, each.id, Tally.HP) == (each.sheet.hp, each.sheet.max_hp)


def test_what_the_release_played_is_amended_by_replay(old):
    for amendment, name, hp in [
        ("[annuler 2]", "Kaël", 35),  # aid for a hit that was then corrected to a miss
        ("[annuler 3]", "Garde", 0),  # 15, then 25
        ("[corriger 4 | facile]", "Oro", 5),  # failed aid at 0, then care
        ("[corriger 5 | dégâts 20]", "Tala", 30),  # 10, then "tout"
        ("[corriger 6 | dégâts 20]", "Ugo", 20),  # 10, then care for 10
        ("[annuler 7]", "Vera", 17),  # 10, then set to 12, then a point of Force
        ("[annuler 10]", "Mira", 33),  # Resistance, then a raw blow
    ]:
        old.play(amendment)
        assert (name, old.hp(name)) == (name, hp)


def test_a_figure_that_the_release_got_wrong_does_not_jump_at_the_next_amendment(old):
    assert old.hp("Loup") == 15  # 15, then 25, then the 15 voided
    old.play("[dégâts Loup | 5]")
    old.undo()
    assert old.hp("Loup") == 15


def test_the_first_name_of_a_sheet_that_the_release_archived_is_remembered(old):
    assert "La fiche de Obi-Wan Kenobi est archivée" in old.refusal("[jet Obi-Wan | Tir]")


def test_a_void_of_the_release_is_undone_with_its_roll(old):
    old.undo(ledger.history(old.db, old.id("Will")).items[0].command.id)
    assert (old.hp("Will"), rolls.get(old.db, 9).present.void) == (20, False)
