import pytest

from tests.practice.visitor import links, message_form, post_ids
from tests.support.forum import BOT_ID, GM_ID, PLAYER_ID, SECTION_ID, TOPIC_ID


def sources(forum):
    return [post.source for post in forum.bot_posts()]


def test_a_reply_is_stored_and_linked(forum, bot):
    page = bot.reply("Bonjour\r\nà tous")
    [post] = forum.bot_posts()
    assert post.source == "Bonjour\nà tous"
    assert "Message enregistré avec succès" in page.text
    assert links(page, ".panel a") == [f"/viewtopic?t=1&topic_name#{post.id}"]


def test_the_link_that_confirms_a_reply_leads_to_the_last_page(forum, bot):
    forum.board.settings.posts_per_page = 1
    [link] = links(bot.reply("a"), "#onward")
    assert post_ids(bot.open(link)) == [forum.bot_posts()[0].id, 0]


def test_without_quick_reply_there_is_the_full_form(forum, bot):
    forum.board.settings.quick_reply = False
    assert bot.form() is None
    bot.submit(bot.form("/post?t=1&mode=reply"), message="a")
    assert sources(forum) == ["a"]


@pytest.mark.parametrize(
    ("box", "shown", "elements"),
    [
        ("disable_html", "a <u>b</u> ", ["strong", "img"]),
        ("disable_bbcode", "[b]a[/b] b ", ["u", "img"]),
        ("disable_smilies", "a b :)", ["strong", "u"]),
    ],
)
def test_a_box_of_the_full_form_leaves_its_kind_of_markup_as_typed(
    forum, bot, box, shown, elements
):
    forum.board.settings.raw_html = True
    form = bot.form("/post?t=1&mode=reply")
    assert form.find("input", {"name": box}) and not bot.form().find("input", {"name": box})
    preview = bot.submit(form, "preview", message="[b]a[/b] <u>b</u> :)", **{box: "on"})
    bot.submit(message_form(preview))
    stored = bot.open("/t1-").select(".content > div")[-1]
    for body in (preview.select_one("#preview .content"), stored):
        assert (body.text, [each.name for each in body.find_all()]) == (shown, elements)


def test_the_full_form_has_no_tid_and_the_latest_posts_follow_it(forum, bot):
    forum.board.settings.posts_per_page = 2
    forum.post("a"), forum.post("b")
    form = bot.form("/post?t=1&mode=reply")
    assert not form.select("[name=tid]")
    assert [body.text for body in form.find_all_next(class_="content")] == ["b", "a"]


def test_each_form_has_two_fresh_auth_values(bot):
    values = {field["value"] for _ in range(2) for field in bot.form().select('[name="auth[]"]')}
    assert len(values) == 4


def test_a_stale_form_comes_back_and_can_be_sent_again(forum, bot):
    form = bot.form()
    forum.post("Entre-temps")
    page = bot.submit(form, message="a < b")
    assert sources(forum) == []
    bot.submit(message_form(page))
    assert sources(forum) == ["a < b"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"message": " "}, "Vous devez entrer"),
        ({"message": "x" * 11}, "dépasse la limite"),
        ({"message": "a", "tid": "é"}, "a expiré"),
        ({"message": "a", "auth[]": "0"}, "a expiré"),
        ({"message": "a", "t": "9"}, "n'existe pas"),
        ({"message": "a", "mode": ""}, "Aucun mode"),
        ({"message": "a", "button": "preview"}, "Prévisualisation"),
    ],
)
def test_a_form_that_stores_nothing_says_why(forum, bot, typed, cause):
    forum.board.settings.max_post_length = 10
    assert cause in bot.submit(bot.form(), **typed).text
    assert sources(forum) == []


def test_a_reply_after_the_login_expired_gets_the_login_form(forum, bot):
    form = bot.form()
    forum.board.expire_logins()
    assert bot.submit(form, message="a").find("form", {"name": "form_login"})
    assert sources(forum) == []


def test_flood_control_holds_back_members_and_not_moderators(forum, bot, guest):
    forum.board.settings.flood_seconds = 10
    forum.board.clock = lambda: 100
    bot.reply("a")
    assert "en si peu de temps" in bot.reply("b").text
    forum.board.clock = lambda: 110
    bot.reply("c")
    assert sources(forum) == ["a", "c"]
    guest.become(GM_ID)
    assert all("succès" in guest.reply(message).text for message in "ab")


def test_a_locked_topic_refuses_a_member(forum, bot):
    form = bot.form()
    forum.board.lock_topic(TOPIC_ID)
    assert bot.form() is None
    assert bot.form("/post?p=1&mode=quote") is None
    assert "verrouillé" in bot.submit(form, message="a").text
    assert sources(forum) == []


def test_a_read_only_section_takes_posts_from_moderators_only(forum, bot, guest):
    form = bot.form()
    forum.board.make_read_only(SECTION_ID)
    for path in ("/t1-", "/post?p=1&mode=quote", "/post?f=1&mode=newtopic"):
        assert bot.form(path) is None
    assert "seuls les modérateurs peuvent" in bot.submit(form, message="a").text
    assert sources(forum) == []
    guest.become(GM_ID)
    assert "succès" in guest.reply("a").text


def test_a_moderated_post_shows_in_its_place_once_approved(forum, bot):
    forum.board.moderate_account(BOT_ID)
    assert "modérateur" in bot.reply("a").text
    [waiting], later = forum.board.pending_posts(), forum.post("b")
    assert post_ids(bot.open("/t1-")) == [1, 0, later.id]
    assert bot.form(f"/post?p={waiting.id}&mode=quote") is None
    forum.board.approve_post(waiting.id)
    assert post_ids(bot.open("/t1-")) == [1, 0, waiting.id, later.id]


def test_the_quote_form_gives_author_source_and_topic(forum, bot):
    post = forum.post("[b]a[/b]</textarea>&#91;", PLAYER_ID)
    form = bot.form(f"/post?p={post.id}&mode=quote")
    assert form.textarea.text == f'[quote="Kaël"]{post.source}[/quote]\n'
    assert form.select_one("[name=t]")["value"] == "1"


def test_the_quote_form_can_leave_the_author_out(forum, bot):
    forum.board.settings.quote_names_author = False
    assert bot.form("/post?p=1&mode=quote").textarea.text == "[quote]La scène commence.[/quote]\n"


def test_members_edit_and_delete_their_own_posts_only(forum, bot):
    own = forum.post("a", BOT_ID).id
    bot.submit(bot.form(f"/post?p={own}&mode=editpost"), message="b")
    assert sources(forum) == ["b"]
    bot.submit(bot.form(f"/post?p={own}&mode=delete"), "cancel")
    assert sources(forum) == ["b"]
    bot.submit(bot.form(f"/post?p={own}&mode=delete"), "confirm")
    assert sources(forum) == []
    for mode in ("editpost", "delete"):
        assert "vos propres messages" in bot.open(f"/post?p=1&mode={mode}").text


def test_a_new_topic_needs_a_title_and_goes_with_its_only_post(forum, bot):
    page = bot.submit(bot.form("/post?f=2&mode=newtopic"), message="a")
    assert "Le titre du sujet doit" in page.text
    bot.submit(message_form(page), subject="Départ")
    assert links(bot.open("/f2-"), ".topictitle") == ["/t2-depart"]
    page = bot.submit(bot.form(f"/post?p={forum.bot_posts(2)[0].id}&mode=delete"), "confirm")
    assert links(page, "#onward") == ["/f2-missions"]
    assert 2 not in forum.board.topics


@pytest.mark.parametrize("charset", ["utf-8", "windows-1252"])
def test_accents_and_emoji_survive_in_either_charset(forum, bot, charset):
    forum.board.settings.charset = charset
    bot.reply("Kaël € 🎲")
    assert "Kaël €".encode(charset) in bot.fetch("/t1-").content
    assert bot.open("/t1-").select(".content")[-1].text == "Kaël € 🎲"
