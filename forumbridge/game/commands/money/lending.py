"""Loans, from the day they are paid out to the day they are settled."""

from datetime import timedelta

from forumbridge.game.commands.money.payments import check_funds
from forumbridge.game.commands.results import Lent, LoanExtended, LoanWrittenOff, Repaid
from forumbridge.game.commands.writer import Books, Writing, by
from forumbridge.game.errors import GameError
from forumbridge.game.limits import MAX_DAYS, MAX_RATE_PERCENT, check_amount, check_range
from forumbridge.game.text.phrases import phrase
from forumbridge.language import Text
from rules.money import owed_for, repayments
from rules.sheet import Tally
from storage import loans
from storage.ledger import CommandKind, LoanField
from storage.loans import Loan


def _term(days: int) -> timedelta:
    check_range(days, 1, MAX_DAYS, Text("Durée en jours", "Term in days"), "days")
    return timedelta(days=days)


def lend(
    books: Books, character_id: int, amount: int, rate_percent: int, days: int, reason: str
) -> Lent:
    check_amount(amount)
    check_range(rate_percent, 0, MAX_RATE_PERCENT, Text("Taux", "Rate"), "rate_percent")
    due_at = books.table.now + _term(days)
    character = books.with_sheet(character_id)
    writing = Writing(books, CommandKind.LOAN, reason)
    loan_id = loans.add(books.db, character.id, writing.id, amount, rate_percent, due_at)
    debt = by(LoanField.DEBT, owed_for(amount, rate_percent), loan_id)
    character = writing.write(character, [by(Tally.CREDITS, amount), debt])
    return Lent(character, books.loan(loan_id), writing.reason)


def repay(books: Books, character_id: int, amount: int, reason: str) -> Repaid:
    check_amount(amount)
    character = books.with_sheet(character_id)
    debts = {loan.id: loan.owed for loan in loans.open_loans(books.db, character_id)}
    owed = sum(debts.values())
    if amount > owed:
        raise GameError(
            phrase(
                "C'est plus que la dette de {name}, qui est de {owed}.",
                "That is more than {name}'s debt, which is {owed}.",
                name=character.name,
                owed=owed,
            ),
            "amount",
            str(owed),
        )
    check_funds(character, amount)
    parts = zip(debts, repayments(amount, list(debts.values())), strict=True)
    changes = [by(LoanField.DEBT, -part, loan_id) for loan_id, part in parts if part]
    writing = Writing(books, CommandKind.REPAY, reason)
    character = writing.write(character, [by(Tally.CREDITS, -amount), *changes])
    return Repaid(character, amount, owed - amount, writing.reason)


def _unsettled(books: Books, loan_id: int) -> Loan:
    loan = books.loan(loan_id)
    if not loan.owed:
        raise GameError(Text("Ce prêt est déjà soldé.", "This loan is already settled."), "loan_id")
    return loan


def extend(books: Books, loan_id: int, days: int, reason: str) -> LoanExtended:
    """From the deadline, or from today if that has passed."""
    loan = _unsettled(books, loan_id)
    delay = max(loan.due_at, books.table.now) + _term(days) - loan.due_at
    writing = Writing(books, CommandKind.EXTEND, reason)
    change = by(LoanField.DELAY, int(delay.total_seconds()), loan.id)
    writing.write(books.character(loan.character_id), [change])
    return LoanExtended(books.loan(loan_id), writing.reason)


def write_off(books: Books, loan_id: int, reason: str) -> LoanWrittenOff:
    loan = _unsettled(books, loan_id)
    writing = Writing(books, CommandKind.WRITE_OFF, reason)
    writing.write(books.character(loan.character_id), [by(LoanField.DEBT, -loan.owed, loan.id)])
    return LoanWrittenOff(loan, writing.reason)
