"""Replies that suit a role-play board: the compact style, and the GM's own frame."""

from dataclasses import replace

import pytest

from forumbridge.errors import ConfigError
from forumbridge.game.posts.resolving import PostRequest, resolve_post, tags_in
from forumbridge.game.tags.authors import Author, Role
from forumbridge.message import Message
from tests.support.admin import AdminClient, admin_app
from tests.support.forum import GM_ID, TOPIC_ID

ROLL = "[jet Kaël | Pilotage]"


@pytest.fixture
def table(table):
    table.set("replies.style", "compact")
    return table


def resolved(table, text, *dice):
    game = replace(table.campaign.game(), dice=lambda _key, place: dice[place])
    request = PostRequest(9, TOPIC_ID, Author(GM_ID, "MJ", Role.GM), tags_in(text, table.db))
    return resolve_post(game, request).message


def test_a_roll_shows_its_die_beside_its_threshold_and_the_working_is_apart(table):
    text = '[jet Kaël | Tir | sur Mira | brut 12][jet Kaël | Tir | sur Mira | brut 9 | "vite"]'
    message = resolved(table, text + ROLL, 7, 15, 1)
    assert Message(message.blocks[:3]).plain().replace("\u00a0", " ").split("\n\n") == [
        "Kaël Dorn · Armes de Tir n° 1\nDé 7, seuil 11 : Réussite\nMira perd 12 PV : 28/40",
        "Kaël Dorn · Armes de Tir sur Mira n° 2\nDé 15, seuil 11 : Échec\n« vite »",
        "Kaël Dorn · Pilotage n° 3\nDé 1, seuil 8 : ★ Réussite critique",
    ]
    assert "Seuil 11 (rang 11)" in Message(message.working).plain()


def test_a_secret_roll_shows_nothing_in_the_working_either(table):
    assert resolved(table, "[jet Kaël | Pilotage | secret]", 7).plain() == "Jet n° 1 · secret"


def test_a_round_has_one_spoiler_and_is_found_again_inside_a_quoting_frame(table):
    table.set("replies.frame", '[quote="Holodé"]{reply}[/quote]')
    table.gm_posts(ROLL * 16)
    table.faults.on("POST", "/post").hang_up_after()
    table.poll()
    table.poll(minutes=5)
    (reply,) = table.bot_replies()
    assert (reply.startswith('[quote="Holodé"][b]'), reply.count("[spoiler=")) == (True, 1)
    assert "réf." in reply.partition("[/quote]")[2]


def test_each_part_of_a_long_reply_fits_with_its_frame_and_closes_its_spoiler(table):
    table.set("forum.max_reply_bytes", 900)
    table.set("replies.frame", "[center]" + "~" * 200 + "[/center]{reply}")
    table.gm_posts(ROLL * 16)
    table.poll()
    parts = [post.source for post in table.forum.bot_posts()]
    assert len(parts) > 3
    for part in parts:
        assert len(part.replace("\r", "").replace("\n", "\r\n").encode()) <= 900
        assert (part.count("[spoiler="), "~~~" in part) == (part.count("[/spoiler]"), True)
    assert sum(part.count("Seuil") for part in parts) == 16


@pytest.mark.parametrize(
    "frame", ["[b]Holodé[/b]", "{reply}{reply}", "[quote]{reply}", "{reply}[code]", "<!--{reply}"]
)
def test_a_frame_that_would_lose_the_reply_or_its_reference_is_refused(table, frame):
    with pytest.raises(ConfigError, match="reply"):
        table.set("replies.frame", frame)


def test_the_settings_preview_each_look_in_the_frame_before_saving(table):
    admin = AdminClient(admin_app(table.poller))
    admin.log_in()
    frame = "[center]<script>x</script>Les dés[/center]{reply}"
    page = admin.get("/settings/replies").submit("Preview", frame=frame)
    compact, _ornate, detailed = page.texts("#samples .framed")
    assert (compact.startswith("Les dés ◆ Kaël"), detailed.startswith("Les dés ◆ Jet n° 1")) == (
        True,
        True,
    )
    assert (page.soup.select("main script"), table.campaign.config.replies.frame) == ([], "")
    assert "frame" in page.submit("Save", frame="[b]rien[/b]").errors
    page.submit("Save", style="detailed")
    replies = table.campaign.config.replies
    assert (replies.style, replies.frame) == ("detailed", frame)
