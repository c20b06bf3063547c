"""Going back to a backup without contradicting the board.

If the present campaign or its spare copy continues the backup, that one is kept, and only the
changes to sheets that no topic has seen are undone. Otherwise the backup replaces the campaign, and
``jobs/replay.py`` plays the later posts again from what the board shows.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from forumbridge.file_system import write_private
from forumbridge.game.context import CommandContext
from forumbridge.game.features.history import change_text, take_back, unseen_since
from forumbridge.game.page import consequences_of
from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.home import Home
from forumbridge.language import Text
from forumbridge.phrases import counted, day, joined, labelled, phrase
from forumbridge.worker.backups import keep_spare
from forumbridge.worker.campaign import offline_game
from forumbridge.worker.clock import system_clock
from storage import backup, characters, ledger, progress, rolls, rulebooks, sync
from storage.backup import checked_copy
from storage.copies import clear_leftovers
from storage.database import Database, dry_run, named_failures, transaction
from storage.errors import DamagedDatabase, NewerDatabase
from storage.ledger import Command
from storage.origins import Origin, Source
from storage.secret import dice_secret

_SHEETS_LISTED = 30
# More rolls than a board makes in months.
_NUMBERS_SET_ASIDE = 1_000
_KEEPS_THE_BOARD = phrase(
    "All that was played since is kept: the rolls and their numbers, what the bot has published "
    "and what you have already settled."
)
_REPLAYS = phrase(
    "The bot will replay the posts made since, with the same dice and the same numbers. A reply "
    "that it cannot account for will be listed on Home. What was done since on the admin page or "
    "by import cannot come back."
)
_RULES_STAY = phrase("The rules have changed since. The present rules stay in force.")
_RULES_GO_BACK = phrase("The backup's rules are put back in force.")
_BRINGS_SETTINGS = phrase(
    "Its settings are taken over. Enter the bot's password again, and the webhook if it had one."
)
_NO_SHEET_CHANGES = phrase("No sheet changes.")


@dataclass(frozen=True)
class Restoration:
    # What the backup holds, and what restoring it keeps and loses.
    account: tuple[Text, ...]
    has_other_rules: bool = False
    # Where the campaign as it was is kept.
    previous: Path | None = None


def restore_backup(
    home: Home, file: Path, *, old_rules: bool = False, preview: bool = False
) -> Restoration:
    """Restore a backup, between two rounds. A damaged or newer file is refused untouched."""
    clear_leftovers(home.path, home.backups)
    with checked_copy(file) as chosen, home.round_lock(), ExitStack() as opened:
        holds, live = _contents(chosen), _sound(opened, partial(_live, home))
        spare = None if live else _sound(opened, partial(checked_copy, home.spare_file))
        present = live or spare
        kept = present if present and backup.continues(present, chosen) else chosen
        settings = "" if home.config_file.exists() else backup.kept_settings(kept)
        rules = rulebooks.current(chosen).text
        has_other_rules = rulebooks.current(kept).text != rules
        is_unplayed = not _was_played_since(kept, chosen) and (old_rules or not has_other_rules)
        exists = home.database_file.exists() and home.database_file.stat().st_size > 0
        previous = home.backups / f"before-restore-{system_clock():%Y-%m-%d-%H%M%S-%f}.db"
        if live and not preview:
            backup.back_up(live, previous)
        with dry_run(kept) if preview else transaction(kept):
            if kept is chosen:
                account = [*_replaced(present, chosen), _REPLAYS]
            else:
                account = [_KEEPS_THE_BOARD, *_go_back(kept, chosen, rules if old_rules else None)]
            if kept is not live:
                _expect_forgotten_replies(kept, present, has_lost_decisions=kept is chosen)
                if (settings or home.config_file.exists()) and not _is_same_board(kept, live):
                    _set_numbers_aside(kept)
        account += [_RULES_GO_BACK if old_rules else _RULES_STAY] * has_other_rules
        told = Restoration((holds, *account, *[_BRINGS_SETTINGS] * bool(settings)), has_other_rules)
        if preview:
            return told
        if kept is not chosen and is_unplayed:
            # The books go back whole, so that a sheet made by mistake leaves no trace.
            with transaction(chosen):
                backup.copy_board_tables(kept, chosen)
                sync.doubt_the_board(chosen)
            kept = chosen
        if live is None:
            backup.move_aside(home.database_file, previous)
            backup.back_up(kept, home.database_file)
        elif kept is not live:
            backup.overwrite(live, kept)
        if settings:
            write_private(home.config_file, settings)
        keep_spare(home, kept)
    return replace(told, previous=previous if exists else None)


@contextmanager
def _live(home: Home) -> Iterator[Database]:
    if not home.database_file.exists():
        raise DamagedDatabase("no campaign yet")
    with closing(home.open_database()) as db:
        with named_failures():
            backup.verify(db)
        yield db


def _sound(
    opened: ExitStack, open_it: Callable[[], AbstractContextManager[Database]]
) -> Database | None:
    try:
        return opened.enter_context(open_it())
    except (DamagedDatabase, NewerDatabase, UnicodeDecodeError, FileNotFoundError):
        return None


def _size(db: Database) -> Text:
    sheets = sum(not each.archived for each in characters.all_sheets(db))
    return phrase(
        "{sheets} and {rolls}",
        sheets=counted(sheets, phrase("sheet"), phrase("sheets")),
        rolls=counted(len(rolls.numbers(db)), phrase("roll"), phrase("rolls")),
    )


def _contents(db: Database) -> Text:
    text = phrase("This backup holds {size}.", size=_size(db))
    if last := ledger.get_command(db, ledger.last_command_id(db)):
        text += phrase("A sheet last changed in it on {day}.", day=day(last.origin.at))
    if url := progress.get(db).board_url:
        text += phrase("Its board is {url}.", url=url)
    return text


def _replaced(present: Database | None, chosen: Database) -> Iterator[Text]:
    if present is None or not (ledger.last_command_id(present) or rolls.last_number(present)):
        return
    if dice_secret(present) != dice_secret(chosen):
        yield phrase("Warning: it is of another campaign.")
    yield phrase("It replaces the present campaign, which has {size}.", size=_size(present))


def _was_played_since(db: Database, chosen: Database) -> bool:
    since = ledger.last_command_id(chosen)
    is_all_unseen = len(unseen_since(db, since)) == ledger.last_command_id(db) - since
    return not is_all_unseen or rolls.last_version_id(db) != rolls.last_version_id(chosen)


def _go_back(db: Database, chosen: Database, rules: str | None) -> list[Text]:
    """Undo what no topic has seen since the backup, and say what that does to each sheet."""
    game, since = offline_game(db), ledger.last_command_id(chosen)

    def undo() -> list[Command]:
        context = CommandContext(game, Origin(game.now, "restore", Source.PAGE))
        stay = take_back(context, unseen_since(db, since))
        if rules:
            adopt_rulebook(game, "restore", rules)
        return stay

    done = consequences_of(db, undo)
    lines = [
        labelled(
            sheet.character.name,
            joined(", ", [change_text(change, game.rulebook) for change in sheet.changes]),
        )
        for sheet in done.sheets
    ]
    heading = phrase(
        "What was done since on the admin page or by import, and told to no topic, is undone "
        "({sheets}):",
        sheets=counted(len(lines), phrase("sheet"), phrase("sheets")),
    )
    stay = phrase(
        "Changes that stay because play has built on them: {count}.", count=len(done.result)
    )
    listed = [heading, *lines[:_SHEETS_LISTED]] if lines else [_NO_SHEET_CHANGES]
    return listed + [stay] * bool(done.result)


def _is_same_board(db: Database, other: Database | None) -> bool:
    return other is not None and progress.get(other).board_url == progress.get(db).board_url


def _set_numbers_aside(db: Database) -> None:
    """A roll that is made before the board has been read must not take a number that it shows."""
    known = max(rolls.last_number(db), progress.get(db).highest_shown_roll)
    progress.update(db, highest_possible_roll=known + _NUMBERS_SET_ASIDE)


def _expect_forgotten_replies(
    db: Database, replaced: Database | None, *, has_lost_decisions: bool
) -> None:
    state = progress.get(db)
    used = rolls.last_number(replaced) if replaced and _is_same_board(db, replaced) else 0
    progress.update(
        db,
        is_restored=True,
        has_lost_decisions=has_lost_decisions,
        search_board_from=state.ceiling,
        highest_shown_roll=max(state.highest_shown_roll, used),
    )
    sync.prepare_backup(db)
