"""Loans, from the day they are paid out to the day they are settled."""

from datetime import timedelta

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.money.payments import check_funds
from forumbridge.game.commands.results import Lent, LoanExtended, LoanWrittenOff, Repaid
from forumbridge.game.commands.writer import LedgerWriter, change_by
from forumbridge.game.errors import refusal
from forumbridge.game.limits import MAX_DAYS, MAX_RATE_PERCENT, check_amount, check_range
from forumbridge.language import Text
from rules.money import owed_for, repayments
from rules.sheet import Tally
from storage.sheets import loans
from storage.sheets.ledger import CommandKind, LoanField
from storage.sheets.loans import Loan


def _term(days: int) -> timedelta:
    check_range(days, 1, MAX_DAYS, Text("Durée en jours", "Term in days"), "days")
    return timedelta(days=days)


def lend(
    context: CommandContext,
    character_id: int,
    amount: int,
    rate_percent: int,
    days: int,
    reason: str,
) -> Lent:
    context.require(Tally.CREDITS)
    check_amount(amount)
    check_range(rate_percent, 0, MAX_RATE_PERCENT, Text("Taux", "Rate"), "rate_percent")
    due_at = context.game.now + _term(days)
    character = context.with_sheet(character_id)
    writer = LedgerWriter(context, CommandKind.LOAN, reason)
    loan_id = loans.add(context.db, character.id, writer.id, amount, rate_percent, due_at)
    debt = change_by(LoanField.DEBT, owed_for(amount, rate_percent), loan_id)
    character = writer.write(character, [change_by(Tally.CREDITS, amount), debt])
    return Lent(character, context.loan(loan_id), writer.reason)


def repay(context: CommandContext, character_id: int, amount: int, reason: str) -> Repaid:
    context.require(Tally.CREDITS)
    check_amount(amount)
    character = context.with_sheet(character_id)
    debts = {loan.id: loan.owed for loan in loans.open_loans(context.db, character_id)}
    owed = sum(debts.values())
    if amount > owed:
        raise refusal(
            "C'est plus que la dette de {name}, qui est de {owed}.",
            "That is more than {name}'s debt, which is {owed}.",
            name=character.name,
            owed=owed,
        ).about("amount", fix=str(owed))
    check_funds(character, amount)
    parts = zip(debts, repayments(amount, list(debts.values())), strict=True)
    changes = [change_by(LoanField.DEBT, -part, loan_id) for loan_id, part in parts if part]
    writer = LedgerWriter(context, CommandKind.REPAY, reason)
    character = writer.write(character, [change_by(Tally.CREDITS, -amount), *changes])
    return Repaid(character, amount, owed - amount, writer.reason)


def _unsettled(context: CommandContext, loan_id: int) -> Loan:
    loan = context.loan(loan_id)
    if not loan.owed:
        raise refusal("Ce prêt est déjà soldé.", "This loan is already settled.").about("loan_id")
    return loan


def extend(context: CommandContext, loan_id: int, days: int, reason: str) -> LoanExtended:
    """From the deadline, or from today if that has passed."""
    loan = _unsettled(context, loan_id)
    delay = max(loan.due_at, context.game.now) + _term(days) - loan.due_at
    writer = LedgerWriter(context, CommandKind.EXTEND, reason)
    change = change_by(LoanField.DELAY, int(delay.total_seconds()), loan.id)
    writer.write(context.character(loan.character_id), [change])
    return LoanExtended(context.loan(loan_id), writer.reason, context.rulebook)


def write_off(context: CommandContext, loan_id: int, reason: str) -> LoanWrittenOff:
    loan = _unsettled(context, loan_id)
    writer = LedgerWriter(context, CommandKind.WRITE_OFF, reason)
    change = change_by(LoanField.DEBT, -loan.owed, loan.id)
    writer.write(context.character(loan.character_id), [change])
    return LoanWrittenOff(loan, writer.reason, context.rulebook)
