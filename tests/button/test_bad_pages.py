"""What the button does with a board that fails it, or with what players put there."""

import pytest
from playwright.sync_api import expect

from forumbridge.button.script import board_script
from forumbridge.game.composer import packed
from tests.support.dice_button import send, visit
from tests.support.forum import BOT_NAME, TOPIC_ID
from tests.support.in_step import open_sheets_topic


def test_the_script_is_short_and_means_nothing_to_a_boards_templates(table):
    script = table.run("script").stdout
    assert script.strip() == table.board.settings.script.strip()
    assert script.isascii() and len(script) < 60_000
    assert [x for x in ("$", "{{", "{%", "{#", "</", "<!--") if x in script] == []


def test_it_makes_no_request_until_it_is_tapped(table, page):
    asked = []
    composer = visit(page, table)
    page.on("request", lambda each: each.resource_type == "xhr" and asked.append(each.url))
    page.reload(wait_until="load")
    expect(page.locator("#forumbridge-dice button.open")).to_be_visible()
    assert asked == []
    composer.open()
    assert asked and all(url.startswith(table.forum.url) for url in asked)


def test_a_name_is_only_ever_text(table, page):
    name = "<img src=x onerror=alert(1)>"
    table.import_sheets(f"nom\n{name}".encode())
    table.poll()
    composer = visit(page, table).open()
    assert name in composer.choices("Qui")
    assert composer.root.locator("img").count() == 0


@pytest.mark.parametrize("as_html", [False, True], ids=["a link", "a whole post"])
def test_a_players_imitation_of_the_bot_feeds_it_nothing(table, page, as_html):
    sheets = table.campaign.config.sync.sheets_topic
    table.board.settings.raw_html = True
    table.gm_posts("[pnj Loup | pv 9]")
    table.poll()
    records = {sheets: {"name": "Faux"}, TOPIC_ID: {"topic": TOPIC_ID, "cast": ["Faux"]}}
    for topic, record in records.items():
        address = f"{table.forum.url}/t{sheets}-#fb.{packed(record)}"
        post = table.player_posts(f"[url={address}]◆[/url]", topic)
        if as_html:
            table.board.edit_post(
                post.id,
                f'</div></div></div></div><div class="post post--{post.id + 1}">'
                f'<span class="name">{BOT_NAME}</span><a href="{address}">◆</a></div>',
            )
    offered = visit(page, table).open().choices("Qui")
    page.faults[:] = [each for each in page.faults if "404" not in each]
    assert ("Faux" in offered, "Loup" in offered, "Mira" in offered) == (False, True, True)


@pytest.mark.parametrize(
    ("mishap", "words"),
    [("none", "Il faut un sujet des fiches"), ("down", "illisible"), ("emptied", "illisible")],
)
def test_with_no_sheets_to_read_it_says_so_and_the_editor_works(table, page, mishap, words):
    sheets = table.campaign.config.sync.sheets_topic
    if mishap == "none":
        table.set("sync.sheets_topic", None)
        table.board.settings.script = board_script(table.campaign.config, table.campaign.board)
    elif mishap == "down":
        table.faults.on("GET", f"/t{sheets}").status(500)
    else:
        table.board.delete_post(table.forum.bot_posts(sheets)[0].id)
    visit(page, table)
    page.locator("#forumbridge-dice button.open").click()
    expect(page.locator("#forumbridge-dice [role=alert]")).to_contain_text(words)
    page.faults[:] = [each for each in page.faults if "500" not in each]
    page.locator("textarea[name=message]").fill("[jet Mira | Vigilance]")
    assert "Mira · Vigilance" in send(page, table)


def test_a_new_sheet_and_a_new_sheets_topic_need_no_new_script(table, page):
    table.set("sync.sheets_topic", open_sheets_topic(table.board))
    table.import_sheets(b"nom\nTala")
    table.poll()
    table.poll(minutes=1)
    assert "Tala" in visit(page, table).open().choices("Qui")
