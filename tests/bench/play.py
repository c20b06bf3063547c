"""What a long campaign, a long fight or one player can make a round cost."""

from functools import partial

from forumbridge.game.posts.resolving import PostRequest, resolve_post
from forumbridge.game.tags.authors import Author, Role
from storage.database import transaction
from tests.bench.setting import ROLL, STORY, Figure, fresh_table, grow, ratio, seconds
from tests.support.forum import GM_ID, PLAYER_ID, TOPIC_ID

TURNS = 30
HOSTILE_POSTS = {
    "long tags": ("[jet " + "a " * 240 + "]") * 80,
    "short tags": "".join(f"[jet Kaël | mot{n} | sur X{n}]" for n in range(1500)),
    "slips": "".join(f"[jte Kaell Pilotaje {n}]" for n in range(2000)),
    "requests": "".join(f"[jet Kaël | Tir | mod {n}]" for n in range(1500)),
    "open brackets": "[" * 20_000 + "[a " * 10_000,
    "dice": ("[" + "(1d6+" * 90 + "]") * 100,
}


def _play(table, topic_id, *tags, post_id=None):
    request = PostRequest(post_id or 10**7 + topic_id, topic_id, Author(GM_ID, "MJ", Role.GM), tags)
    assert not resolve_post(table.campaign.game(), request).refused


def _answered(table, source):
    """Time the poll that answers the GM's post."""
    table.gm_posts(source)
    taken = seconds(table.poll)
    table.poll()
    return taken


def worst_post_of_a_player():
    """An ordinary poll answers a round of 16 rolls, after a player's story."""
    worst = []
    for name, source in HOSTILE_POSTS.items():
        with fresh_table() as table:
            table.import_sheets(f"nom,joueur\nKaël Dorn,{PLAYER_ID}".encode())
            table.poll()
            times = {STORY: [], source: []}
            for turn in range(7):
                for text, taken in times.items():
                    topic = table.new_topic()
                    table.poll(hours=2)
                    table.player_posts(f"{turn} [fiche] {text}", topic)
                    table.gm_posts(ROLL * 16, topic)
                    taken.append(seconds(table.poll))
            measure = f"A player's worst post ({name}): time / ordinary poll"
            worst.append(ratio(measure, times[source], times[STORY], 2))
    yield max(worst, key=lambda figure: figure.value)


def npcs_in_many_topics():
    """One campaign's 100 topics take turns with those of ten campaigns of 10."""

    def declared(table, number):
        return seconds(partial(_play, table, 100 + number, "[pnj Garde x20 | pv 20]"))

    with fresh_table() as table:
        # A process builds its catalogue of tags for its first post.
        declared(table, 0)
    large = small = 0
    with fresh_table() as many, transaction(many.db):
        for first in range(0, 100, 10):
            with fresh_table() as few, transaction(few.db):
                for number in range(10):
                    large += declared(many, first + number)
                    # In a topic of its own, so that no sheet is one that the process has read.
                    small += declared(few, 100 + first + number) / 10
    detail = f"{large:.2f} s against {small:.2f} s"
    yield Figure("NPCs in 100 topics: time / 10", large / small, 11, detail)


def _in_turns(measure, ours, theirs, source):
    times = [
        [_answered(table, f"{source} [dé 1d{n + 2}]") for table in (ours, theirs)]
        for n in range(TURNS)
    ]
    return ratio(measure, *zip(*times, strict=True), 1.2)


def among_many_topics():
    with fresh_table() as new, fresh_table() as old:
        grow(old, characters=300, rolls=0)
        with transaction(old.db):
            for n in range(3000):
                apart = ["[sujet à part]"] * (n % 10 == 0)
                _play(old, 100 + n, *apart, f"[dégâts Kaël, Héros {n % 290} | 1]", "[soins Kaël 1]")
        new.poll()
        old.poll()
        measure = "300 characters and 3,000 topics, 300 of them apart: a roll's time / new campaign"
        yield _in_turns(
            measure, old, new, "[jet Mira | Vigilance | sur Kaël | dégâts 1] [soins Kaël 1]"
        )


def in_a_long_fight():
    round_ = (
        "[jet Kaël | Tir | sur Mira | dégâts 1]",
        "[soins Mira 1]",
        "[état Jax | à terre | 1 tour]",
    )
    with fresh_table() as new, fresh_table() as old:
        for table, rounds in ((new, 1), (old, 199)):
            table.poll()
            with transaction(table.db):
                _play(
                    table, TOPIC_ID, "[pnj Garde x4 | pv 20]", "[initiative Kaël, Mira, Jax, Garde]"
                )
                for number in range(rounds):
                    _play(table, TOPIC_ID, *round_, "[tour]", post_id=10**8 + number)
        yield _in_turns("Round 200 of a fight: time / round 2", old, new, " ".join(round_))
