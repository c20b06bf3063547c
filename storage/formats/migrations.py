"""The formats of the campaign's file, and the steps from each to the next."""

import secrets
import sqlite3
from importlib.resources import files
from pathlib import Path

from sqlite_utils import Database
from sqlite_utils.migrations import Migrations

from forumbridge.rulebook import presets
from storage.copies import copy_database
from storage.errors import DamagedDatabase, NewerDatabase
from storage.formats.format_1 import recover_former_names, recover_steps

MIGRATIONS = Migrations("forumbridge")


def _run_script(db: Database, name: str) -> None:
    # One statement at a time, as executescript() would commit the migration halfway.
    statement = ""
    for text in (
        (files("storage.formats") / "schema" / name).read_text("utf-8").splitlines(keepends=True)
    ):
        statement += text
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""


@MIGRATIONS()
def format_1(db: Database) -> None:
    _run_script(db, "1_campaign.sql")
    _run_script(db, "1_forum.sql")
    _run_script(db, "1_admin.sql")
    db.execute("CREATE TABLE dice_secret (secret BLOB NOT NULL)")
    db.execute("INSERT INTO dice_secret VALUES (?)", [secrets.token_bytes(32)])


@MIGRATIONS()
def format_2(db: Database) -> None:

    _run_script(db, "2_boards.sql")
    _run_script(db, "2_gauges.sql")
    recover_steps(db)
    _run_script(db, "2_names.sql")
    recover_former_names(db)
    _run_script(db, "2_merges.sql")
    _run_script(db, "2_health.sql")
    _run_script(db, "2_fights.sql")
    _run_script(db, "2_sync.sql")
    _run_script(db, "2_scenes.sql")
    _run_script(db, "2_words.sql")
    _run_script(db, "2_presentations.sql")
    _add_rulebooks(db)


def _add_rulebooks(db: Database) -> None:
    text = presets.preset_text(presets.DEFAULT)
    # In a campaign that is under way, damage keeps its meaning until the GM decides otherwise.
    if db.execute("SELECT 1 FROM characters UNION ALL SELECT 1 FROM rolls LIMIT 1").fetchall():
        text = text.replace("always_counts = true", "always_counts = false")
    db.execute("CREATE TABLE first_rulebook (digest TEXT, text TEXT)")
    db.execute("INSERT INTO first_rulebook VALUES (?, ?)", [presets.digest_of(text), text])
    _run_script(db, "2_rulebooks.sql")


@MIGRATIONS()
def format_3(db: Database) -> None:
    _run_script(db, "3_board.sql")
    _run_script(db, "3_rolls.sql")


def check_format(db: Database) -> None:
    """Refuse a file of another program, or of a later version: sqlite-utils would open both."""
    applied = {migration.name for migration in MIGRATIONS.applied(db)}
    if not applied and set(db.table_names()) - {MIGRATIONS.migrations_table}:
        raise DamagedDatabase("not a Forumbridge database")
    known = {
        migration.name
        for migration in MIGRATIONS.pending(Database(memory=True, execute_plugins=False))
    }
    if unknown := applied - known:
        raise NewerDatabase(", ".join(sorted(unknown)))


def migrate(db: Database, backups: Path | None) -> None:
    """``backups`` is None for a database that is itself a copy."""
    check_format(db)
    pending = MIGRATIONS.pending(db)
    if not pending:
        return
    if backups and MIGRATIONS.applied(db):
        copy_database(db, backups / f"before-{pending[0].name}.db")
    # The write lock keeps two processes that start together from both migrating.
    db.execute("BEGIN IMMEDIATE")
    try:
        MIGRATIONS.apply(db)
        db.commit()
    finally:
        db.rollback()
