import os

import pytest

from tests.soak.run import soak


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_a_short_soak_loses_doubles_and_changes_nothing(tmp_path):
    outcome = soak(tmp_path, seed=1, post_count=30, kill_count=7)
    assert outcome.audit.passed, f"{outcome}\nAgain: python -m tests.soak --posts 30 --kills 7"
    # However the kills fell, the seed gives these dice.
    assert (outcome.audit.dice, outcome.audit.dice_checksum) == (63, "9a01d179")
    # One more post gets its tags days later.
    assert (outcome.posts, outcome.tracebacks) == (31, 0)
    assert outcome.kills >= 7
    assert outcome.differences == []
