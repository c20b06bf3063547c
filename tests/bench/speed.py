"""How long a round takes. Each ratio is of medians, with the two sides taking turns."""

from functools import partial
from statistics import median

from forumbridge.config import load_config
from tests.bench.minimal import MinimalScript
from tests.bench.setting import ROLL, STORY, Figure, fresh_table, grow, ratio, seconds
from tests.support.forum import BOT_ID

TURNS = 40


def _new_scene(table, rolls, turn):
    """Fills a whole page with posts never seen before; the last is the GM's, with its tags."""
    size = table.board.settings.posts_per_page
    while len(table.board.topics[1].post_ids) % size != 1:
        table.player_posts("Remplissage.")
    table.poll()
    for number in range(size - 3):
        table.player_posts(f"{turn}.{number} {STORY}")
    table.gm_posts(f"{turn} {STORY}{ROLL * rolls}")


def _timed_round(table):
    config, replies = load_config(table.home), len(table.forum.bot_posts())
    table.forum.requests.clear()
    taken = seconds(lambda: table.poller.poll(config))
    assert len(table.forum.bot_posts()) == replies + 1
    return taken, len(table.forum.requests)


def _next_turn(table, rolls, turn):
    """A scene goes on: a player posts, then the GM. The page is anything from empty to full."""
    size = table.board.settings.posts_per_page
    while len(table.board.topics[1].post_ids) % size in (0, size - 1):
        table.player_posts(f"{turn} {STORY}")
    table.poll()
    table.player_posts(f"Tour {turn}. {STORY}")
    table.gm_posts(f"{turn} {STORY}{ROLL * rolls}")


def _race(set_scene, rolls):
    with fresh_table() as table:
        table.poll()
        script, ours, theirs = MinimalScript(table.forum.url), [], []
        for turn in range(TURNS):
            set_scene(table, rolls, turn)
            # The script goes first; its reply is taken away, so both read the same page.
            bbcode = table.forum.bot_posts()[-1].source if turn else "Dé 7"
            theirs.append(seconds(partial(script.answer, bbcode)))
            reply = table.board.posts_in(1)[-1]
            assert reply.author_id == BOT_ID
            table.board.delete_post(reply.id)
            taken, requests = _timed_round(table)
            assert requests == 4
            ours.append(taken)
    return ours, theirs


def against_the_minimal_script():
    for scene, set_scene in (("in a live scene", _next_turn), ("on a page all new", _new_scene)):
        for rolls in (1, 16):
            measure = f"Answering {rolls} rolls {scene}: time / minimal script"
            yield ratio(measure, *_race(set_scene, rolls), 1.0)


def in_an_old_campaign():
    with fresh_table() as new, fresh_table() as old:
        grow(old, characters=500, rolls=100_000)
        old.poll()
        for number in range(2500):
            old.player_posts(f"Tour {number}.")
            old.gm_posts(f"La suite {number}.")
        new.poll()
        rounds = {new: [], old: []}
        for turn in range(TURNS):
            for table, results in rounds.items():
                _new_scene(table, 16, turn)
                results.append(_timed_round(table))
        (new_times, new_requests), (old_times, old_requests) = (
            zip(*results, strict=True) for results in rounds.values()
        )
        measure = "5,000 posts and 100,000 ledger rows"
        yield Figure(f"{measure}: requests", max(old_requests), max(new_requests))
        yield ratio(f"{measure}: time / new campaign", old_times, new_times, 1.2)


def _catch_up(count):
    with fresh_table() as table:
        table.poll()
        for number in range(count // 2):
            table.player_posts(f"Tour {number}.")
            table.gm_rolls()
        taken = seconds(table.poll)
        assert len(table.bot_replies()) == count // 2
        return taken


def catching_up():
    small = [_catch_up(200), _catch_up(200)]
    large = _catch_up(2000)
    small += [_catch_up(200), _catch_up(200)]
    detail = f"{large:.1f} s against {median(small):.1f} s"
    yield Figure("Catching up on 2,000 posts: time / 200", large / median(small), 11, detail)
