"""The sheets topic and tidied refusals on a real board, through the command line."""

import tomlkit

from tests.forum.contract.stage import MOST_TRIES
from tests.live.test_campaign import PARTY, REFERENCE, bot

__all__ = ["bot"]


def turn_on(bot, **sync):
    with (bot.home / "config.toml").open("a", encoding="utf-8") as file:
        file.write("\n" + tomlkit.dumps({"sync": sync}))


def polls_until(bot, topic_id, words):
    for _ in range(MOST_TRIES):
        bot.run("poll")
        if words in (shown := bot.replies(topic_id)):
            return shown
        bot.stage.wait()
    raise AssertionError(f"{words!r} is not in: {shown}")


def start(bot, tmp_path):
    (tmp_path / "party.csv").write_text(PARTY, "utf-8")
    bot.run("import", tmp_path / "party.csv")
    bot.run("poll")


def test_the_sheets_are_edited_and_a_reply_in_the_same_post_is_kept(stage, bot, tmp_path):
    """MyBB merges the sheets into the reply that comes just before them."""
    topic_id = stage.open_topic()
    start(bot, tmp_path)
    bot.answers(topic_id, stage.post(stage.gm, topic_id, '[jet Kaël | Pilotage | "a <b> & (c)"]'))
    reply = bot.replies(topic_id)
    turn_on(bot, sheets_topic=topic_id)
    polls_until(bot, topic_id, "Kaël\u00a0: 35/35")
    bot.answers(topic_id, stage.post(stage.gm, topic_id, "[dégâts Kaël | 4]"))
    shown = polls_until(bot, topic_id, "Kaël\u00a0: 31/35")
    assert shown.startswith(reply) and "Kaël\u00a0: 35/35" not in shown
    assert (shown.count("Fiches du groupe"), len(REFERENCE.findall(shown))) == (1, 2)


def test_a_mended_refusal_is_shortened_and_its_result_kept(stage, bot, tmp_path):
    """MyBB merges the result into the refusal."""
    topic_id = stage.open_topic()
    start(bot, tmp_path)
    post_id = stage.post(stage.gm, topic_id, "[jet Kaël | Pilotaje]")
    bot.answers(topic_id, post_id)
    stage.edit(stage.gm, post_id, "[jet Kaël | Pilotage]")
    shown = polls_until(bot, topic_id, f"Refus levé, le message a été corrigé. réf. {post_id}-e")
    assert "Pilotaje" not in shown and REFERENCE.findall(shown) == [(str(post_id), "r")]
