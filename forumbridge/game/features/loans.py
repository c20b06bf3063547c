"""Loans, from the day they are paid out to the day they are settled."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta

from forumbridge.game.context import CommandContext
from forumbridge.game.errors import refusal
from forumbridge.game.features.money import (
    AMOUNT,
    amount_of_money,
    balance_lines,
    check_funds,
    in_their_money,
)
from forumbridge.game.limits import MAX_DAYS, MAX_RATE_PERCENT, check_amount, check_range
from forumbridge.game.results import Lines, Part, Result, remark, verdict
from forumbridge.game.tags import who
from forumbridge.game.tags.definition import RunningPost, TagDefinition, example
from forumbridge.game.tags.fields import NOTE, THE_AMOUNT, WHO, Field, number_field
from forumbridge.game.tags.reading import Reading
from forumbridge.game.writer import LedgerWriter, change_by
from forumbridge.language import Text
from forumbridge.phrases import day, labelled, phrase
from rules.money import owed_for, repayments
from rules.rulebook import Rulebook
from rules.sheet import Tally
from storage import loans
from storage.characters import Character, CharacterKind
from storage.ledger import CommandKind, LoanField
from storage.loans import Loan


@dataclass(frozen=True)
class Lent(Result):
    character: Character
    loan: Loan
    reason: str
    overdue: tuple[Loan, ...] = ()  # their earlier ones

    def lines(self) -> Lines:
        text = phrase(
            "{name} borrows {amount} at {rate}%",
            name=self.character.name,
            amount=in_their_money(self.character, self.loan.principal),
            rate=self.loan.rate_percent,
        )
        return [
            [text],
            *remark(self.reason),
            [debt(self.loan, self.character.sheet.rulebook)],
            *balance_lines(self.character),
            *([overdue_debt(each, self.character.sheet.rulebook)] for each in self.overdue),
        ]

    def figures(self) -> Iterable[object]:
        return loan_figures(self.loan)


@dataclass(frozen=True)
class Repaid(Result):
    character: Character
    amount: int
    still_owed: int
    reason: str

    def lines(self) -> Lines:
        text = phrase(
            "{name} repays {amount}",
            name=self.character.name,
            amount=in_their_money(self.character, self.amount),
        )
        left = phrase("No debt left")
        if self.still_owed:
            left = labelled(phrase("Still owed"), in_their_money(self.character, self.still_owed))
        return [[text], *remark(self.reason), [left], *balance_lines(self.character)]

    def figures(self) -> Iterable[object]:
        return self.amount, self.still_owed


@dataclass(frozen=True)
class LoanExtended(Result):
    loan: Loan
    reason: str
    rulebook: Rulebook

    def lines(self) -> Lines:
        name = self.loan.character
        text = phrase("{name}'s loan is extended", name=name)
        return [[text], *remark(self.reason), [debt(self.loan, self.rulebook)]]


@dataclass(frozen=True)
class LoanWrittenOff(Result):
    loan: Loan
    reason: str
    rulebook: Rulebook

    def lines(self) -> Lines:
        text = phrase(
            "{name}'s debt is written off: {amount}",
            name=self.loan.character,
            amount=amount_of_money(self.loan.owed, self.rulebook),
        )
        return [[text], *remark(self.reason)]


def debt(loan: Loan, rulebook: Rulebook) -> Text:
    return phrase(
        "To repay: {owed}, due on {day}",
        owed=amount_of_money(loan.owed, rulebook),
        day=day(loan.due_at),
    )


def overdue_debt(loan: Loan, rulebook: Rulebook) -> Part:
    text = phrase(
        "Overdue debt: {owed}, since {day}",
        owed=amount_of_money(loan.owed, rulebook),
        day=day(loan.due_at),
    )
    return verdict(text, good=False)


def loan_figures(loan: Loan) -> Iterable[object]:
    return loan.principal, loan.rate_percent, loan.owed


def _term(days: int) -> timedelta:
    check_range(days, 1, MAX_DAYS, phrase("Term in days"), "days")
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
    check_range(rate_percent, 0, MAX_RATE_PERCENT, phrase("Rate"), "rate_percent")
    due_at = context.game.now + _term(days)
    character = context.with_sheet(character_id)
    writer = LedgerWriter(context, CommandKind.LOAN, reason)
    loan_id = loans.add(context.db, character.id, writer.id, amount, rate_percent, due_at)
    debt = change_by(LoanField.DEBT, owed_for(amount, rate_percent), loan_id)
    character = writer.write(character, [change_by(Tally.CREDITS, amount), debt])
    overdue = (x for x in loans.open_loans(context.db, character.id) if x.due_at < context.game.now)
    is_public = character.kind is CharacterKind.PC
    return Lent(character, context.loan(loan_id), writer.reason, tuple(overdue) * is_public)


def repay(context: CommandContext, character_id: int, amount: int, reason: str) -> Repaid:
    context.require(Tally.CREDITS)
    check_amount(amount)
    character = context.with_sheet(character_id)
    debts = {loan.id: loan.owed for loan in loans.open_loans(context.db, character_id)}
    owed = sum(debts.values())
    if amount > owed:
        raise refusal(
            "That is more than {name}'s debt, which is {owed}.", name=character.name, owed=owed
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
        raise refusal("This loan is already settled.").about("loan_id")
    return loan


def extend(context: CommandContext, loan_id: int, days: int, reason: str) -> LoanExtended:
    """Add days to the deadline, or to today if the deadline has passed."""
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


RATE = number_field("rate_percent", phrase("the rate, such as 10%"), "at? number percent")
TERM = Field(
    "days",
    phrase("the term, such as 30 days"),
    ("during? number|article|at days",),
    lambda piece: (
        int(piece.words[-1].senses["days"]) * (piece.number if piece.get("number") else 1)
    ),
)
REPAID = Field(
    "amount",
    THE_AMOUNT,
    (*AMOUNT.forms, "all"),
    lambda piece: None if piece.get("all") else piece.number,
)


def _lend(post: RunningPost, reading: Reading) -> list[Result]:
    borrower = who.only_one(post, reading.names())
    amount, rate, days = reading.given["amount"], reading.one(RATE), reading.one(TERM)
    return [lend(post.context, borrower, amount, rate, days, reading.note)]


def _repay(post: RunningPost, reading: Reading) -> list[Result]:
    borrower = who.only_one(post, reading.names())
    amount = reading.given["amount"]
    if amount is None:
        amount = sum(loan.owed for loan in loans.open_loans(post.context.db, borrower))
        if not amount:
            name = post.context.character(borrower).name
            raise refusal("{name} has no debt.", name=name)
    return [repay(post.context, borrower, amount, reading.note)]


LOAN = TagDefinition(
    keyword=phrase("loan"),
    other_keywords=("prêter", "lend", "emprunt", "emprunter", "emprunte", "borrows"),
    title=phrase("Loan"),
    examples=(
        example(
            "Paid out at once, to be repaid with interest", "[loan Kaël | 5000 | 10% | 30 days]"
        ),
    ),
    required=(WHO, AMOUNT, RATE, TERM),
    optional=(NOTE,),
    effect=_lend,
)

REPAY = TagDefinition(
    keyword=phrase("repay"),
    other_keywords=("rembourser", "rembourse", "repayment"),
    title=phrase("Repayment"),
    examples=(example("The oldest loan first", "[repay Kaël | 2000]"),),
    required=(WHO, REPAID),
    optional=(NOTE,),
    effect=_repay,
)


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    if rulebook.money:
        yield from (LOAN, REPAY)
