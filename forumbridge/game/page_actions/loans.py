"""Lending, and what the GM decides about a loan."""

from dataclasses import replace

from forumbridge.game.commands.money import lending
from forumbridge.game.commands.results import LoanExtended, LoanWrittenOff
from forumbridge.game.game import Game
from forumbridge.game.page_actions.notices import Notice, acting_as, notice


def lend(
    game: Game,
    by: str,
    character_id: int,
    amount: int,
    rate_percent: int,
    days: int,
    reason: str = "",
) -> Notice:
    with acting_as(game, by) as context:
        lent = lending.lend(context, character_id, amount, rate_percent, days, reason)
    return notice(game, [lent])


def repay(game: Game, by: str, character_id: int, amount: int, reason: str = "") -> Notice:
    """The oldest loan first."""
    with acting_as(game, by) as context:
        return notice(game, [lending.repay(context, character_id, amount, reason)])


def _where_it_was_made(game: Game, result: LoanExtended | LoanWrittenOff) -> Notice:
    loan = result.loan
    return replace(notice(game, [result]), topic_id=loan.topic_id, post_id=loan.post_id)


def extend_loan(game: Game, by: str, loan_id: int, days: int, reason: str = "") -> Notice:
    """From the deadline, or from today if that has passed."""
    with acting_as(game, by) as context:
        return _where_it_was_made(game, lending.extend(context, loan_id, days, reason))


def write_off_loan(game: Game, by: str, loan_id: int, reason: str = "") -> Notice:
    with acting_as(game, by) as context:
        return _where_it_was_made(game, lending.write_off(context, loan_id, reason))
