"""What the product has dropped still does its job under its old name."""

import pytest

from forumbridge.game.commands.books import Books
from forumbridge.game.commands.undoing import undo
from forumbridge.game.desk.sheets import create_sheet, edit_sheet
from forumbridge.game.errors import GameError
from forumbridge.game.naming import NameCheck, check_npc_name
from forumbridge.game.sheets.editing import SheetEdit
from storage.database import transaction
from storage.origins import Origin, Source, origin_in
from storage.rows import select
from tests.game.campaign import NOW, Campaign

ORIGIN = Origin(NOW, "MJ", Source.PAGE)


def test_the_old_undo_refuses_to_give_back_a_name_taken_since(db):
    campaign = Campaign(db)
    jax = campaign.character("Jax")
    edit_sheet(campaign.table, "MJ", jax.id, jax.version, SheetEdit(name="Rex"))
    renaming = campaign.last_command()
    create_sheet(table=campaign.table, by="MJ", edit=SheetEdit(name="Jax"))
    books = Books(table=campaign.table, origin=ORIGIN)
    with pytest.raises(GameError, match="Jax"), transaction(books.table.db):
        undo(books=books, command_id=renaming, reason="")
    assert campaign.id("Rex") == jax.id


def test_the_old_name_checks_know_the_words_of_every_tag(db):
    assert NameCheck(db).clashes(Campaign(db).character("Jax")) == []
    with pytest.raises(GameError, match="Pilotage"):
        check_npc_name(db, "Pilotage", ["Pilotage"])


def test_an_origin_is_read_from_a_row(db):
    Campaign(db)
    (row,) = select(db, "SELECT * FROM commands LIMIT 1")
    assert origin_in(row) == Origin(NOW, "MJ", Source.IMPORT)
