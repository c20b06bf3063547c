"""How soon the sheets topic and the profiles follow a reply, and what that costs the board."""

import re
import time

from forumbridge.practice.records import FieldType
from tests.bench.service import serving, wait_for
from tests.bench.setting import Figure, fresh_table
from tests.support import in_step
from tests.support.forum import BOT_ID
from tests.support.table import command_line

FLOOD_SECONDS = 10
PARTY = ("Ana", "Bo", "Cy", "Dee")


def board_in_step():
    """In real time at default settings: one post wounds four characters."""
    with fresh_table() as table:
        board = table.board
        board.clock = time.time
        hp_field = board.add_field("PV", FieldType.BAR).id
        owners = {name: board.add_account(name).id for name in PARTY}
        rows = (f"{name},{owner}" for name, owner in owners.items())
        table.import_sheets("\n".join(["nom,joueur", *rows]).encode())
        topic = in_step.open_sheets_topic(board)
        table.set("sync.sheets_topic", topic)
        table.set("sync.profile", {"hp": hp_field})
        board.accounts[BOT_ID].moderator = True
        table.poll()
        table.set("forum.request_gap_seconds", None)
        yield from _one_wound(table, topic, "a moderator", owners, hp_field)
        board.accounts[BOT_ID].moderator = False
        board.settings.flood_seconds = FLOOD_SECONDS
        table.set("sync.profile", None)
        yield from _one_wound(
            table, topic, f"a member under {FLOOD_SECONDS} s of flood control", {}
        )


def _one_wound(table, topic, bot_is, owners, hp_field=None):
    def is_in_step():
        gauges = {name: "{hp}/{max_hp}".format_map(table.sheet(name)) for name in PARTY}
        (post,) = table.bot_replies(topic)
        shown = " ".join(re.sub(r"\[.*?\]", "", post).split())
        return all(f"{name} : {gauges[name]}" in shown for name in PARTY) and all(
            table.board.field_value(owner, hp_field) == gauges[name]
            for name, owner in owners.items()
        )

    replies = len(table.bot_replies())
    table.gm_posts(f"[dégâts {', '.join(PARTY)} | 3]")
    with serving(command_line(table.home)):
        wait_for(lambda: len(table.bot_replies()) > replies)
        table.forum.requests.clear()
        began = time.monotonic()
        wait_for(is_in_step)
        seconds, requests = time.monotonic() - began, len(table.forum.requests)
    detail = f"{requests} requests, of which {len(in_step.writes(table))} POST"
    yield Figure(f"From reply to a board in step, as {bot_is}: s", seconds, 120, detail)
