import pytest

from forumbridge.practice.members import LOCKOUT_SECONDS
from tests.practice.visitor import links, user_id
from tests.support.forum import BOT_ID, BOT_NAME, BOT_PASSWORD, GM_ID


def test_the_form_logs_in_and_the_link_logs_out(guest):
    page = guest.log_in(BOT_NAME, BOT_PASSWORD)
    assert user_id(page) == BOT_ID
    assert "session" not in guest.cookies
    assert user_id(guest.open(page.select_one("#logout")["href"])) == -1


@pytest.mark.parametrize(("name", "password"), [(BOT_NAME, "wrong"), ("MJ", ""), ("Nobody", "x")])
def test_a_wrong_login_gets_a_guests_page(guest, name, password):
    page = guest.log_in(name, password)
    assert user_id(page) == -1
    assert "mot de passe invalide" in page.text


def test_ten_wrong_passwords_in_a_row_shut_out_the_right_one_for_a_while(forum, guest):
    def gets_in_after(wrong_tries):
        guest.cookies.clear()
        for _ in range(wrong_tries):
            guest.log_in(BOT_NAME, "wrong")
        return user_id(guest.log_in(BOT_NAME, BOT_PASSWORD)) == BOT_ID

    forum.board.clock = lambda: 100
    assert [gets_in_after(tries) for tries in (9, 9, 10)] == [True, True, False]
    assert "10 tentatives" in guest.log_in(BOT_NAME, BOT_PASSWORD).text
    forum.board.clock = lambda: 100 + LOCKOUT_SECONDS
    assert gets_in_after(0)


def test_the_password_box_holds_25_characters(guest):
    assert guest.open("/login").select_one("#password")["maxlength"] == "25"


def test_an_expired_login_gets_an_ordinary_guest_page(forum, bot):
    forum.board.expire_logins()
    assert bot.fetch("/t1-").status_code == 200
    page = bot.open("/t1-")
    assert user_id(page) == -1
    assert not page.select('#quick_reply, a[href^="/u"]')


def test_a_new_password_ends_the_old_logins(forum, bot):
    forum.board.change_password(BOT_ID, "new")
    assert user_id(bot.log_in(BOT_NAME, BOT_PASSWORD)) == -1
    assert user_id(bot.log_in(BOT_NAME, "new")) == BOT_ID


def test_one_click_gives_any_account_but_the_bots(guest):
    assert user_id(guest.become(BOT_ID)) == -1
    assert user_id(guest.become(GM_ID)) == GM_ID


@pytest.mark.parametrize("back", ["//example.org", "https://example.org", "/\\example.org", "/a\n"])
def test_a_login_never_leads_off_the_board(forum, guest, back):
    fields = {"u": GM_ID, "redirect": back}
    answer = guest.post(forum.url + "/practice/become", fields, allow_redirects=False)
    assert answer.headers["Location"] == "/"


def test_profiles_and_the_member_list_give_the_present_name_as_text(forum, bot):
    forum.board.rename_account(GM_ID, "</script><b>Zoé")
    profile = bot.open("/u2")
    assert profile.title.text.endswith(" - </script><b>Zoé")
    assert profile.h1.strong.text == "</script><b>Zoé"
    assert links(bot.open("/memberlist?username=zoé"), "#memberlist a") == ["/u2"]
    assert user_id(bot.become(GM_ID)) == GM_ID


def test_the_private_message_form_names_its_recipient(bot):
    assert bot.open("/privmsg?mode=post&u=4").select_one('[name="username[]"]')["value"] == "Kaël"
