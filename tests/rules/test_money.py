from hypothesis import given
from hypothesis import strategies as st

from rules import money


@given(st.integers(-(10**9), 10**9), st.integers(1, 50))
def test_shares_keep_the_total_and_favour_the_first(total, count):
    shares = money.shares(total, count)
    sizes = [abs(share) for share in shares]
    assert sum(shares) == total
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[0] - sizes[-1] <= 1


def test_interest_is_simple_and_rounded_up():
    assert [money.owed_for(*loan) for loan in ((5000, 10), (101, 1), (7, 0))] == [5500, 103, 7]


def test_a_repayment_goes_to_the_oldest_debt_first():
    assert money.repayments(150, [100, 100, 100]) == [100, 50, 0]
