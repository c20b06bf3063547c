"""Going back to a backup changes no die and repeats no reply."""

import sqlite3
from contextlib import closing

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.worker.jobs.posts import run_post
from forumbridge.worker.restore import restore_backup
from storage.backup import DAILY_BACKUPS_KEPT, back_up
from storage.errors import DamagedDatabase, NewerDatabase
from tests.support.imitation import imitation
from tests.support.table import restore_from_the_board

ROLL = "[jet Kaël | Pilotage]"


@pytest.fixture
def backup(table, tmp_path):
    back_up(table.db, tmp_path / "yesterday.db")
    return tmp_path / "yesterday.db"


def edit(table, post, source):
    table.board.edit_post(post.id, source)
    table.poll(reread_recent=True)


def state(table):
    fields = ("number", "post_id", "threshold", "die")
    rolls = [[roll[field] for field in fields] for roll in table.rolls()]
    return table.export()["characters"], rolls, table.bot_replies()


def test_the_posts_since_the_backup_replay_to_the_same_campaign(table, backup):
    table.board.settings.posts_per_page = 3
    table.gm_posts(f"[dégâts Kaël | 20] {ROLL} [xp Mira | 150]")
    table.gm_posts("[jet Personne | Pilotage]")
    mended = table.gm_posts("[jet Kaël | Pilotge]")
    table.poll()
    edit(table, mended, ROLL)
    edit(table, mended, f"{ROLL} [jet Mira | Vigilance]")
    table.gm_posts("[corriger 1 | facile] [crédits Jax | +10]")
    table.poll()
    before = state(table)

    restore_from_the_board(table.home, backup)
    assert table.rolls() == []
    assert table.poll(hours=1) == []
    table.poll(minutes=5)
    assert state(table) == before
    assert table.alerts(AlertKind.POST_WAITING) == []


def test_a_reply_that_was_pending_in_the_backup_is_not_sent_again(table, tmp_path):
    table.gm_posts(ROLL)
    table.faults.on("POST", "/post").status(429, retry_after=60)
    table.poll()
    back_up(table.db, tmp_path / "pending.db")
    table.poll(minutes=2)
    restore_from_the_board(table.home, tmp_path / "pending.db")
    table.poll(minutes=5)
    assert len(table.bot_replies()) == 1


def test_a_reply_that_the_board_will_not_vouch_for_is_still_not_repeated(table, backup):
    table.board.settings.raw_html = True
    table.gm_posts(ROLL)
    table.faults.on("POST", "/post").before(lambda: table.player_posts(imitation(1, "Rien.")))
    table.poll()
    restore_from_the_board(table.home, backup)
    table.faults.on("GET", r"/post\?.*mode=quote", times=None).rewrite_body(
        lambda page: page.replace("textarea", "div")
    )
    for _ in range(4):
        table.poll(minutes=5)
    assert (len(table.rolls()), len(table.bot_replies())) == (1, 1)


def test_a_post_whose_reply_answered_other_tags_is_set_aside(table, backup):
    post = table.gm_posts(ROLL)
    table.poll()
    (before,) = table.rolls()
    table.board.edit_post(post.id, "[jet Kaël | Pilotage | facile]")
    restore_from_the_board(table.home, backup)
    table.poll()
    assert (table.rolls(), len(table.bot_replies())) == ([], 1)
    assert [alert.post_id for alert in table.alerts()] == [post.id]
    run_post(table.campaign, post.id)
    assert table.rolls()[0]["die"] == before["die"]


def test_a_post_that_needs_a_lost_sheet_is_set_aside_and_not_refused(table, backup):
    table.import_sheets(b"nom\nZia\n")
    post = table.gm_posts("[jet Zia | Pilotage]")
    table.poll()
    restore_from_the_board(table.home, backup)
    table.poll()
    assert [alert.kind for alert in table.alerts()] == [AlertKind.POST_WAITING]
    table.import_sheets(b"nom\nZia\n")
    run_post(table.campaign, post.id)
    table.poll()
    assert (len(table.rolls()), len(table.bot_replies())) == (1, 1)


def test_a_restore_keeps_the_campaign_that_it_replaces(table, backup):
    table.gm_posts(ROLL)
    table.poll()
    before = table.export()
    restore_backup(table.home, restore_backup(table.home, backup).previous)
    assert table.export() == before


def from_the_future(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(
            "INSERT INTO _sqlite_migrations (migration_set, name) "
            "VALUES ('forumbridge', 'format_99')"
        )


def of_another_program(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE recipes (name)")


def scrambled(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xff" * 8192 + data[16384:])


@pytest.mark.parametrize(
    ("spoil", "refusal"),
    [
        (from_the_future, NewerDatabase),
        (of_another_program, DamagedDatabase),
        (scrambled, DamagedDatabase),
        (lambda path: path.write_bytes(path.read_bytes()[:-5000]), DamagedDatabase),
        (lambda path: path.write_bytes(b""), DamagedDatabase),
        (lambda path: path.write_text("nom,xp\n" * 50), DamagedDatabase),
    ],
    ids=["newer", "foreign", "scrambled", "cut short", "empty", "text"],
)
def test_a_bad_backup_is_refused_and_the_campaign_stays(table, backup, spoil, refusal):
    table.gm_posts(ROLL)
    table.poll()
    before = table.export()
    spoil(backup)
    with pytest.raises(refusal):
        restore_from_the_board(table.home, backup)
    assert table.export() == before


def test_a_damaged_campaign_can_be_restored_over(table, backup):
    table.db.close()
    table.home.database_file.write_bytes(b"not a database" * 100)
    restored = restore_backup(table.home, backup)
    table.db = table.home.open_database()
    assert table.sheet("Mira")["credits"] == 1000
    assert restored.previous.read_bytes().startswith(b"not a database")


def test_a_backup_is_made_each_day_and_the_oldest_go(table):
    for _ in range(DAILY_BACKUPS_KEPT + 2):
        table.poll(days=1)
    names = sorted(path.name for path in table.home.backups.iterdir())
    assert len(names) == DAILY_BACKUPS_KEPT
    assert names[-1] == f"daily-{table.clock():%Y-%m-%d}.db"


ATTACK = "[jet Kaël | Tir | sur Jax | dégâts 1]"


@pytest.mark.parametrize(
    ("sheet", "tags"),
    [
        ("nom,Tir\nKaël Dorn,18", ATTACK),
        ("nom,ca\nMira,4", "[dégâts Mira | brut 9]"),
        ("nom,pv\nMira,10", "[soins Mira | tout]"),
        ("nom,ca\nMira,4", "[dégâts Mira | brut 2d6+9]"),
    ],
    ids=["threshold", "damage", "healing", "thrown damage"],
)
def test_a_replay_with_other_figures_waits_and_runs_in_silence_once_mended(
    table, backup, sheet, tags
):
    table.import_sheets(sheet.encode())
    post = table.gm_posts(tags)
    table.poll()
    before = state(table)
    restore_from_the_board(table.home, backup)
    table.poll()
    assert [(alert.kind, alert.post_id) for alert in table.alerts()] == [("post_waiting", post.id)]
    assert table.rolls() == []
    table.import_sheets(sheet.encode())
    run_post(table.campaign, post.id)
    table.poll()
    assert state(table) == before


def test_a_replay_that_the_gm_runs_with_other_figures_is_published_once(table, backup):
    table.import_sheets("nom,Tir\nKaël Dorn,18".encode())
    post = table.gm_posts(ATTACK)
    table.poll()
    (before,) = table.rolls()
    restore_from_the_board(table.home, backup)
    table.poll()
    run_post(table.campaign, post.id)
    table.poll()
    assert "remplace la précédente" in table.bot_replies()[1]
    restore_from_the_board(table.home, backup)
    table.poll()
    (roll,) = table.rolls()
    assert (roll["die"], roll["threshold"]) == (before["die"], 11)
    assert (len(table.bot_replies()), table.alerts()) == (2, [])


def test_language_layout_roll_numbers_and_totals_do_not_count(table, backup):
    deleted = table.gm_posts(f"{ROLL} [crédits Jax | +10] [pnj Rat | pv 3]")
    table.gm_posts("[pnj Loup | pv 9] [jet Garde x12 | Tir | rang 9] [crédits Jax | +5]")
    table.poll()
    table.board.delete_post(deleted.id)
    restore_from_the_board(table.home, backup)
    table.set("language", "en")
    table.set("forum.max_reply_bytes", 600)
    table.poll()
    assert [roll["number"] for roll in table.rolls()] == list(range(2, 14))
    assert len(table.bot_replies()) == 2
    assert [alert.kind for alert in table.alerts()] == [AlertKind.REPLY_UNMATCHED]


def test_a_post_refused_twice_is_not_refused_a_third_time(table, backup):
    post = table.gm_posts("[jet Zia | Pilotage] [jet Zorba | Pilotage]")
    table.poll()
    table.import_sheets(b"nom\nZia\n")
    for _ in range(2):
        run_post(table.campaign, post.id)
        table.poll()
    first, second = table.bot_replies()
    assert "« Zia »" in first and "« Zia »" not in second and "« Zorba »" in second
    restore_from_the_board(table.home, backup)
    table.poll()
    assert (len(table.bot_replies()), table.alerts(AlertKind.POST_WAITING)) == (2, [])
