from datetime import timedelta

import pytest

from forumbridge.config import KEYS, load_config
from forumbridge.game.files.campaign_export import campaign_json
from forumbridge.home import PASSWORD_VARIABLE
from storage.backup import checked_copy
from tests.support import forum as small
from tests.support.forum import ForumServer

TAG = "[jet Kaël | Pilotage]"
CHANGED = "These settings have changed since you opened this page."


@pytest.fixture
def moved(table):
    """The same board at another address."""
    with ForumServer(table.board) as server:
        yield server


def config(table):
    return load_config(table.home)


def test_a_setting_takes_effect_at_once(app, admin, table):
    app.schedule.next_round_at += timedelta(hours=1)
    table.gm_posts(TAG)
    admin.get("/settings/game").submit("Save", language="en", tie_succeeds=True)
    app.schedule.tick()
    assert "Piloting" in table.bot_replies()[0]
    assert config(table).house_rules.tie_succeeds


def test_showing_or_saving_a_page_unchanged_writes_nothing_and_asks_no_board(admin, table):
    before = table.home.config_file.read_bytes()
    table.forum.requests.clear()
    for subject in ("game", "pace", "theme", "webhook", "players", "sections"):
        assert "Saved." in admin.get(f"/settings/{subject}").submit("Save").text
    for subject in ("board", "accounts", "checkup"):
        assert admin.get(f"/settings/{subject}").status == 200
    assert table.home.config_file.read_bytes() == before
    assert table.forum.requests == []


def test_the_pace_takes_a_decimal_comma_and_an_empty_size(admin, table):
    admin.get("/settings/pace").submit("Save", request_gap_seconds="1,5", max_reply_bytes="9 000")
    forum = config(table).forum
    assert (forum.request_gap_seconds, forum.max_reply_bytes) == (1.5, 9000)
    admin.get("/settings/pace").submit("Save", max_reply_bytes="")
    assert config(table).forum.max_reply_bytes is None


@pytest.mark.parametrize(
    ("subject", "field", "typed", "cause"),
    [
        ("pace", "poll_seconds", "0", "between 1 and 86400"),
        ("pace", "poll_seconds", "nan", "a number of seconds"),
        ("pace", "max_reply_bytes", "20", "at least 500"),
        ("pace", "max_reply_bytes", "9" * 18, "a whole number"),
        ("theme", "author", "a[[", KEYS["theme.author"].expected.en),
    ],
)
def test_a_bad_value_comes_back_and_changes_nothing(admin, table, subject, field, typed, cause):
    before = config(table)
    page = admin.get(f"/settings/{subject}").submit("Save", **{field: typed})
    assert cause in page.errors[field]
    assert (page.value(field), config(table)) == (typed, before)


def test_a_stale_form_does_not_overwrite_what_was_learnt_since(admin, table):
    page = admin.get("/settings/theme")
    table.set("theme.author", ".learnt")
    page = page.submit("Save", body=".mine")
    assert CHANGED in page.text
    assert CHANGED in page.submit("Save").text
    assert (config(table).theme.author, config(table).theme.body) == (".learnt", "")
    assert page.follow("Show the present settings").value("author") == ".learnt"


def test_a_change_on_another_page_or_a_second_click_is_no_conflict(admin, table):
    page = admin.get("/settings/players")
    table.set("language", "en")
    for _ in range(2):
        assert "Saved." in page.submit("Save", public_pages=True).text
    assert (config(table).public_pages, config(table).language) == (True, "en")


def test_the_webhook_is_saved_kept_and_forgotten_but_never_shown(admin, table):
    address = f"{table.forum.url}/hooks/very-secret"
    page = admin.get("/settings/webhook").submit("Save", webhook="hooks/very-secret")
    assert list(page.errors) == ["webhook"]
    assert "very-secret" not in page.html
    page.submit("Save", webhook=address)
    admin.get("/settings/webhook").submit("Save")
    assert config(table).webhook_url == address
    admin.get("/settings/webhook").submit("Save", turn_off=True)
    assert config(table).webhook_url == ""


def test_an_account_changes_role_and_the_last_gm_stays(admin, table):
    page = admin.get("/settings/accounts").submit("Add this account", account=small.NPC_NAME)
    forum = config(table).forum
    assert (forum.gm_ids, forum.npc_ids) == ((small.GM_ID, small.NPC_ID), ())
    page.submit("Remove")
    assert "only game master" in page.submit("Remove", within="li:last-child").text
    assert config(table).forum.gm_ids == (small.NPC_ID,)


def test_names_are_read_from_the_board_on_demand(admin, table):
    page = admin.get("/settings/accounts")
    assert page.texts(".rows strong") == ["Account 2", "Account 3"]
    table.board.rename_account(small.GM_ID, "Oracle")
    page = page.submit("Read the names from the board")
    assert page.texts(".rows strong") == ["Oracle", small.NPC_NAME]


@pytest.mark.parametrize("odd", ["", " ", "\0", "a\r\nb", "²", "-1", "9" * 5000, "%s{0}\\'\"<🎲"])
def test_odd_input_in_any_field_breaks_neither_a_page_nor_the_file(admin, table, odd):
    pages = ("board", "sections", "accounts", "game", "pace", "theme", "webhook", "password")
    for path in (*(f"/settings/{name}" for name in pages), "/paste"):
        page = admin.get(path)
        form = page.soup.select("main form")[-1]
        # An odd address would be looked up on the network.
        names = {field["name"] for field in form.select("[name]")} - {"url"}
        for name in sorted(names):
            answer = page.submit(form.button.get_text(), **{name: odd})
            assert answer.status in (200, 400), (path, name)
    assert config(table).forum.gm_ids == (small.GM_ID,)


def test_the_stored_password_serves_at_the_same_address(admin, table):
    assert "Saved." in admin.get("/settings/board").submit("Save", allow_plain_http=True).text
    assert config(table).forum.allow_plain_http
    assert table.home.forum_password() == small.BOT_PASSWORD


@pytest.mark.parametrize("extra", [{}, {"untested": True, "engine": "forumactif"}])
@pytest.mark.parametrize("is_external", [False, True])
def test_the_stored_password_goes_to_no_new_address(
    admin, table, moved, monkeypatch, extra, is_external
):
    if is_external:
        monkeypatch.setenv(PASSWORD_VARIABLE, small.BOT_PASSWORD)
    page = admin.get("/settings/board").submit("Save", url=moved.url, **extra)
    assert "type the password again" in page.errors["password"]
    if is_external:
        assert "not the password" in page.submit("Save", password="a guess").errors["password"]
    table.poll()
    assert "POST" not in {method for method, _path in moved.requests}
    assert config(table).forum.url == table.forum.url


def test_a_campaign_with_posts_moves_only_to_the_same_board(admin, table, moved):
    table.gm_posts(TAG)
    table.poll()
    page = admin.get("/settings/board").submit("Save", url=moved.url, password=small.BOT_PASSWORD)
    assert list(page.errors) == ["same_board"]
    page.submit("Save", password=small.BOT_PASSWORD, same_board=True)
    table.gm_posts(TAG)
    assert table.poll() == []
    assert (config(table).forum.url, len(table.bot_replies()), table.alerts()) == (moved.url, 2, [])


def test_a_campaign_without_posts_has_its_sections_checked_after_a_move(admin, moved):
    page = admin.get("/settings/board").submit("Save", url=moved.url, password=small.BOT_PASSWORD)
    assert page.path == "/setup/sections"


def test_a_new_bot_password_ends_a_shut_out(app, admin, table):
    table.board.change_password(small.BOT_ID, "another")
    table.board.expire_logins()
    app.schedule.tick()
    admin.get("/").follow("Correct the bot's password").submit("Save", password="another")
    app.schedule.tick()
    assert table.alerts() == []


def test_the_backup_is_the_campaign_and_leaves_no_file(admin, table, tmp_path):
    table.gm_posts(TAG)
    table.poll()
    answer = admin.get("/settings/backup").response
    assert answer.headers["Content-Disposition"].startswith("attachment; filename=forumbridge-")
    (tmp_path / "copy.db").write_bytes(answer.data)
    with checked_copy(tmp_path / "copy.db") as copy:
        assert campaign_json(copy) == table.export()
    assert list(table.home.path.glob(".download-*")) == []
