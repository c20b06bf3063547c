"""New posts are found where the index or the listings do not link to them."""

import re

import pytest

from forumbridge.forum import bounds
from tests.forum.forumactif import pages
from tests.support.forum import SECTION_ID, SUBFORUM_ID, TOPIC_ID, UNWATCHED_ID
from tests.support.imitation import imitation

ROLL = "[jet Kaël | Pilotage]"


def without_counts(table):
    table.faults.on("GET", r"/f\d", times=None).rewrite_body(
        lambda page: re.sub(r'<dd class="posts">.*?</dd>', "", page, flags=re.S)
    )


@pytest.fixture(params=["index", "listing", "both", "both, no counts", "both, no quick reply"])
def bare(request, new_table):
    """A table whose theme lacks last-post links, with an old tag that must never run."""
    settings = new_table.board.settings
    settings.index_links_last_post = request.param == "listing"
    settings.listing_links_last_post = request.param == "index"
    settings.quick_reply = "quick" not in request.param
    if "counts" in request.param:
        without_counts(new_table)
    new_table.gm_posts("[xp Kaël | 5000]")
    assert new_table.poll() == []
    return new_table


def test_rolls_are_answered_at_the_next_poll_in_old_new_and_deeper_topics(bare):
    topics = [TOPIC_ID, bare.new_topic(), bare.new_topic(SUBFORUM_ID), TOPIC_ID, TOPIC_ID]
    elsewhere = bare.new_topic(UNWATCHED_ID, ROLL)
    for count, topic_id in enumerate(topics, start=1):
        bare.gm_posts(ROLL, topic_id)
        assert (bare.poll(seconds=40), len(bare.rolls())) == ([], count)
    bare.poll(minutes=5)
    assert [len(bare.bot_replies(each)) for each in (*topics[:3], elsewhere)] == [3, 1, 1, 0]
    assert (bare.sheet("Kaël Dorn")["xp"], bare.alerts()) == (120, [])


def test_a_pinned_topic_and_one_far_down_the_listing_are_heard(bare):
    pinned, old, *_ = (bare.new_topic() for _ in range(9))
    bare.board.pin_topic(pinned)
    bare.poll(seconds=15)
    for topic_id in (pinned, old, pinned):
        bare.gm_posts(ROLL, topic_id)
        bare.poll(minutes=10)
    assert (len(bare.rolls()), bare.alerts()) == (3, [])


def test_an_imitations_id_does_not_make_later_posts_look_old(bare):
    bare.board.settings.raw_html = True
    bare.player_posts(imitation(999_999, "Rien."))
    bare.poll(seconds=40)
    bare.gm_posts(ROLL, bare.new_topic())
    bare.poll(seconds=40)
    assert len(bare.rolls()) == 1


def test_the_first_start_does_not_open_every_topic(new_table):
    new_table.board.settings.listing_links_last_post = False
    new_table.board.settings.index_links_last_post = False
    for _ in range(30):
        new_table.new_topic()
    new_table.poll()
    assert sum(path.startswith("/t") for _, path in new_table.forum.requests) == 5


def test_many_such_sections_stay_within_the_hourly_bound_and_all_are_heard(new_table):
    table = new_table
    table.board.settings.index_links_last_post = False
    sections = [table.board.add_section(f"Monde {n}").id for n in range(8)]
    topics = [table.new_topic(section) for section in sections]
    table.set("forum.sections", sections)
    table.poll()
    table.forum.requests.clear()
    for _ in range(60):
        table.poll(seconds=15)
    listings = sum(path != "/" for _, path in table.forum.requests)
    assert 60 <= listings <= bounds.SEARCH_REQUESTS_AN_HOUR / 4 + bounds.SEARCH_REQUESTS_AT_ONCE
    table.gm_posts(ROLL, topics[3])
    table.poll(seconds=15)
    assert len(table.rolls()) == 1


@pytest.mark.parametrize("order", ["{title}{last}", "{last}{title}"])
def test_an_index_with_the_last_post_in_a_row_of_its_own_is_followed(new_table, order):
    table = new_table

    def index(_):
        rows = ""
        for section_id in (SECTION_ID, UNWATCHED_ID):
            topics = [x for x in table.board.topics.values() if x.section_id == section_id]
            links = "".join(f'<a href="/t{x.id}-a#{x.last_post_id}">·</a>' for x in topics)
            title = f'<tr><td><a class="forumlink" href="/f{section_id}-a">Lieu</a></td></tr>'
            rows += order.format(title=title, last=f"<tr><td>{links}</td></tr>")
        return pages.page(f"<table>{rows}</table>")

    table.faults.on("GET", "/$", times=None).rewrite_body(index)
    table.poll()
    table.gm_posts(ROLL)
    table.poll()
    assert len(table.bot_replies()) == 1


def test_an_index_whose_row_never_changes_is_not_believed(new_table):
    table = new_table
    table.gm_posts("Le décor.")
    table.faults.on("GET", "/$", times=None).rewrite_body(lambda x: re.sub(r'#\d+"', '#1"', x))
    table.set("forum.start_after_post", table.board.topics[TOPIC_ID].last_post_id)
    table.poll()
    table.gm_posts(ROLL)
    table.poll(seconds=15)
    table.poll(seconds=15)
    assert len(table.bot_replies()) == 1


@pytest.mark.parametrize(("section_id", "replies"), [(SECTION_ID, 1), (UNWATCHED_ID, 0)])
def test_a_global_announcement_is_heard_in_its_own_section_only(table, section_id, replies):
    topic = table.board.topics[table.new_topic(section_id)]

    def with_announcement(page):
        page = re.sub(rf'href="/t{topic.id}-', 'href="/elsewhere-', page)
        row = (
            f'<tr><td><strong>Annonce globale:</strong><a class="topictitle" href="/t{topic.id}-a">'
            f'Règles</a></td><td><a href="/t{topic.id}-a#{topic.last_post_id}">·</a></td></tr>'
        )
        return page.replace("</body>", f"<table>{row}</table></body>")

    table.faults.on("GET", "/f1-", times=None).rewrite_body(with_announcement)
    table.gm_posts(ROLL, topic.id)
    table.player_posts("Ailleurs.")
    table.poll()
    assert len(table.bot_replies(topic.id)) == replies


def test_a_new_topic_is_heard_below_many_pinned_ones_that_the_theme_does_not_mark(new_table):
    table = new_table
    table.board.settings.listing_links_last_post = False
    table.faults.on("GET", r"/f\d", times=None).rewrite_body(
        lambda page: re.sub(r"<strong>[^<]*:\s*</strong>|sticky", "", page)
    )
    for _ in range(6):
        table.board.pin_topic(table.new_topic())
    table.poll()
    table.player_posts("Bonjour.")
    table.poll()
    topic_id = table.new_topic(source=ROLL)
    table.poll()
    assert len(table.bot_replies(topic_id)) == 1
