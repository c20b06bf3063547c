"""The whole product on a real board, through the command line."""

import json
import os
import re
import subprocess
import sys

import pytest
import tomlkit

from tests.forum.contract.stage import MOST_TRIES

PARTY = """nom,xp,crédits,for,Armes de Tir,Pilotage,Premiers secours,Vigilance
Kaël,80,500,1,11,8,0,5
Mira,0,200,0,9,0,3,10
Joren,250,0,2,12,0,0,7
"""
REFERENCE = re.compile(r"^réf\. (\d+)-(\w)", re.MULTILINE)


class Bot:
    def __init__(self, stage, home):
        self.stage, self.home = stage, home
        forum = {"engine": stage.engine, "url": stage.url, "username": stage.bot.name}
        forum |= {"sections": [stage.section_id], "gm_ids": [stage.gm.id]}
        forum |= {"request_gap_seconds": 0}
        home.mkdir()
        (home / "config.toml").write_text(
            tomlkit.dumps({"language": "fr", "forum": forum}), "utf-8"
        )

    def attempt(self, *arguments):
        return subprocess.run(
            [sys.executable, "-m", "forumbridge", "--home", self.home, *map(str, arguments)],
            env=os.environ | {"FORUMBRIDGE_FORUM_PASSWORD": self.stage.password, "PYTHONUTF8": "1"},
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )

    def run(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def replies(self, topic_id):
        page, posts = self.stage.last_page(topic_id), ()
        while page:
            posts, earlier = page.posts + posts, page.previous_address
            page = earlier and self.stage.board.topic_page(topic_id, earlier)
        return "\n".join(post.text for post in posts if post.author_id == self.stage.bot.id)

    def answers(self, topic_id, post_id):
        """Polls until the post has its reply, which flood control may put off."""
        for _ in range(MOST_TRIES):
            self.run("poll")
            if f"réf. {post_id}-" in self.replies(topic_id):
                return
            self.stage.wait()
        pytest.fail(f"Post {post_id} got no reply.")


@pytest.fixture
def bot(stage, tmp_path):
    return Bot(stage, tmp_path / "home")


def play_a_fight(stage, bot, topic_id):
    """The ids of the GM's tagged posts."""
    tagged = []

    def gm_writes(*texts):
        ids = [stage.post(stage.gm, topic_id, text) for text in texts]
        tagged.extend(dict.fromkeys(ids))
        bot.answers(topic_id, ids[-1])
        assert len(set(ids)) == (1 if stage.board.traits.merges_posts else len(texts))

    stage.post(stage.player, topic_id, "Kaël dégaine. [xp Kaël | 9000]")
    gm_writes(
        "[pnj Trooper x3 | pv 20 | Tir 10] [jet Kaël, Mira, Joren | Vigilance]\n"
        "[jet Kaël | Armes de Tir | difficile | +2 | sur Trooper 1 | dégâts 12]\n"
        "[jet Trooper 2 | Tir | sur Joren | dégâts 7] [dégâts Mira | 16]"
    )
    stage.post(stage.player, topic_id, "Mira se met à couvert.")
    # On MyBB, two posts that are merged before the bot looks.
    gm_writes(
        '[quote="Joueuse"][xp Kaël | 9000][/quote][jet Mira | Armes de Tir | facile]',
        "[jet Trooper 3 | Tir | sur Kaël | dégâts 5] [dégâts Trooper 1, Trooper 2 | 20]",
    )
    # And tags merged into a post that the bot has already read.
    stage.post(stage.gm, topic_id, "La fumée retombe, et le dernier soldat recule.")
    bot.run("poll")
    gm_writes('[jet Joren | Tir | sur Trooper 3 | dégâts 20 | "<b> :) 🎲"] [soins Mira | 4]')
    gm_writes(
        "[xp Kaël, Mira, Joren | 150 | à partager] [crédits Kaël | +1 000]\n"
        '[transfert Kaël | vers Joren | 300 | "sa part"] [crédits Mira | -50]'
    )
    return tagged


def test_a_fight_of_three_rounds_ends_in_the_right_sheets_with_one_reply_a_post(
    stage, bot, tmp_path
):
    topic_id = stage.open_topic("Embuscade")
    stage.post(stage.gm, topic_id, "Avant l'arrivée du bot : [dégâts Kaël | 30]")
    (tmp_path / "party.csv").write_text(PARTY, "utf-8")
    bot.run("import", tmp_path / "party.csv")
    bot.run("poll")

    tagged = play_a_fight(stage, bot, topic_id)
    bot.run("poll", "--reread")

    replies, campaign = bot.replies(topic_id), json.loads(bot.run("export", "--json"))
    assert REFERENCE.findall(replies) == [(str(post_id), "r") for post_id in tagged]
    assert "<b>\u00a0:) 🎲" in replies
    rolls = campaign["rolls"]
    assert [roll["threshold"] for roll in rolls] == [5, 10, 7, 11, 10, 9, 10, 12]
    assert re.findall(r"Dé (\d+)", replies) == [str(roll["die"]) for roll in rolls]
    hit = {roll["character"]: roll["die"] < roll["threshold"] for roll in rolls}
    sheets = {
        each["name"]: tuple(each[key] for key in ("hp", "xp", "level", "skill_points", "credits"))
        for each in campaign["characters"]
    }
    assert sheets == {
        "Kaël": (35 - 5 * hit["Trooper 3"], 130, 2, 3, 1200),
        "Mira": (18, 50, 1, 0, 150),
        "Joren": (40 - 7 * hit["Trooper 2"], 300, 3, 3, 300),
    }


def test_the_connection_test_passes_and_posts_its_message(stage, bot):
    topic_id = stage.open_topic("Essai du bot")
    # Flood control from the last test fails it, and it then asks the GM to try again.
    for _ in range(MOST_TRIES):
        done = bot.attempt("check", "--post", topic_id)
        if "Refaites le test dans une minute" not in done.stdout + done.stderr:
            break
        stage.wait()
    assert done.returncode == 0, done.stdout + done.stderr
    assert bot.replies(topic_id)
