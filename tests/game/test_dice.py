import hmac
from collections import Counter

from forumbridge.game.dice import keyed_dice


def test_a_die_is_the_first_fair_byte_of_the_keyed_digest():
    dice = keyed_dice(b"secret")
    for place in range(100):
        digest = hmac.digest(b"secret", f"1287:{place}".encode(), "sha256")
        assert dice("1287", place) == next(byte for byte in digest if byte < 240) % 20 + 1


def test_another_secret_gives_other_dice():
    one, other = ([keyed_dice(s)("1", n) for n in range(20)] for s in (b"one", b"other"))
    assert one != other


def test_the_faces_come_up_evenly():
    dice = keyed_dice(b"secret")
    counts = Counter(dice(str(post), place) for post in range(2000) for place in range(10))
    assert sorted(counts) == list(range(1, 21))
    # The 99.9th percentile of chi-squared with 19 degrees of freedom.
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 43.8
