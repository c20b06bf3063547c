"""The steps of a topic's fights, for the GM to read and to undo."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from forumbridge.game.commands import undoing
from forumbridge.game.commands.results import FightShown
from forumbridge.game.fight import fight_in
from forumbridge.game.game import Game
from forumbridge.game.page_actions.notices import Notice, acting_as
from forumbridge.game.text.phrases import labelled
from forumbridge.game.wording.fights import step_title
from forumbridge.game.wording.history import undo_verb
from forumbridge.game.wording.lines import Lines, lines_of, message_of, remark, strong
from forumbridge.language import Text
from storage.database import Database
from storage.scenes import fight_steps
from storage.scenes.fight_steps import FightStep
from storage.sheets import characters, ledger
from storage.sheets.ledger import Command

MOST_SHOWN = 50


@dataclass(frozen=True)
class FightLine:
    """One command, with all the steps that it took."""

    command: Command
    title: Text
    undone: bool


def recent_lines(db: Database, topic_id: int) -> list[FightLine]:
    """Newest first."""
    runs = groupby(fight_steps.in_topic(db, topic_id), key=lambda step: step.command_id)
    last = [list(steps) for _, steps in runs][-MOST_SHOWN:]
    return [line for steps in reversed(last) if (line := _line(db, steps))]


def _line(db: Database, steps: Sequence[FightStep]) -> FightLine | None:
    command = ledger.get_command(db, steps[0].command_id)
    named = characters.several(db, [step.character_id for step in steps if step.character_id])
    title = step_title(steps[0], [character.name for character in named])
    return FightLine(command, title, steps[0].undone) if command else None


def undo_title(line: FightLine) -> Text:
    return labelled(undo_verb(restores=line.undone), line.title)


def take_back(game: Game, by: str, topic_id: int, line: FightLine, reason: str = "") -> Notice:
    """Undoes the line; or if it is undone, puts it back."""
    with acting_as(game, by) as context:
        chain = undoing.chain_of(game.db, line.command.id)
        undoing.undo_command(context, chain.last.id if line.undone else line.command.id, reason)
        fight = fight_in(game.db, topic_id)
    blocks: list[Lines] = [
        [[strong(undo_title(line))], *remark(reason)],
        lines_of(FightShown(fight)) if fight.is_on else [],
    ]
    return Notice(message_of(blocks, game.language), topic_id, line.command.origin.post_id)
