"""Shares, interest and repayments."""

from collections.abc import Sequence


def shares(total: int, count: int) -> list[int]:
    """The first shares take the remainder, so that nothing is lost."""
    each, remainder = divmod(abs(total), count)
    sign = -1 if total < 0 else 1
    return [sign * (each + (place < remainder)) for place in range(count)]


def owed_for(principal: int, rate_percent: int) -> int:
    """Add simple interest, rounded up."""
    return principal + (principal * rate_percent + 99) // 100


def repayments(amount: int, debts_oldest_first: Sequence[int]) -> list[int]:
    parts = []
    for debt in debts_oldest_first:
        parts.append(min(amount, debt))
        amount -= parts[-1]
    return parts
