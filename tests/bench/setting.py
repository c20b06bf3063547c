"""What the benchmarks share: tables of every size, and a line of results."""

import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from forumbridge.game.posts.resolving import PostRequest, resolve_post
from forumbridge.game.tags.authors import Author, Role
from storage.database import transaction
from tests.support.forum import GM_ID, TOPIC_ID, ForumServer
from tests.support.table import GamingTable

ROLL = "[jet Kaël | Armes de Tir | difficile | +2]"
STORY = "Le vent se lève sur les dunes, et [i]personne[/i] ne bouge dans la cantina.\n" * 12


@dataclass(frozen=True)
class Figure:
    measure: str
    value: float
    most: float
    detail: str = ""


@contextmanager
def fresh_table():
    """In the system's temporary folder; TMPDIR puts it on another disk."""
    with tempfile.TemporaryDirectory() as folder, ForumServer() as forum:
        table = GamingTable(forum, Path(folder))
        table.set("replies.style", None)
        try:
            yield table
        finally:
            table.close()


def seconds(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def requests_of(table, action):
    table.forum.requests.clear()
    action()
    return len(table.forum.requests)


def grow(table, characters, rolls):
    """An old campaign, played through the product: each roll comes with one ledger row."""
    names = [f"Héros {number}" for number in range(characters - len(table.export()["characters"]))]
    table.import_sheets("\n".join(["nom,Pilotage", *(f"{name},9" for name in names)]).encode())
    game, gm = table.campaign.game(), Author(GM_ID, "MJ", Role.GM)
    with transaction(table.db):
        for post in range(rolls // 20):
            # Kaël is in every post, so that one sheet's history grows with the campaign.
            group = ", ".join(["Kaël", *(names[(post * 19 + n) % len(names)] for n in range(19))])
            tags = (f"[jet {group} | Pilotage]", f"[crédits {group} | +1]")
            assert not resolve_post(game, PostRequest(10**6 + post, TOPIC_ID, gm, tags)).refused


def ratio(measure, ours, theirs, most):
    detail = f"{median(ours) * 1000:.0f} ms against {median(theirs) * 1000:.0f} ms"
    return Figure(measure, median(ours) / median(theirs), most, detail)


def race(measure, ours, theirs, turns, most):
    """The two take turns, so that a busy machine slows both alike."""
    times = [(seconds(ours), seconds(theirs)) for _ in range(turns)]
    return ratio(measure, *zip(*times, strict=True), most)
