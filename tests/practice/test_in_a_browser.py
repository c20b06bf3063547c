import pytest
from playwright.sync_api import expect

from forumbridge.language import Language
from forumbridge.practice.board import PracticeBoard
from forumbridge.practice.sample import load_sample
from forumbridge.practice.story import BOT, GM
from tests.support.forum import ForumServer

SCENE_ID = 4
README_TAG = "[jet Kaël | Armes de Tir | difficile | +2]"


@pytest.fixture
def forum():
    board = PracticeBoard()
    load_sample(board, Language.FR)
    with ForumServer(board, admin_url="/desk") as server:
        yield server


@pytest.fixture
def phone(browser, forum):
    """Open on the sample scene, as the GM."""
    page = browser.new_page(viewport={"width": 360, "height": 700}, locale="fr")
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.goto(f"{forum.url}/t{SCENE_ID}-")
    page.get_by_role("button", name="MJ").click()
    page.wait_for_url("**#quickreply")
    yield page
    page.close()
    assert errors == []


def test_the_gm_taps_a_tag_and_the_reply_comes_without_losing_a_draft(forum, phone):
    phone.get_by_role("button", name=README_TAG).click()
    phone.get_by_role("button", name="Envoyer").click()
    phone.wait_for_url(lambda url: "/t4-" in url and url[-1].isdigit())
    post = forum.board.posts_in(SCENE_ID)[-1]
    assert (post.author_id, post.source) == (GM, README_TAG)
    expect(phone.locator(f".post--{post.id}")).to_be_in_viewport()

    box = phone.locator("textarea")
    expect(box).to_have_value("")
    box.fill("La suite")
    forum.post("Réussite", BOT, SCENE_ID)
    expect(phone.locator(".post").last).to_contain_text("Réussite")
    phone.get_by_role("button", name="Envoyer").click()
    expect(phone.locator(".post").last).to_contain_text("La suite")


def test_a_reply_that_has_already_opened_the_next_page_still_appears(forum, phone):
    forum.board.settings.posts_per_page = len(forum.board.posts_in(SCENE_ID)) + 1
    forum.faults.on("POST", "/post").after(lambda: forum.post("Réussite", BOT, SCENE_ID))
    phone.locator("textarea").fill(README_TAG)
    phone.get_by_role("button", name="Envoyer").click()
    expect(phone.locator(".post").last).to_contain_text("Réussite")


def test_a_draft_outlives_a_change_of_account(phone):
    phone.locator("textarea").fill("Brouillon")
    phone.get_by_role("button", name="Mira", exact=True).click()
    expect(phone.locator("#logout")).to_contain_text("Mira")
    expect(phone.locator("textarea")).to_have_value("Brouillon")


def test_the_full_form_is_read_in_the_boards_charset(forum, phone):
    forum.board.settings.charset = "windows-1252"
    phone.get_by_role("link", name="Répondre").click()
    phone.locator("form[enctype] textarea").fill("Kaël € 🎲")
    phone.get_by_role("button", name="Envoyer").click()
    expect(phone.locator(".post").last).to_contain_text("Kaël € 🎲")


def test_no_page_scrolls_sideways_and_each_links_to_the_admin_page(forum, phone):
    forum.post("x" * 300 + "[code]" + "y" * 300 + "[/code]", GM, SCENE_ID)
    for path in ("/", "/f1-", "/t1-", "/t4-", "/u2", "/memberlist", "/post?f=1&mode=newtopic"):
        phone.goto(forum.url + path)
        assert phone.evaluate("document.documentElement.scrollWidth") <= 360, path
        expect(phone.get_by_role("link", name="Page du MJ")).to_have_attribute("href", "/desk")
