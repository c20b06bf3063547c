"""Credits and loans."""

import re

from forumbridge.game.commands import results
from forumbridge.game.text.phrases import counted, day, joined, labelled, phrase
from forumbridge.game.text.vocabulary import name_of
from forumbridge.game.wording.lines import Lines, lines_of, remark
from forumbridge.language import Text
from forumbridge.rulebook.reading import DEFAULT_RULEBOOK
from rules.rulebook import Rulebook
from rules.sheet import Tally
from storage.sheets.characters import Character
from storage.sheets.loans import Loan


def money(amount: int, rulebook: Rulebook) -> Text:
    """A rulebook gives the plural. One of them drops the "s" of the word that names it."""
    name = name_of(Tally.CREDITS, rulebook)
    one = Text(re.sub(r"^(\S{2,})s\b", r"\1", name.fr), re.sub(r"(?<=\w\w)s$", "", name.en))
    return counted(amount, one, name)


def _of(character: Character, amount: int) -> Text:
    return money(amount, character.sheet.rulebook)


def balance(character: Character) -> Text:
    return labelled(Text("Solde", "Balance"), _of(character, character.sheet[Tally.CREDITS]))


def debt(loan: Loan, rulebook: Rulebook = DEFAULT_RULEBOOK) -> Text:
    return phrase(
        "À rembourser : {owed}, échéance le {day}",
        "To repay: {owed}, due on {day}",
        owed=money(loan.owed, rulebook),
        day=day(loan.due_at),
    )


@lines_of.register
def _credits_changed(result: results.CreditsChanged) -> Lines:
    name, amount = result.character.name, _of(result.character, abs(result.amount))
    if result.amount < 0:
        text = phrase("{name} paie {amount}", "{name} pays {amount}", name=name, amount=amount)
    else:
        text = phrase("{name} reçoit {amount}", "{name} gets {amount}", name=name, amount=amount)
    return [[text], *remark(result.reason), [balance(result.character)]]


@lines_of.register
def _transferred(result: results.Transferred) -> Lines:
    text = phrase(
        "{payer} verse {amount} à {payee}",
        "{payer} pays {amount} to {payee}",
        payer=result.payer.name,
        payee=result.payee.name,
        amount=_of(result.payer, result.amount),
    )
    sides = [joined(" ", [c.name, c.sheet[Tally.CREDITS]]) for c in (result.payer, result.payee)]
    balances = labelled(Text("Soldes", "Balances"), joined(" · ", sides))
    return [[text], *remark(result.reason), [balances]]


@lines_of.register
def _lent(result: results.Lent) -> Lines:
    text = phrase(
        "{name} emprunte {amount} à {rate} %",
        "{name} borrows {amount} at {rate}%",
        name=result.character.name,
        amount=_of(result.character, result.loan.principal),
        rate=result.loan.rate_percent,
    )
    return [
        [text],
        *remark(result.reason),
        [debt(result.loan, result.character.sheet.rulebook)],
        [balance(result.character)],
    ]


@lines_of.register
def _repaid(result: results.Repaid) -> Lines:
    text = phrase(
        "{name} rembourse {amount}",
        "{name} repays {amount}",
        name=result.character.name,
        amount=_of(result.character, result.amount),
    )
    left = Text("Plus aucune dette", "No debt left")
    if result.still_owed:
        left = labelled(Text("Reste dû", "Still owed"), _of(result.character, result.still_owed))
    return [[text], *remark(result.reason), [left], [balance(result.character)]]


@lines_of.register
def _extended(result: results.LoanExtended) -> Lines:
    name = result.loan.character
    text = phrase("Le prêt de {name} est prolongé", "{name}'s loan is extended", name=name)
    return [[text], *remark(result.reason), [debt(result.loan, result.rulebook)]]


@lines_of.register
def _written_off(result: results.LoanWrittenOff) -> Lines:
    text = phrase(
        "La dette de {name} est effacée : {amount}",
        "{name}'s debt is written off: {amount}",
        name=result.loan.character,
        amount=money(result.loan.owed, result.rulebook),
    )
    return [[text], *remark(result.reason)]
