"""What the bot costs the board, in requests."""

from forumbridge.worker.schedule import Schedule
from tests.bench.setting import ROLL, Figure, fresh_table, requests_of
from tests.support.forum import SECTION_ID, SUBFORUM_ID


def _watch(table, count):
    added = [table.board.add_section(f"Monde {n}").id for n in range(count - 1)]
    for section in added:
        table.new_topic(section)
    table.set("forum.sections", [SECTION_ID, *added])
    table.poll()


def idle():
    for count in (1, 30):
        with fresh_table() as table:
            _watch(table, count)
            table.restart()
            yield Figure(f"Idle poll, {count} watched: requests", requests_of(table, table.poll), 1)


def answering():
    for rolls in (1, 16):
        with fresh_table() as table:
            table.poll()
            table.player_posts("Je tire.")
            table.gm_posts(ROLL * rolls)
            yield Figure(f"Answering {rolls} rolls: requests", requests_of(table, table.poll), 5)
            assert len(table.rolls()) == rolls
    with fresh_table() as table:
        table.board.settings.quick_reply = False
        topic = table.new_topic(SUBFORUM_ID)
        for _ in range(table.board.settings.posts_per_page - 2):
            table.player_posts("Bavardage.", topic)
        table.poll()
        table.player_posts("Je tire.", topic)
        table.gm_posts(ROLL, topic)
        measure = "With a sub-forum, a page boundary and no quick reply: requests"
        yield Figure(measure, requests_of(table, table.poll), 8)
        assert len(table.bot_replies(topic)) == 1


def quiet_day():
    for count in (1, 30):
        with fresh_table() as table:
            _watch(table, count)
            # The GM's posts of the last four weeks are all still watched for edits.
            for _ in range(28):
                table.gm_rolls(table.new_topic())
                table.poll(hours=23)
            table.clock.advance(hours=2)
            schedule = Schedule(table.poller)
            table.forum.requests.clear()
            for _ in range(86_400):
                table.clock.advance(seconds=1)
                schedule.tick()
            yield Figure(f"Quiet day, {count} watched: requests", len(table.forum.requests), 1500)
