import pytest

from tests.storage.exports import losses

OLD = {"rolls": [{"die": 7, "void": False}]}


def test_a_new_field_is_no_loss():
    assert losses(OLD, {"rolls": [{"die": 7, "void": False, "faces": [7]}], "items": []}) == []


@pytest.mark.parametrize(
    ("rolls", "loss"),
    [
        ([{"die": 7}], "export.rolls[0].void is gone"),
        ([{"die": 8, "void": False}], "export.rolls[0].die was 7 and is 8"),
        ([{"die": [7], "void": False}], "export.rolls[0].die was 7 and is [7]"),
        ([{"die": 7, "void": 0}], "export.rolls[0].void was False and is 0"),
        ([], "export.rolls had 1 items and has 0"),
        (OLD["rolls"] * 2, "export.rolls had 1 items and has 2"),
    ],
)
def test_anything_missing_changed_or_doubled_is_named(rolls, loss):
    assert losses(OLD, {"rolls": rolls}) == [loss]
