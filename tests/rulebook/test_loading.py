from pathlib import Path

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from forumbridge.game.rulebook_changes import check_rulebook
from forumbridge.rulebook.faults import RulebookError
from forumbridge.rulebook.presets import NAMES, preset_text
from rules.checks import odds

MARCHES = (Path(__file__).parents[1] / "cases" / "marches.toml").read_text("utf-8")


def faults(text):
    with pytest.raises(RulebookError) as error:
        check_rulebook(text)
    assert all(fault.cause.fr != fault.cause.en for fault in error.value.faults)
    return {fault.key: fault.cause.en for fault in error.value.faults}


@pytest.mark.parametrize("name", NAMES)
def test_a_preset_is_sound_and_its_odds_are_exact_at_the_highest_ranks(name):
    book = check_rulebook(preset_text(name))
    highest = max((ability.max for ability in book.skills.values()), default=3)
    for check in book.checks.values():
        found = odds(check, {"rank": highest, "attribute": highest, "mod": 20}, 3)
        assert not found.estimated and sum(found.rows) == pytest.approx(1)


def test_every_section_is_read():
    book = check_rulebook("\ufeff" + MARCHES.replace("\n", "\r\n"))
    assert book.text == MARCHES
    assert (book.name.en, book.anyone_rolls_free_dice) == ("The Marches", True)
    assert (book.attributes["esprit"].check, book.skills["epee"].check) == (None, "epreuve")
    assert (book.default_difficulty, book.checks["duel"].owner_may_roll) == ("ardu", True)
    assert (book.items["potion"].heals.text, book.items["potion"].consumed) == ("2d4", True)
    assert book.npcs["brigand"].stats == {"vigueur": 1, "epee": 2}
    assert book.initiative.names == ("vigueur",)


@pytest.mark.parametrize(
    ("old", "new", "key", "cause"),
    [
        ("format = 1", "format = 2", "format", "only"),
        ("format = 1", "", "format", "required"),
        ("free_dice", "freedice", "freedice", "Did you mean free_dice?"),
        ('"anyone"', '"all"', "free_dice", "gm, anyone"),
        ("max = 1\n", 'max = "1"\n', "bonus.max", "whole number"),
        ("max = 1\n", "max = true\n", "bonus.max", "whole number"),
        ('check = "epreuve"', 'check = "epreuv"', "attributes.vigueur.check", "mean epreuve"),
        ("2 * vigueur", "2 * vigeur", "gauges.hp.max", "mean vigueur"),
        ("2 * vigueur", "2d6", "gauges.hp.max", "Dice are not allowed"),
        ("2d6 + rank", "2d6 + margin", "checks.epreuve.dice", "“margin” is unknown"),
        ('"1d10"', '"10"', "checks.meteo.dice", "needs a die"),
        ('"1d10"', '"999d10"', "checks.meteo.dice", "100 dice"),
        ('"die <= 9"', '"die"', "checks.meteo.outcomes[2].when", "compares"),
        ('when = "die <= 9", ', "", "checks.meteo.outcomes[2].when", "required"),
        ('{ name = "Tempête" },', "", "checks.meteo.outcomes", "last row"),
        ('{ name = "Tempête" }', "{}", "checks.meteo.outcomes[3].name", "required"),
        ("10 * (level - 1)", "level / 2", "levels.xp", "at level 3"),
        ("default = true", "", "difficulties", "only one"),
        ("skills.parade", "skills.rank", "skills.rank", "reserved"),
        ("skills.parade", "skills.xp", "skills.xp", "reserved"),
        ("skills.parade", "skills.d6", "skills.d6", "reads as dice"),
        ("skills.parade", "skills.esprit", "skills.esprit", "already in attributes"),
        ("skills.parade", 'skills."a b"', "skills.a b", "A key starts"),
        ('"Parade"', '"EPEES"', "skills.parade.name", "means the skill Épée"),
        ('"escrime"', '"duel"', "checks.duel.name", "means the skill Épée"),
        ('"Parade"', '"Secret"', "skills.parade.name", "already has a meaning"),
        ('"Parade"', '"[url=x]"', "skills.parade.name", "cannot be typed"),
        ('"Parade"', '" "', "skills.parade.name", "1 to 60"),
        (
            "https://example.org/botte",
            "http://example.org/b",
            "checks.duel.outcomes[1].picture",
            "https",
        ),
        ("botte.png", "b[/img][url=x]", "checks.duel.outcomes[1].picture", "https"),
        ("example.org", "a.org@b.org", "checks.duel.outcomes[1].picture", "https"),
        ("epee = 2", "epee = 6", "npcs.brigand.stats.epee", "0 to 5"),
        ("epee = 2", "epe = 2", "npcs.brigand.stats.epe", "mean epee"),
        ('["epee_longue"]', '["hache"]', "npcs.brigand.items", "unknown"),
        ('name = "Duel"', "name = “Duel”", "", "straight"),
        ("format = 1", "format\u00a0= 1", "", "no-break space"),
        ("[checks.duel]", "[checks.meteo]", "", "twice"),
    ],
)
def test_a_fault_is_named_by_its_key_with_its_cause(old, new, key, cause):
    assert old in MARCHES
    found = faults(MARCHES.replace(old, new, 1))
    assert list(found) == [key] and cause in found[key]


def test_signs_are_read_as_a_phone_types_them():
    book = check_rulebook(MARCHES.replace("10 * (level - 1)", "10 × (level – 1)"))
    assert book.levels.xp_for(3) == 20


def test_all_faults_are_told_at_once():
    text = MARCHES.replace("[gauges.hp]", "[gauges.souffle]").replace('"Mana"', '"Épée"')
    assert {"skills.herbes.heals", "npcs.brigand.hp", "gauges.mana.name"} < faults(text).keys()
    assert faults("").keys() == {"format", "name", "checks"}


@pytest.mark.parametrize(("section", "most"), [("skills", 200), ("items", 500)])
def test_a_section_holds_so_many_and_no_more(section, most):
    entries = [f'[{section}.k{n}]\nname = "k{n}"\n' for n in range(most + 1)]
    check_rulebook(preset_text("faces") + "".join(entries[:-1]))
    assert list(faults(preset_text("faces") + "".join(entries))) == [section]


@pytest.mark.parametrize(
    "text",
    [
        "#" * (256 * 1024 + 1),
        "a = " + "[" * 9999,
        "a." * 99_999 + "a = 1",
        "a = " + "9" * 9999,
        "\ud800",
    ],
    ids=["large", "nested", "dotted", "number", "surrogate"],
)
def test_a_monstrous_file_is_refused_whole(text):
    assert list(faults(text)) == [""]


def test_invisible_characters_are_dropped_from_names():
    book = check_rulebook(MARCHES.replace('"Touché"', r'"Tou\u202ech\u001bé\n !"'))
    assert book.checks["duel"].outcomes[1].name.fr == "Touché !"


def places(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from places(value)


ODD = [0, -1, 10**18, 1.5, True, "", "1d6", "rank", [], [1], [{}], {}, {"fr": 1}]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.data())
def test_any_value_in_any_place_is_read_or_refused(data):
    values = tomlkit.loads(MARCHES).unwrap()
    node, key = data.draw(st.sampled_from(list(places(values))))
    node[key] = data.draw(st.sampled_from(ODD))
    try:
        assert check_rulebook(tomlkit.dumps(values)).checks
    except RulebookError as error:
        assert error.faults
