import pytest
from flask import render_template_string

from forumbridge.config import load_config
from tests.support import in_step as ids
from tests.support.admin import admin_app
from tests.support.forum import PLAYER_ID, TOPIC_ID

SCENE = """{% extends "base.html" %}{% import "sync/private_word.html" as word %}
{% block content %}{{ word.button(1, 1, 4, "Kaël") }}{% endblock %}"""


@pytest.fixture
def app(table):
    app = admin_app(table.poller, own_routes=True)
    app.add_url_rule("/a-scene", "a_scene", lambda: render_template_string(SCENE))
    return app


@pytest.fixture
def fields(table, admin):
    ids.add_fields(table.board)
    table.import_sheets("nom,joueur\nKaël Dorn,4\nMira,5".encode())
    table.board.set_field(PLAYER_ID, ids.MOTTO, "<i>Tirer</i>")
    return admin.get("/settings/sync/profile").submit("Read the fields")


@pytest.mark.parametrize(
    "typed",
    ["12", "{board}/t12p15-fiches#9", "viewtopic.php?f=3&t=12", "showthread.php?tid=12"],
)
def test_the_topic_is_given_by_its_number_or_its_address(table, admin, typed):
    admin.get("/settings").follow(
        "Keeping the board up to date Sheets topic, profiles and private word"
    ).submit("Save", sheets_topic=typed.format(board=table.forum.url))
    assert table.home.config_file.read_text().endswith("[sync]\nsheets_topic = 12\n")


def test_a_topic_of_another_site_is_refused(table, admin):
    page = admin.get("/settings/sync").submit("Save", sheets_topic="https://a.example/t4-fiches")
    assert (list(page.errors), table.campaign.config.sync.sheets_topic) == (["sheets_topic"], None)


@pytest.mark.parametrize("typed", ["les fiches", "0", "12 13", "https://a.example/f3-jeu"])
def test_anything_else_is_refused(table, admin, typed):
    assert "sheets_topic" in admin.get("/settings/sync").submit("Save", sheets_topic=typed).errors
    assert load_config(table.home).sync.sheets_topic is None


def test_fields_are_picked_by_name_and_the_trial_needs_no_click(table, admin, fields):
    offered = fields.texts("#figure-hp option")
    assert offered == [
        "Nowhere",
        "PV (bar)",
        "Expérience (number)",
        "État (text)",
        "Devise (text) · <i>Tirer</i>",
    ]
    fields.submit("Save", **{"figure-hp": str(ids.HP)})
    table.poll()
    page = admin.get("/settings/sync/profile")
    assert page.texts("#trial > table tbody tr") == [
        f"PV – {table.board.field_value(PLAYER_ID, ids.HP)}"
    ]
    assert "Up to date" in page.text
    admin.get("/settings/sync").submit("Save", sheets_topic="7")
    page.submit("Save", **{"figure-hp": ""})
    sync = load_config(table.home).sync
    assert (sync.profile, sync.sheets_topic) == ({}, 7)


def test_one_field_cannot_show_two_values(table, fields):
    page = fields.submit("Save", **{"figure-hp": "2", "figure-xp": "2"})
    assert "only one value" in page.text and page.value("figure-xp") == "2"
    assert load_config(table.home).sync.profile == {}


def test_a_missing_right_shows_before_anything_is_written(table, fields):
    table.board.settings.moderators_edit_profiles = False
    assert "may not edit them yet" in fields.submit("Read the fields again").text


def test_a_board_with_no_such_fields_says_what_to_do(admin, fields, table):
    table.board.settings.moderators_edit_sheets = False
    assert "sees no field" in admin.get("/settings/sync/rpg_sheet").submit("Read the fields").text


def test_a_players_character_is_chosen(table, admin, fields):
    table.import_sheets(b"nom,joueur,xp\nAba,4,9")
    page = admin.get("/settings/sync/profile")
    aba = page.soup.find("option", string="Aba")["value"]
    page.submit("Save", **{"figure-xp": str(ids.XP), "player-4": aba})
    table.poll()
    assert table.board.field_value(PLAYER_ID, ids.XP) == "9"


def test_after_harm_the_old_value_is_shown_and_the_gm_resumes(table, admin, fields):
    table.board.settings.saving_blanks_field = ids.MOTTO
    fields.submit("Save", **{"figure-xp": str(ids.XP)})
    table.poll()
    assert "The board is not up to date" in admin.get("/").text
    admin.get("/settings/sync").submit("Check everything again")
    table.poll()
    assert table.board.field_value(5, ids.XP) == ""
    page = admin.get("/settings/sync/profile")
    assert page.texts("article.bad textarea") == ["<i>Tirer</i>"]
    table.board.settings.saving_blanks_field = None
    assert "<i>Tirer</i>" in page.submit("Resume writing").texts("textarea")
    table.poll()
    assert table.board.field_value(5, ids.XP) != "" and table.alerts() == []


def test_profiles_are_not_offered_on_another_engine(table, admin):
    table.set("forum.engine", "phpbb")
    assert "Profile fields" not in admin.get("/settings/sync").text
    assert admin.get("/settings/sync/profile").status == 404


def test_one_tap_sends_the_gms_own_words_once(table, admin):
    assert admin.get("/a-scene").texts("form.private-word") == []
    admin.get("/settings/sync").submit("Save", private_word="y", private_note="Étoffe {name} !")
    page, other_tab = admin.get("/a-scene"), admin.get("/a-scene")
    assert "on its way" in page.submit("Send a private word").text
    page.submit("Send a private word")
    assert "does not send two" in other_tab.submit("Send a private word").text
    table.poll()
    (message,) = table.board.messages
    assert message.source.startswith("Étoffe Kaël\u00a0!") and f"p={TOPIC_ID}" in message.source
    assert "Private word sent" in admin.get("/a-scene").text


@pytest.mark.parametrize("typed", [{"note": " "}, {"note": "a" * 2001}, {"author_id": "x"}])
def test_a_bad_note_sends_nothing(table, admin, typed):
    table.set("sync.private_word", True)
    assert "Nothing was sent" in admin.get("/a-scene").submit("Send a private word", **typed).text
    table.poll()
    assert table.board.messages == []


def test_the_note_to_copy_is_the_reworded_one(table, admin):
    table.set("sync.private_note", "Étoffe {name} !")
    assert admin.get("/sheets/2/texts").texts("#short-post") == ["Étoffe Mira !"]


def test_the_sheets_topic_is_on_this_board_and_one_given_up_says_so(table, admin):
    page = admin.get("/settings/sync").submit("Save", sheets_topic="https://other.example/t4-x")
    assert page.errors == {"sheets_topic": "This address is not on your board."}
    for topic_id in (old := table.new_topic(), table.new_topic()):
        admin.get("/settings/sync").submit("Save", sheets_topic=f"{table.forum.url}/t{topic_id}-x")
        table.poll()
    assert "Ailleurs" in admin.get("/settings/sync").text
    assert "ne sont plus tenues" in table.bot_replies(old)[0]


def test_the_private_word_is_for_short_posts_and_names_the_gm_and_the_topic(table, admin):
    table.set("sync.private_word", True)
    for source, offered in (("mot " * 600, 0), ("Je hoche la tête.", 1)):
        table.player_posts(source)
        table.poll()
        assert len(admin.get(f"/scenes/{TOPIC_ID}").texts("form.private-word")) == offered
    admin.get(f"/scenes/{TOPIC_ID}").submit("Send a private word", note="Étoffe, {name} !")
    table.poll()
    (message,) = table.board.messages
    assert "{" not in message.source and "De la part de MJ" in message.source
    assert "La cantina" in message.subject


def test_players_are_not_given_an_address_that_only_this_computer_opens(table, admin):
    table.set("admin.public_pages", True)
    assert "cannot reach them" in admin.get("/settings/players").text
