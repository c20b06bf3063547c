"""What reading costs: one page of a real board's size, and a whole process with nothing to do."""

from contextlib import closing
from functools import partial

from bs4 import BeautifulSoup

from forumbridge.config import load_config
from forumbridge.forum.engines import open_board
from forumbridge.worker.connection import board_settings
from tests.bench.setting import ROLL, STORY, fresh_table, race
from tests.support.forum import TOPIC_ID

TURNS = 15
PAGE_BYTES = 250_000

# As on role-play boards: many profile fields beside each post, and long scripts in the head.
_FIELDS = "".join(
    f'<div class="champ"><span class="label"><span>Champ {n}</span> : </span>{n}<br></div>'
    for n in range(40)
)
_POST = (
    '<div class="post post--{{ post.id }}"><div class="NAME"><a href="{{ post.profile_url }}">'
    '{{ post.author }}</a></div>FIELDS<div class="TEXT"><div>{{ post.body }}</div></div></div>'
).replace("FIELDS", _FIELDS)
THEMES = {
    "a known theme": _POST.replace("NAME", "post_pseudo").replace("TEXT", "post_message"),
    "a learnt theme": _POST.replace("NAME", "plume").replace("TEXT", "recit"),
}


def _with_scripts(page):
    script = "<script>" + "if (a < b) { c[0] = '<div>'; }\n" * 100 + "</script>"
    missing = PAGE_BYTES - len(page.encode())
    return page.replace("</head>", script * (missing // len(script) + 1) + "</head>")


def a_real_sized_page():
    for name, template in THEMES.items():
        with fresh_table() as table:
            table.board.settings.post_template = template
            table.poll()
            for _ in range(12):
                table.player_posts(STORY * 6)
            table.gm_posts(STORY + ROLL)
            table.poll()
            settings = board_settings(table.home, load_config(table.home))
            with closing(open_board("forumactif", settings)) as board:
                pages = []
                table.faults.on("GET", "/t").rewrite_body(lambda x: pages.append(x) or x)  # noqa: B023
                address = board.topic_page(TOPIC_ID, "/t1-la-cantina").address
                page = _with_scripts(pages[0])
                table.faults.on("GET", "/t", times=None).replace_body(page)
                assert ROLL in board.topic_page(TOPIC_ID, address).posts[-2].text
                yield race(
                    f"Fetching and reading {len(page) // 1000} KB in {name}: time / html5lib",
                    partial(board.topic_page, TOPIC_ID, address),
                    partial(BeautifulSoup, page, "html5lib"),
                    TURNS,
                    most=0.1,
                )
