import re

from tests.support import forum as small


def run_the_test(admin):
    return admin.get("/settings/checkup").submit("Run the test")


def test_the_test_posts_nothing_and_offers_the_watched_topics(admin, table):
    table.new_topic(small.SUBFORUM_ID)
    page = run_the_test(admin)
    assert "Every step passed" in page.text
    assert page.texts("option") == ["Ailleurs", small.TOPIC_TITLE]
    assert table.bot_replies() == []


def test_a_double_click_makes_one_test_post(admin, table):
    page = run_the_test(admin)
    for _ in range(2):
        assert "Every step passed" in page.submit("Post a test message").text
    assert len(table.bot_replies()) == 1


def test_a_topic_that_was_not_offered_gets_no_post(admin, table):
    elsewhere = table.new_topic(small.UNWATCHED_ID)
    assert "topic" in run_the_test(admin).submit("Post a test message", topic=elsewhere).errors
    assert table.bot_replies(elsewhere) == []


def test_a_refused_login_is_tried_once_and_gives_its_remedy(admin, table):
    table.board.change_password(small.BOT_ID, "another")
    table.board.expire_logins()
    table.forum.requests.clear()
    (failure,) = run_the_test(admin).texts(".checks .bad")
    assert "password" in failure
    assert [method for method, _path in table.forum.requests].count("POST") == 1


def test_an_unreadable_page_is_downloaded_with_its_tokens_masked(admin, table):
    token = "c0ffee" * 6
    table.faults.on("GET", r"/t\d", times=None).rewrite_body(
        lambda html: re.sub(r"post--|id=|href=", "x", html).replace("</body>", f"{token}</body>")
    )
    page = run_the_test(admin)
    assert "A step failed" in page.text
    download = page.follow("Download the page that could not be read")
    assert download.response.headers["Content-Disposition"].startswith("attachment")
    assert "La scène commence" in download.html
    assert token not in download.html


def test_a_report_is_not_shown_for_other_settings(admin, table):
    run_the_test(admin)
    table.set("forum.sections", [small.UNWATCHED_ID])
    assert "Every step passed" not in admin.get("/settings/checkup").text
