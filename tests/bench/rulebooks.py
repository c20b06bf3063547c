"""What a rulebook costs: answering under the largest one, and working out odds."""

from functools import partial

from forumbridge.game.rulebook_changes import adopt_rulebook, check_rulebook
from forumbridge.rulebook import presets
from forumbridge.rulebook.loading import MAX_BYTES, preset
from rules.checks import odds
from tests.bench.setting import Figure, fresh_table, ratio, seconds
from tests.bench.speed import TURNS, _next_turn, _timed_round

_CHECK = """
[checks.c{n}]
name = "Épreuve {word}"
dice = "{dice}"
outcomes = [{rows}{{ result = "failure", text = "{text}" }}]
"""
_SLOW_DICE = ("100d1000", "100d1000!kh50", "100d1!", "40d10!kh20", "+".join(["2d99"] * 40))


def _word(number):
    return "".join("bcdfghjklm"[int(digit)] + "a" for digit in f"{number:03}")


def largest_rulebook():
    """The default game, filled to 200 skills, 500 items, 100 checks and nearly 256 KB."""
    text = presets.preset_text(presets.DEFAULT)
    for n in range(180):
        words = ", ".join(f'"{verb} {_word(n)}"' for verb in ("manier", "tenter", "user", "try"))
        name = f'{{ fr = "Art {_word(n)}", en = "Craft {_word(n)}" }}'
        text += f"[skills.s{n}]\nname = {name}\nwords = [{words}]\n"
    for n in range(500):
        text += f'[items.i{n}]\nname = "objet {_word(n)}"\nprice = {n}\ndamage = "1d8 + for"\n'
    rows = "".join(f'{{ when = "total >= {n}", name = "Face {n}" }}, ' for n in range(37, 1, -1))
    for n in range(99):
        text += _CHECK.format(
            n=n, word=_word(n), dice="3d12 + rank", rows=rows, text="la suite " * 20
        )
    assert 0.9 * MAX_BYTES < len(text.encode()) <= MAX_BYTES
    return text


def under_the_largest_rulebook():
    with fresh_table() as default, fresh_table() as largest:
        adopt_rulebook(largest.campaign.game(), "MJ", largest_rulebook())
        times = {largest: [], default: []}
        for turn in range(TURNS):
            for table, taken in times.items():
                table.poll()
                _next_turn(table, 16, turn)
                taken.append(_timed_round(table)[0])
        yield ratio("16 rolls under the largest rulebook: time / default", *times.values(), 1.25)


def _odds_time(check, names):
    return min(seconds(partial(odds, check, names, 10)) for _ in range(3))


def odds_of_a_check():
    times = []
    for rulebook in map(preset, presets.NAMES):
        rank = max((ability.max for ability in rulebook.abilities.values()), default=0)
        names = {"rank": rank, "attribute": rank, "mod": 100}
        times += [_odds_time(check, names) for check in rulebook.checks.values()]
    yield Figure(
        "Odds of the slowest preset's check, in seconds",
        max(times),
        0.1,
        f"{max(times) * 1000:.1f} ms",
    )
    rows = f'{{ when = "{" or ".join(["total = 0 - die"] * 10)}", name = "x" }}, ' * 99
    slow = (
        _CHECK.format(
            n=f"{n}_{len(each)}", word=_word(n * 10 + bool(each)), dice=dice, rows=each, text="x"
        )
        for n, dice in enumerate(_SLOW_DICE)
        for each in ("", rows)
    )
    checks = check_rulebook('format = 1\nname = "x"\n' + "".join(slow)).checks.values()
    yield Figure(
        "Odds of a check made to be slow, in seconds", max(_odds_time(c, {}) for c in checks), 1
    )
