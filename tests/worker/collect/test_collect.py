"""No post is stepped over, and no old one is run."""

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.forum import bounds
from forumbridge.worker.jobs.posts import run_post
from tests.support.forum import GM_ID, SECTION_ID, SUBFORUM_ID, TOPIC_ID, UNWATCHED_ID

ROLL = "[jet Kaël | Pilotage]"


def rolled(table):
    return [roll["post_id"] for roll in table.rolls()]


def test_after_a_week_away_every_post_is_answered_in_order(table):
    table.board.settings.topics_per_page = 3
    topics = [TOPIC_ID, *(table.new_topic(section) for section in (SECTION_ID, SUBFORUM_ID) * 3)]
    table.board.pin_topic(topics[1])
    posts = []
    for turn in range(120):
        topic = topics[turn * 3 % len(topics)]
        table.player_posts("Je tente ma chance.", topic)
        posts.append(table.gm_rolls(topic))
    assert table.poll(days=7) == []
    assert rolled(table) == [post.id for post in posts]
    for topic in topics:
        answered = [reply.split("réf. ")[1].split("-")[0] for reply in table.bot_replies(topic)]
        assert answered == [str(post.id) for post in posts if post.topic_id == topic]


def test_a_page_full_of_pinned_topics_hides_nothing(table):
    table.board.settings.topics_per_page = 2
    for _ in range(3):
        table.board.pin_topic(table.new_topic())
    table.poll()
    post = table.gm_posts(ROLL)
    table.poll()
    assert rolled(table) == [post.id]


def test_posts_that_land_in_two_topics_mid_round_are_both_answered(table):
    other = table.new_topic(SUBFORUM_ID)
    table.poll()
    posts = [table.gm_rolls()]
    table.faults.on("GET", r"/t\d").before(
        lambda: posts.extend([table.gm_rolls(other), table.gm_rolls()])
    )
    table.poll()
    table.poll()
    assert rolled(table) == [post.id for post in posts]
    assert table.alerts() == []


def test_a_deletion_between_two_pages_makes_no_post_slip_through(table):
    table.board.settings.posts_per_page = 3
    chatter = table.player_posts("Bientôt supprimé.")
    posts = [table.gm_rolls() for _ in range(8)]
    table.faults.on("GET", r"/t1p").after(lambda: table.board.delete_post(chatter.id))
    table.poll()
    table.poll()
    assert rolled(table) == [post.id for post in posts]


def test_a_last_page_that_deletions_took_away_is_no_obstacle(table):
    table.board.settings.posts_per_page = 3
    chatter = [table.player_posts("Bavardage.") for _ in range(2)]
    post = table.gm_posts(ROLL)
    table.faults.on("GET", r"/t1p").before(lambda: [table.board.delete_post(p.id) for p in chatter])
    table.poll()
    assert rolled(table) == [post.id]


def test_an_expired_login_is_renewed_and_skips_no_post(table):
    post = table.gm_posts(ROLL)
    table.faults.on("GET", r"/t\d").before(table.board.expire_logins)
    assert table.poll() == []
    assert (rolled(table), len(table.bot_replies())) == ([post.id], 1)


@pytest.mark.parametrize("page", ["/(forum)?$", r"/f\d", r"/t\d"])
@pytest.mark.parametrize(
    "mishap",
    [
        lambda aim: aim.status(503),
        lambda aim: aim.status(429),
        lambda aim: aim.hang_up_before(),
        lambda aim: aim.stall(),
        lambda aim: aim.cut_off(),
        lambda aim: aim.cut_off(keep=0.6, content_length=None),
        lambda aim: aim.replace_body("<html><body>Maintenance</body></html>"),
    ],
    ids=["503", "429", "hang-up", "time-out", "cut off", "cut off unannounced", "another page"],
)
def test_a_page_that_fails_is_an_error_and_loses_no_post(table, monkeypatch, page, mishap):
    post = table.gm_posts(ROLL)
    mishap(table.faults.on("GET", page, times=None))
    with monkeypatch.context() as shorter:
        shorter.setattr(bounds, "REQUEST_SECONDS", 0.3)
        assert table.poll() != []
    assert rolled(table) == []
    table.faults.clear()
    assert table.poll(minutes=1) == []
    assert (rolled(table), len(table.bot_replies()), table.alerts()) == ([post.id], 1, [])


def test_after_a_429_nothing_is_requested_until_the_board_allows_it(table):
    table.faults.on().status(429, retry_after=300)
    table.poll()
    table.restart()
    table.forum.requests.clear()
    assert table.poll(seconds=290) != []
    assert table.forum.requests == []
    assert table.poll(seconds=11) == []


def test_a_section_walked_before_a_429_is_not_walked_again(table):
    table.set("forum.sections", [SECTION_ID, UNWATCHED_ID])
    table.poll()
    posts = [table.gm_rolls(), table.gm_rolls(table.new_topic(UNWATCHED_ID))]
    table.faults.on("GET", f"/f{UNWATCHED_ID}-").status(429, retry_after=30)
    assert table.poll() != []
    table.forum.requests.clear()
    assert table.poll(minutes=1) == []
    assert [path[:3] for _, path in table.forum.requests if path.startswith("/f")] == ["/f3"]
    assert rolled(table) == [post.id for post in posts]


def test_a_theme_that_cannot_be_read_raises_an_alert_and_keeps_the_cursor(table):
    table.board.settings.post_template = "<article>{{ post.id }}</article>"
    post = table.gm_posts(ROLL)
    table.poll()
    assert len(table.alerts(AlertKind.TOPIC_UNREADABLE)) == 1
    table.board.settings.post_template = None
    table.poll(minutes=1)
    assert (rolled(table), table.alerts()) == ([post.id], [])


def test_one_unreadable_topic_holds_up_no_other(table):
    other = table.new_topic()
    table.gm_posts(ROLL)
    table.gm_posts(ROLL, other)
    table.faults.on("GET", r"/t1\D", times=None).status(500)
    table.poll()
    assert (len(table.bot_replies()), len(table.bot_replies(other))) == (0, 1)


@pytest.mark.parametrize("found_by", ["a post", "the sweep"])
def test_one_unreadable_sub_forum_is_reported_until_it_is_mended_and_holds_up_no_other(
    table, found_by
):
    broken = table.board.add_section("Cassé", SUBFORUM_ID).id
    sibling = table.new_topic(table.board.add_section("Voisin", SUBFORUM_ID).id)
    hidden = table.new_topic(broken)
    table.poll()
    table.faults.on("GET", rf"/f{broken}\D", times=None).status(500)
    if found_by == "the sweep":
        table.poll(minutes=61)
        table.poll()
        assert len(table.alerts(AlertKind.SECTION_UNREADABLE)) == 1
    waiting, answered = table.gm_posts(ROLL, hidden), table.gm_posts(ROLL, sibling)
    for _ in range(2):
        table.poll()
        assert (rolled(table), len(table.alerts())) == ([answered.id], 1)
    table.faults.clear()
    table.poll()
    assert (rolled(table), table.alerts()) == ([answered.id, waiting.id], [])


def test_a_stop_in_the_middle_of_a_long_topic_is_prompt_and_loses_nothing(table):
    table.board.settings.posts_per_page = 2
    posts = [table.gm_rolls() for _ in range(20)]
    table.faults.on("GET", r"/t\d").after(table.poller.stopping.set)
    table.forum.requests.clear()
    table.poll()
    assert len(table.forum.requests) == 3
    table.restart()
    table.poll()
    assert rolled(table) == [post.id for post in posts]


def test_a_section_that_does_not_exist_is_reported_and_the_others_are_read(table):
    table.set("forum.sections", [99, SECTION_ID])
    table.gm_posts(ROLL)
    table.poll()
    assert [alert.subject_id for alert in table.alerts(AlertKind.SECTION_UNREADABLE)] == [99]
    assert len(table.bot_replies()) == 1


@pytest.mark.parametrize(
    "monster", ["<div>" * 5000, "<b>x</b>" * 100_000], ids=["too deep", "too large"]
)
def test_one_oversized_post_does_not_stop_the_topic(table, monster):
    table.board.settings.raw_html = True
    table.player_posts(monster)
    post = table.gm_posts(ROLL)
    table.poll()
    assert rolled(table) == [post.id]


def test_the_old_tags_of_a_topic_moved_in_wait_for_the_gm(table):
    topic = table.new_topic(UNWATCHED_ID)
    old = table.gm_posts(ROLL, topic)
    table.poll()
    table.board.move_topic(topic, SECTION_ID)
    new = table.gm_posts(ROLL, topic)
    table.poll()
    assert rolled(table) == [new.id]
    assert [alert.post_id for alert in table.alerts(AlertKind.POST_WAITING)] == [old.id]

    run_post(table.campaign, old.id)
    run_post(table.campaign, old.id)
    table.poll()
    assert (rolled(table), len(table.bot_replies(topic))) == ([new.id, old.id], 2)
    assert table.alerts() == []


def test_the_old_tags_of_a_section_newly_watched_wait_for_the_gm(table):
    table.new_topic(UNWATCHED_ID, ROLL)
    table.poll()
    table.set("forum.sections", [SECTION_ID, UNWATCHED_ID])
    table.poll()
    assert (rolled(table), len(table.alerts(AlertKind.POST_WAITING))) == ([], 1)


def test_a_post_approved_late_is_found_by_the_hourly_sweep_and_offered(table):
    table.board.settings.posts_per_page = 2
    table.board.moderate_account(GM_ID)
    late = table.gm_posts(ROLL)
    for _ in range(5):
        table.player_posts("On attend.")
    table.poll()
    table.board.approve_post(late.id)
    table.poll(minutes=61)
    assert rolled(table) == []
    assert [alert.post_id for alert in table.alerts(AlertKind.POST_WAITING)] == [late.id]


def test_an_idle_poll_is_one_request_however_many_sections_are_watched(new_table):
    sections = [new_table.board.add_section(f"Monde {n}").id for n in range(30)]
    new_table.set("forum.sections", [SECTION_ID, *sections])
    new_table.poll()
    new_table.restart()
    new_table.forum.requests.clear()
    new_table.poll(seconds=90)
    assert new_table.forum.requests == [("GET", "/")]


def test_answering_a_post_takes_four_requests(table):
    table.player_posts("Je tire.")
    table.gm_posts(ROLL * 16)
    table.forum.requests.clear()
    table.poll()
    assert (len(table.forum.requests), len(table.bot_replies())) == (4, 1)
