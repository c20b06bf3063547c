"""A sheet's history in words, and undoing a line of it.

An undo replays the gauges. Every other number gives back what it got.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from forumbridge.game.context import CommandContext
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.features import fights, gauges
from forumbridge.game.features.fight_state import fight_in
from forumbridge.game.features.fights import FightLine, FightShown
from forumbridge.game.features.gauges import GaugeChanged, WithEffects, effect_lines
from forumbridge.game.features.growth import POINTS, points_from_xp
from forumbridge.game.features.inventory import stat_for
from forumbridge.game.features.rolls import amending, effects, spending
from forumbridge.game.features.rolls.amending import RollAmended
from forumbridge.game.features.rolls.wording import roll_title
from forumbridge.game.field_kinds import changed_since, kind_of
from forumbridge.game.results import Lines, Result, heading, remark, strong
from forumbridge.game.vocabulary import label_of
from forumbridge.game.writer import LedgerWriter, replayed_shift, reversal, with_changes
from forumbridge.language import Text
from forumbridge.phrases import joined, labelled, phrase, phrase_for, quoted
from rules.gauges import gauges_of, is_a_gauge
from rules.rulebook import Rulebook
from rules.sheet import Sheet, Stat, Tally, gauge_and_topic, is_item, item_of
from storage import deeds, fight_steps, gauge_steps, ledger, outbox, rolls, rulebooks
from storage.characters import Character, CharacterKind, Detail
from storage.database import Database, transaction
from storage.fight_steps import Action, FightStep
from storage.ledger import (
    AMENDMENTS,
    SETTING_OUTRIGHT,
    Change,
    Command,
    CommandKind,
    Entry,
    HistoryItem,
    UndoChain,
)
from storage.origins import Origin
from storage.rolls import Roll


@dataclass(frozen=True)
class Undone(WithEffects):
    command: Command
    changes: tuple[tuple[Character, tuple[Change, ...]], ...]
    first: Command  # what the chain of undos began with
    restores: bool  # whether that stands again
    roll: Roll | None = None  # if that was its correction or its void
    steps: Text | None = None  # what it did to a fight, or to the topic
    reason: str = ""

    def lines(self) -> Lines:
        """Leave out a sheet's details and an NPC's numbers, since this may be posted in a topic."""
        title = labelled(undo_verb(self.restores), self.steps or _title(self.first))
        lines: Lines = [heading(title), *remark(self.reason)]
        if self.roll:
            lines += RollAmended((), self.roll).lines()
        for character, changes in self.changes:
            rulebook = character.sheet.rulebook
            told = [
                change_text(c, rulebook) for c in changes if kind_of(c.field, rulebook).told_on_undo
            ]
            if told and character.kind is CharacterKind.PC:
                lines.append([labelled(character.name, joined(", ", told))])
        return lines + effect_lines(self.effects)

    def figures(self) -> Iterable[object]:
        return self.effects, [change.applied for _, changes in self.changes for change in changes]


COMMANDS = {
    CommandKind.CREATE: phrase("Sheet created"),
    CommandKind.EDIT: phrase("Sheet edited"),
    CommandKind.DECLARE: phrase("NPCs declared"),
    CommandKind.DAMAGE: phrase("Damage"),
    CommandKind.HEAL: phrase("Care"),
    CommandKind.ROLL: phrase("Effect"),
    CommandKind.FIGHT: phrase("Fight"),
    CommandKind.CORRECT: phrase("Correction"),
    CommandKind.VOID: phrase("Voided"),
    CommandKind.XP: phrase("Experience"),
    CommandKind.TRAIN: phrase("Training"),
    CommandKind.CREDITS: phrase("Credits"),
    CommandKind.TRANSFER: phrase("Transfer"),
    CommandKind.ITEM: phrase("Item"),
    CommandKind.BUY: phrase("Purchase"),
    CommandKind.SELL: phrase("Sale"),
    CommandKind.USE: phrase("Item used"),
    CommandKind.REWARD: phrase("Reward"),
    CommandKind.WANTED: phrase("Wanted"),
    CommandKind.CAPTURE: phrase("Capture"),
    CommandKind.SIDE_STORY: phrase("Into a side story"),
    CommandKind.LOAN: phrase("Loan"),
    CommandKind.REPAY: phrase("Repayment"),
    CommandKind.EXTEND: phrase("Loan extended"),
    CommandKind.WRITE_OFF: phrase("Debt written off"),
    CommandKind.RULEBOOK: phrase("Rulebook changed"),
    CommandKind.UNDO: phrase_for("history", "Undo"),
}


@dataclass(frozen=True)
class HistoryLine:
    """For the GM: it may quote the sheet's note."""

    title: Text
    changes: tuple[Text, ...]


def _title(command: Command) -> Text:
    if command.roll_number is None:
        return COMMANDS[command.kind]
    return joined(" · ", [roll_title(command.roll_number), COMMANDS[command.kind]])


def undo_verb(restores: bool) -> Text:
    return phrase("Redo") if restores else COMMANDS[CommandKind.UNDO]


def undo_title(first: Command, restores: bool) -> Text:
    return labelled(undo_verb(restores), _title(first))


def change_text(change: Change, rulebook: Rulebook) -> Text:
    return kind_of(change.field).describe(change, rulebook)


def history_line(item: HistoryItem, rulebook: Rulebook) -> HistoryLine:
    title = _title(item.command)
    if item.command.kind is CommandKind.CREDITS:
        title = label_of(Tally.CREDITS, rulebook)
    if item.chain and (depth := item.chain.depth(item.command.id)):
        title = undo_title(item.chain.first, restores=depth % 2 == 0)
    if item.counterpart and item.changes[0].applied < 0:
        title += phrase("to {name}", name=item.counterpart)
    elif item.counterpart:
        title += phrase("from {name}", name=item.counterpart)
    changes = item.changes
    if item.command.kind in (CommandKind.CREATE, CommandKind.DECLARE):
        changes = tuple(change for change in changes if change.field is not Detail.ARCHIVED)
    return HistoryLine(title, tuple(change_text(change, rulebook) for change in changes))


# Rolls may name a character, so one that was created is archived, not erased.
_CREATIONS = (CommandKind.CREATE, CommandKind.DECLARE)


def chain_of(db: Database, command_id: int) -> UndoChain:
    chain = ledger.undo_chain(db, command_id)
    if chain is None:
        raise refusal("There is no such history line.").about("command_id")
    return chain


def _check_standing(db: Database, chain: UndoChain, command_id: int) -> None:
    if chain.first.kind is CommandKind.RULEBOOK:
        raise refusal(
            "This line follows a change of rulebook: edit the rulebook instead, or the sheet."
        ).about("command_id")
    if chain.first.kind is CommandKind.SIDE_STORY:
        raise refusal(
            "This line opens the gauges of a side story, and changes nothing on the sheet."
        ).about("command_id")
    for step in fight_steps.of_command(db, chain.first.id):
        if step.action in (Action.SIDE_STORY, Action.MAIN_STORY):
            _check_no_gauge_moved_since(db, step)
    entries = ledger.entries_of(db, chain.first.id)
    is_fight = chain.first.kind is CommandKind.FIGHT
    is_spent = not is_fight and len(ledger.overruled(db, entries)) == len(entries)
    if chain.is_undone(command_id) or (is_spent and not chain.is_undone(chain.first.id)):
        raise refusal("This is already undone.").about("command_id")


def _check_no_gauge_moved_since(db: Database, step: FightStep) -> None:
    rulebook, later = rulebooks.current(db), ledger.played_in(db, step.topic_id, step.command_id)
    moved = Counter[tuple[int, Stat]]()
    for kind, entry in later:
        if kind is not CommandKind.SIDE_STORY and is_a_gauge(entry.change.field, rulebook):
            moved[entry.character_id, entry.change.field] += entry.change.applied
    if any(moved.values()):
        raise refusal(
            "Gauges have moved in this topic since. Undo what came after first, or write “side "
            "story” or “main story”."
        ).about("command_id")


def _reach(context: CommandContext, chain: UndoChain) -> dict[int, list[Entry]]:
    """Return everyone concerned, each with the entries to reverse."""
    db = context.db
    by_character: dict[int, list[Entry]] = defaultdict(list)
    entries = ledger.entries_of(db, chain.last.id)
    overruled, is_amendment = ledger.overruled(db, entries), chain.first.kind in AMENDMENTS
    for entry in entries:
        # An item that a roll spends follows the roll's amendments by itself.
        is_settled = ledger.is_spending(entry) and (
            is_amendment
            or entry.id in overruled
            or (entry.change.applied > 0 and not spending.is_still_owed(context, entry))
        )
        if not is_settled:
            by_character[entry.character_id].append(entry)
    for step in gauge_steps.tied_to(db, chain.first.id):
        by_character.setdefault(step.character_id, [])
    return by_character


def _reversals(
    db: Database, character: Character, entries: list[Entry], kind: CommandKind
) -> list[Change]:
    """Return the changes that take these entries back, leaving the gauges to their replay."""
    is_an_award, changes = kind in (CommandKind.XP, CommandKind.REWARD), list[Change]()
    for entry in reversed(entries):
        field, sheet = entry.change.field, with_changes(character, changes).sheet
        if is_a_gauge(field, sheet.rulebook) or (is_an_award and field in POINTS):
            continue
        change = reversal(entry, sheet)
        changes.append(
            replace(change, field=_as_now_held(db, sheet, field)) if is_item(field) else change
        )
        if is_an_award and field == Tally.XP:
            # Later awards may have moved the level: the points follow the level lost now.
            changes += points_from_xp(sheet, change.applied)
    return changes


def _as_now_held(db: Database, sheet: Sheet, stat: Stat) -> Stat:
    """An item that the rulebook has since dropped is held under its name."""
    key = item_of(stat, sheet.rulebook).key
    earlier = () if sheet[stat] or key in sheet.rulebook.items else rulebooks.that_had(db, key)
    item = next((each.items[key] for each in earlier if key in each.items), None)
    return stat_for(sheet, item) if item else stat


def _replays(db: Database, character: Character, entries: list[Entry]) -> list[Change]:
    changes = []
    for gauge in gauges_of(character.sheet):
        shift = replayed_shift(db, character, gauge)
        entry = next((entry for entry in entries if entry.change.field == gauge), None)
        if entry:
            change = replace(reversal(entry, character.sheet), asked=shift, applied=shift)
            changes.append(replace(change, reverses=None) if entry.reversed else change)
        elif shift:
            changes.append(Change(gauge, shift, shift))
    return changes


def _check_not_set_again(db: Database, character: Character, entries: list[Entry]) -> None:
    """After "CA 1" and "CA 3", to take back the first would leave a 2 that nobody gave."""
    rulebook = character.sheet.rulebook
    for entry in entries:
        field = entry.change.field
        later = () if is_a_gauge(field, rulebook) else ledger.settings_since(db, entry)
        if not all(chain_of(db, each).is_undone(each) for each in later):
            raise changed_since(character, field)


def _changes(
    context: CommandContext, character: Character, entries: list[Entry], kind: CommandKind
) -> list[Change]:
    if kind in _CREATIONS:
        entries = [entry for entry in entries if entry.change.field is Detail.ARCHIVED]
    if kind in SETTING_OUTRIGHT:
        _check_not_set_again(context.db, character, entries)
    changes = _reversals(context.db, character, entries, kind)
    for change in changes:
        kind_of(change.field).check_undo(context, character, change)
    return changes + _replays(context.db, with_changes(character, changes), entries)


def _retell(db: Database, command: Command, restores: bool) -> None:
    """Take the command's steps out of the story, or put them back."""
    fight_steps.set_undone(db, command.id, not restores)
    if command.kind not in AMENDMENTS:
        # A blow goes with its later corrections.
        for entry in ledger.entries_of(db, command.id):
            if entry.change.cause and not ledger.is_spending(entry):
                gauge_steps.tie(db, gauge_steps.moment_of(db, entry.change.cause), command.id)
    if command.kind not in _CREATIONS:
        gauge_steps.set_undone(db, command.id, not restores)


def undo_command(context: CommandContext, command_id: int, reason: str = "") -> Undone:
    """Undo a whole command. It may raise after it has written, so it needs a transaction.

    To undo a line again, once its undo was undone, is to undo the last link of that chain.
    """
    db = context.db
    chain = chain_of(db, command_id)
    _check_standing(db, chain, command_id)
    first, restores = chain.first, chain.is_undone(chain.first.id)
    writer = LedgerWriter(
        context, CommandKind.UNDO, reason, undoes=chain.last.id, roll_number=first.roll_number
    )
    writer.open()
    reach = _reach(context, chain)
    armoured = [id_ for id_, own in reach.items() if any(_bears_on_armour(x, context) for x in own)]
    keys = effects.posts_that_hit(db, armoured, first.id)
    blows = _blows(db, keys)
    _retell(db, first, restores)
    roll, moved = None, []
    if first.kind in AMENDMENTS:
        amended = amending.restore(writer, first, restores)
        roll, moved = amended.roll, list(amended.effects)
        reach = _reach(context, chain)
    touched, settled = [], {effect.after.id for effect in moved}
    for character_id, entries in reach.items():
        if character_id not in settled:
            before = context.stored(character_id)
            changes = _changes(context, before, entries, first.kind)
            after = writer.write(before, changes)
            touched.append((after, tuple(changes)))
            moved += _gauges_to_tell(before, after, first.origin.topic_id)
    moved += effects.apply_amendment(writer, None, blows, _blows(db, keys))
    steps = fights.title_of_steps(db, first.id)
    return Undone(
        tuple(moved), chain.command(command_id), tuple(touched), first, restores, roll, steps
    )


def _bears_on_armour(entry: Entry, context: CommandContext) -> bool:
    field = entry.change.field
    return field == Tally.AC or (is_item(field) and item_of(field, context.rulebook).armour > 0)


def _blows(db: Database, keys: Sequence[str]) -> dict[str, gauges.Effect]:
    return {
        cause: effect
        for key in keys
        for cause, effect in effects.effects_due(db, key, with_hindsight=True).items()
    }


def _gauges_to_tell(
    before: Character, after: Character, topic_id: int | None
) -> list[GaugeChanged]:
    """Return the moves of the sheet's own gauges, and of those of that topic if it is apart."""
    own = (x for x in gauges_of(after.sheet) if gauge_and_topic(x)[1] in (0, topic_id))
    return [gauges.replayed(before, after, x) for x in own if before.sheet[x] != after.sheet[x]]


def undo_line(context: CommandContext, command_id: int, reason: str = "") -> Undone:
    """Undo a line of history as the page does, where an import goes as a whole."""
    db, chain = context.db, chain_of(context.db, command_id)
    deed, is_undone = deeds.import_with(db, chain.first.id), chain.is_undone(chain.first.id)
    others = (
        [chain_of(db, each) for each in deed.command_ids if each != chain.first.id] if deed else []
    )
    undone = undo_command(context, command_id, reason)
    for other in others if is_undone else reversed(others):
        if other.is_undone(other.first.id) == is_undone:
            undo_command(context, other.last.id, reason)
    return undone


_TAKEN_BACK_BY_A_RESTORE = set(CommandKind) - {
    CommandKind.ROLL,
    CommandKind.CORRECT,
    CommandKind.VOID,
    CommandKind.FIGHT,
    CommandKind.RULEBOOK,
    CommandKind.SIDE_STORY,
}


def unseen_since(db: Database, last_kept: int) -> list[int]:
    """Return the later changes to sheets that no topic has seen, the latest first."""
    told = outbox.told_commands(db)
    return [
        command.id
        for command in ledger.made_on_the_page_after(db, last_kept)
        if command.id not in told and command.kind in _TAKEN_BACK_BY_A_RESTORE
    ]


def take_back(context: CommandContext, unseen: Sequence[int]) -> list[Command]:
    """Undo these changes, and return those that must stay because play has built on them."""
    db, stay = context.db, []
    for chain in [chain_of(db, command_id) for command_id in unseen]:
        links = list(takewhile(lambda each: each.id in unseen, reversed(chain.commands)))
        # A change and its undo cancel out.
        if len(links) % 2 == 0 or chain_of(db, chain.last.id) != chain:
            continue
        concerned = {entry.character_id for entry in ledger.entries_of(db, chain.first.id)}
        if chain.first.kind in _CREATIONS and any(ledger.has_been_played(db, x) for x in concerned):
            stay.append(chain.last)
            continue
        try:
            with transaction(db):
                undo_command(context, chain.last.id)
        except GameError:
            stay.append(chain.last)
    return list(dict.fromkeys(stay))


@dataclass(frozen=True)
class UndoOffer:
    title: Text  # for the GM: it quotes the line's reason
    played: Origin


def undo_offer(db: Database, command_id: int) -> UndoOffer:
    """Return what undoing this line means, and where the thing undone was played."""
    chain = chain_of(db, command_id)
    first = chain.first
    title = undo_title(first, restores=chain.depth(command_id) % 2 == 1)
    roll = rolls.get(db, first.roll_number) if first.roll_number else None
    played = roll.origin if roll and not first.origin.topic_id else first.origin
    return UndoOffer(title + quoted(first.reason) if first.reason else title, played)


def fight_undo_title(line: FightLine) -> Text:
    return labelled(undo_verb(restores=line.undone), line.title)


@dataclass(frozen=True)
class FightStepUndone(Result):
    line: FightLine
    reason: str

    def lines(self) -> Lines:
        return [[strong(fight_undo_title(self.line))], *remark(self.reason)]


def undo_fight_step(
    context: CommandContext, topic_id: int, line: FightLine, reason: str
) -> list[Result]:
    """Undo a line of a fight's history, or put it back if it is undone."""
    chain = chain_of(context.db, line.command.id)
    undo_command(context, chain.last.id if line.undone else line.command.id, reason)
    fight = fight_in(context.db, topic_id)
    return [FightStepUndone(line, reason), *([FightShown(fight)] if fight.is_on else [])]
