"""Every sample post, from the board's page to the bot's reply."""

import json
from pathlib import Path

import pytest

CASES = json.loads((Path(__file__).parents[1] / "cases" / "posts.json").read_text("utf-8"))


def holds(sheet, expected):
    return all(
        holds(sheet[key], value) if isinstance(value, dict) else sheet[key] == value
        for key, value in expected.items()
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
def test_a_sample_post_gets_its_right_result(table, case):
    before = table.export()
    table.forum.post_html(case["html"])
    assert table.poll() == []
    assert table.poll() == []

    replies = table.bot_replies()
    rolls = [[roll["character"], roll["skill"], roll["threshold"]] for roll in table.rolls()]
    assert len(replies) == (0 if case.get("ignored") else 1)
    assert rolls == case.get("rolls", [])
    for name, expected in case.get("sheets", {}).items():
        assert holds(table.sheet(name), expected), table.sheet(name)
    if shown := case.get("refused") or case.get("skipped"):
        assert shown in replies[0]
    if case.get("refused") or case.get("ignored"):
        assert table.export() == before
