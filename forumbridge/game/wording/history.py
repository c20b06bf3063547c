"""The ledger in words."""

from dataclasses import dataclass

from forumbridge.game.commands.field_kinds import kind_of
from forumbridge.game.commands.results import RollAmended, Undone
from forumbridge.game.text.phrases import joined, labelled, phrase
from forumbridge.game.text.vocabulary import label_of
from forumbridge.game.wording.health import effect_lines
from forumbridge.game.wording.lines import Lines, lines_of, strong
from forumbridge.game.wording.rolls import roll_title
from forumbridge.language import Text
from forumbridge.rulebook.reading import DEFAULT_RULEBOOK
from rules.rulebook import Rulebook
from rules.sheet import Tally
from storage.sheets.characters import Detail, Kind
from storage.sheets.ledger import Change, Command, CommandKind, HistoryItem

COMMANDS = {
    CommandKind.CREATE: Text("Création de la fiche", "Sheet created"),
    CommandKind.EDIT: Text("Modification de la fiche", "Sheet edited"),
    CommandKind.DECLARE: Text("Déclaration de PNJ", "NPCs declared"),
    CommandKind.DAMAGE: Text("Dégâts", "Damage"),
    CommandKind.HEAL: Text("Soins", "Care"),
    CommandKind.ROLL: Text("Effet", "Effect"),
    CommandKind.FIGHT: Text("Combat", "Fight"),
    CommandKind.CORRECT: Text("Correction", "Correction"),
    CommandKind.VOID: Text("Annulation", "Voided"),
    CommandKind.XP: Text("Expérience", "Experience"),
    CommandKind.TRAIN: Text("Progression", "Training"),
    CommandKind.CREDITS: Text("Crédits", "Credits"),
    CommandKind.TRANSFER: Text("Transfert", "Transfer"),
    CommandKind.ITEM: Text("Objet", "Item"),
    CommandKind.BUY: Text("Achat", "Purchase"),
    CommandKind.SELL: Text("Vente", "Sale"),
    CommandKind.USE: Text("Objet utilisé", "Item used"),
    CommandKind.LOAN: Text("Prêt", "Loan"),
    CommandKind.REPAY: Text("Remboursement", "Repayment"),
    CommandKind.EXTEND: Text("Prêt prolongé", "Loan extended"),
    CommandKind.WRITE_OFF: Text("Dette effacée", "Debt written off"),
    CommandKind.RULEBOOK: Text("Changement de règles", "Rulebook changed"),
    CommandKind.UNDO: Text("Retour en arrière", "Undo"),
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
    return Text("Rétablissement", "Redo") if restores else COMMANDS[CommandKind.UNDO]


def undo_title(first: Command, restores: bool) -> Text:
    return labelled(undo_verb(restores), _title(first))


def change_text(change: Change, rulebook: Rulebook = DEFAULT_RULEBOOK) -> Text:
    return kind_of(change.field).describe(change, rulebook)


def history_line(item: HistoryItem, rulebook: Rulebook = DEFAULT_RULEBOOK) -> HistoryLine:
    title = _title(item.command)
    if item.command.kind is CommandKind.CREDITS:
        title = label_of(Tally.CREDITS, rulebook)
    if item.chain and (depth := item.chain.depth(item.command.id)):
        title = undo_title(item.chain.first, restores=depth % 2 == 0)
    if item.counterpart and item.changes[0].applied < 0:
        title += phrase("vers {name}", "to {name}", name=item.counterpart)
    elif item.counterpart:
        title += phrase("de {name}", "from {name}", name=item.counterpart)
    changes = item.changes
    if item.command.kind in (CommandKind.CREATE, CommandKind.DECLARE):
        changes = tuple(change for change in changes if change.field is not Detail.ARCHIVED)
    return HistoryLine(title, tuple(change_text(change, rulebook) for change in changes))


@lines_of.register
def _undone(result: Undone) -> Lines:
    """May be posted in a topic, so it leaves out details and the numbers of NPCs."""
    lines: Lines = [[strong(undo_title(result.first or result.command, result.restores))]]
    if result.roll:
        lines += lines_of(RollAmended((), result.roll))
    for character, changes in result.changes:
        rulebook = character.sheet.rulebook
        told = [
            change_text(c, rulebook) for c in changes if kind_of(c.field, rulebook).told_on_undo
        ]
        if told and character.kind is Kind.PC:
            lines.append([labelled(character.name, joined(", ", told))])
    return lines + effect_lines(result.effects)
