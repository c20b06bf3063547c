"""XP, credits, wounds and care, for one character or several."""

from collections.abc import Sequence

from forumbridge.game.commands.money import payments
from forumbridge.game.commands.sheets import growth, health
from forumbridge.game.commands.writer import distinct
from forumbridge.game.game import Table
from forumbridge.game.page_actions.notices import Notice, notice, opened


def award_xp(
    table: Table, by: str, ids: Sequence[int], amount: int, reason: str = "", *, split: bool = False
) -> Notice:
    """A negative amount takes XP back."""
    with opened(table, by) as books:
        return notice(table, growth.award_xp(books, distinct(ids), amount, split, reason))


def award_credits(
    table: Table, by: str, ids: Sequence[int], amount: int, reason: str = "", *, split: bool = False
) -> Notice:
    """A negative amount is a payment."""
    with opened(table, by) as books:
        return notice(table, payments.change_credits(books, distinct(ids), amount, split, reason))


def transfer(
    table: Table, by: str, payer_id: int, payee_id: int, amount: int, reason: str = ""
) -> Notice:
    with opened(table, by) as books:
        return notice(table, [payments.transfer(books, payer_id, payee_id, amount, reason)])


def heal(table: Table, by: str, ids: Sequence[int], amount: int | None, reason: str = "") -> Notice:
    """With no amount, in full."""
    with opened(table, by) as books:
        return notice(table, health.heal(books, distinct(ids), amount, reason))


def wound(table: Table, by: str, ids: Sequence[int], amount: int, reason: str = "") -> Notice:
    with opened(table, by) as books:
        return notice(table, health.wound(books, distinct(ids), amount, reason))
