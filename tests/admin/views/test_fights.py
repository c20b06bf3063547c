"""Undoing a step of a fight from the admin page."""

from tests.support.forum import TOPIC_ID


def test_a_round_too_many_is_undone_once_and_the_topic_is_told(admin, table):
    table.poll()
    table.gm_posts("[initiative Kaël] [état Kaël | sonné | 1 tour] [tour]")
    table.poll(minutes=1)
    steps = admin.get("/rolls/1").follow("Steps of the fight")
    assert steps.texts(".history strong") == [
        "Next round",
        "Kaël Dorn: sonné (1 round)",
        "Into the order: Kaël Dorn",
    ]
    first, stale = steps.follow("Undo"), steps.follow("Undo")
    first.submit("Confirm")
    stale.submit("Confirm")
    table.poll(minutes=1)
    assert table.export()["fights"][0]["round"] == 1
    _, notice = table.bot_replies()
    assert "Tour suivant" in notice
    assert "sonné (1 tour)" in notice
    admin.get(f"/fights/{TOPIC_ID}").follow("Put it back").submit("Confirm")
    assert table.export()["fights"][0]["round"] == 2
