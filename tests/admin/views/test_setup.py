import pytest

from forumbridge.admin.views.settings.address import profile_id, site_of
from forumbridge.config import load_config
from forumbridge.forum.http.site import Site
from forumbridge.home import PASSWORD_VARIABLE
from forumbridge.worker.poller import Poller
from tests.support import forum as small
from tests.support.admin import AdminClient, admin_app

BOT = {"username": small.BOT_NAME, "password": small.BOT_PASSWORD}


def connect(client, url, **typed):
    return client.get("/setup/board").submit("Continue", url=url, **BOT | typed)


def to_the_accounts(client, forum):
    return connect(client, forum.url).submit("Continue", sections=[small.SECTION_ID])


def test_set_up_ends_with_a_bot_that_answers(newcomer, empty_home, forum):
    page = newcomer.get("/").follow("Resume").submit("Continue", url=forum.url, **BOT)
    assert page.texts("fieldset label") == ["Aventures", "Missions", "Hors-jeu"]
    page = page.submit("Continue", sections=[small.SECTION_ID])
    page = page.submit("Add this account", account=small.GM_NAME)
    page = page.submit("Add this account", account=f"{forum.url}/u{small.NPC_ID}", role="npc_ids")
    assert page.texts(".rows strong") == [small.GM_NAME, small.NPC_NAME]
    page = page.follow("Continue").follow("Continue").submit("Run the test")
    assert "Every step passed" in page.text
    assert "Set-up is not finished" not in page.submit("Finish").text
    saved = load_config(empty_home).forum
    assert (saved.engine, saved.sections) == ("forumactif", (small.SECTION_ID,))
    assert (saved.gm_ids, saved.npc_ids) == ((small.GM_ID,), (small.NPC_ID,))
    assert small.BOT_PASSWORD not in empty_home.config_file.read_text("utf-8")
    newcomer.app.schedule.tick()
    forum.post("[jet Trooper | Pilotage | rang 10]")
    newcomer.app.schedule.wake()
    newcomer.app.schedule.tick()
    assert len(forum.bot_posts()) == 1


def test_set_up_resumes_after_a_restart(newcomer, empty_home, forum):
    to_the_accounts(newcomer, forum)
    later = AdminClient(admin_app(Poller(empty_home)))
    assert later.log_in().follow("Resume").path == "/setup/accounts"
    assert later.get("/setup/board").value("url") == forum.url


def test_no_step_opens_before_its_turn(newcomer):
    assert newcomer.get("/setup/checkup").path == "/setup/board"
    page = newcomer.get("/settings")
    assert (page.status, page.follow("Resume").path) == (409, "/setup/board")


@pytest.mark.parametrize(
    "typed", ["{host}", " http://{host}/ ", "{host}/t1-la-cantina#1", "http://{host}/memberlist"]
)
def test_an_address_is_forgiven(newcomer, forum, typed):
    connect(newcomer, typed.format(host=forum.url.removeprefix("http://")))
    assert newcomer.get("/setup/board").value("url") == forum.url


def test_an_address_with_no_scheme_is_https():
    assert (
        site_of("board.example/forum/viewtopic.php?t=3").url("") == "https://board.example/forum/"
    )


@pytest.mark.parametrize("typed", ["mon forum {host}", "ftp://{host}", "http://bot:pass@{host}"])
def test_a_bad_address_comes_back_as_typed(newcomer, forum, typed):
    url = typed.format(host=forum.url.removeprefix("http://"))
    page = connect(newcomer, url)
    assert "must look like" in page.errors["url"]
    assert (page.value("url"), page.value("username")) == (url, small.BOT_NAME)
    assert forum.requests == []


def test_plain_http_must_be_allowed_first(newcomer, forum, monkeypatch):
    monkeypatch.setattr(Site, "is_loopback", False)
    assert "allow plain HTTP" in connect(newcomer, forum.url).errors["url"]
    assert forum.requests == []
    assert connect(newcomer, forum.url, allow_plain_http=True).path == "/setup/sections"


def test_a_site_that_is_no_forum_gets_no_password(newcomer, forum):
    forum.faults.on(times=None).status(404)
    assert "url" in connect(newcomer, forum.url).errors
    assert {method for method, _path in forum.requests} == {"GET"}


def test_a_wrong_bot_password_is_tried_once_and_not_kept(newcomer, empty_home, forum):
    page = connect(newcomer, forum.url, password="not-this-one")
    assert list(page.errors) == ["password"]
    assert "not-this-one" not in page.html
    assert [method for method, _path in forum.requests].count("POST") == 1
    assert not empty_home.password_file.exists()


def test_the_password_may_come_from_the_environment(newcomer, empty_home, forum, monkeypatch):
    monkeypatch.setenv(PASSWORD_VARIABLE, small.BOT_PASSWORD)
    assert connect(newcomer, forum.url, password="").path == "/setup/sections"
    assert not empty_home.password_file.exists()


def test_sub_forums_are_listed_on_demand_and_ticks_are_kept(newcomer, forum):
    forum.board.add_section("Hoth", small.SUBFORUM_ID)
    page = connect(newcomer, forum.url).submit("List all sub-forums", sections=[small.UNWATCHED_ID])
    assert page.texts("fieldset label") == ["Aventures", "Missions", "Hoth", "Hors-jeu"]
    assert page.texts(".depth-2") == ["Hoth"]
    assert page.texts("label:has([name=sections][checked])") == ["Hors-jeu"]
    assert page.submit("Continue").path == "/setup/accounts"


def test_a_section_must_be_chosen(newcomer, forum):
    page = connect(newcomer, forum.url)
    assert page.submit("Continue").errors == {"sections": "Tick at least one section."}
    assert list(page.submit("Continue", numbers="trois").errors) == ["numbers"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Personne", "no such member"),
        ("{url}/u999", "no such member"),
        (small.BOT_NAME, "the bot's own account"),
        ("{url}/t1-la-cantina", "does not lead to a profile"),
        ("https://other.invalid/u2", "does not lead to a profile"),
    ],
)
def test_a_wrong_account_is_refused(newcomer, empty_home, forum, typed, cause):
    page = to_the_accounts(newcomer, forum)
    page = page.submit("Add this account", account=typed.format(url=forum.url))
    assert cause in page.errors["account"]
    assert not empty_home.config_file.exists()


@pytest.mark.parametrize(
    "link",
    [
        "https://board.example/u12",
        "board.example/u12stats",
        "/u12",
        "https://board.example/memberlist.php?mode=viewprofile&u=12&sid=3f",
        "https://board.example/member.php?action=profile&uid=12",
        "https://board.example/user-12.html",
    ],
)
def test_the_profile_links_of_every_engine_are_read(link):
    assert profile_id(link, "https://board.example") == 12


def test_a_board_that_turns_bots_away_can_be_set_up_for_pasting(newcomer, forum):
    forum.faults.on(times=None).status(403)
    refused = connect(newcomer, forum.url)
    assert ("url" in refused.errors, refused.value("engine")) == (True, "forumactif")
    assert "you can still play" in refused.text
    assert refused.soup.select("details[open] [name=untested]")
    assert "engine" in connect(newcomer, forum.url, untested=True).errors
    page = connect(newcomer, forum.url, untested=True, engine="forumactif")
    page = page.submit("Continue", numbers="1")
    page = page.submit("Add this account", account=f"{forum.url}/u2")
    assert page.texts(".rows strong") == ["Account 2"]
    page = newcomer.get("/setup/checkup").submit("Finish without a passed test")
    page = page.follow("Paste a post").submit(
        "Run the post", link=f"{forum.url}/t1-a#9", source="[jet Trooper | Pilotage | rang 10]"
    )
    assert "Trooper" in page.soup.textarea.get_text()


@pytest.mark.parametrize("way", ["Import a spreadsheet", "Create a sheet"])
def test_the_pages_of_the_sheets_lead_back_to_set_up(newcomer, forum, way):
    page = to_the_accounts(newcomer, forum).submit("Add this account", account=small.GM_NAME)
    page = page.follow("Continue").follow(way)
    assert page.status == 200
    assert page.follow("Resume").path == "/setup/sheets"
