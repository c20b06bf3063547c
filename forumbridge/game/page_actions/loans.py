"""Lending, and what the GM decides about a loan."""

from dataclasses import replace

from forumbridge.game.commands.money import lending
from forumbridge.game.commands.results import LoanExtended, LoanWrittenOff
from forumbridge.game.game import Table
from forumbridge.game.page_actions.notices import Notice, notice, opened


def lend(
    table: Table,
    by: str,
    character_id: int,
    amount: int,
    rate_percent: int,
    days: int,
    reason: str = "",
) -> Notice:
    with opened(table, by) as books:
        return notice(
            table, [lending.lend(books, character_id, amount, rate_percent, days, reason)]
        )


def repay(table: Table, by: str, character_id: int, amount: int, reason: str = "") -> Notice:
    """The oldest loan first."""
    with opened(table, by) as books:
        return notice(table, [lending.repay(books, character_id, amount, reason)])


def _where_it_was_made(table: Table, result: LoanExtended | LoanWrittenOff) -> Notice:
    loan = result.loan
    return replace(notice(table, [result]), topic_id=loan.topic_id, post_id=loan.post_id)


def extend_loan(table: Table, by: str, loan_id: int, days: int, reason: str = "") -> Notice:
    """From the deadline, or from today if that has passed."""
    with opened(table, by) as books:
        return _where_it_was_made(table, lending.extend(books, loan_id, days, reason))


def write_off_loan(table: Table, by: str, loan_id: int, reason: str = "") -> Notice:
    with opened(table, by) as books:
        return _where_it_was_made(table, lending.write_off(books, loan_id, reason))
