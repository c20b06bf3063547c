import tomllib

import pytest
import tomlkit

from forumbridge.rulebook.editing import edited, key_for
from forumbridge.rulebook.faces import die_of, face_counts
from forumbridge.rulebook.loading import read_rulebook
from forumbridge.rulebook.presets import NAMES, preset_text

BOOK = """\
# My game
format = 1
name = "Mine" # for now

# The skills
[skills.sword]
name = "Sword" # or sabre
max = 3

# Bows come next
[skills.bow]
name.fr = "Arc"
name.en = "Bow"
words = [
  "arrow", # Ana's word
]

# The dice
[checks.duel]
name = "Duel"
dice = "1d2"
[[checks.duel.outcomes]]
# the bad one
when = "die = 1"
name = "Miss"
[[checks.duel.outcomes]]
name = "Hit"

# The shop
[items]
rope = { name = "Rope" } # cheap
axe.name = "Axe"
axe.price = 2

# The end
"""
THREE_ROWS = [
    {"when": "die = 1", "name": "Miss"},
    {"when": "die = 2", "name": "Hit"},
    {"name": "!"},
]
CHANGES = [
    (("skills", "ride"), {"name": 'Ride "fast"\\', "words": ["horse"]}),
    (("skills", "sword", "name"), "Épée"),
    (("skills", "sword", "max"), None),
    (("skills", "sword", "words"), ["blade"]),
    (("skills", "bow", "name"), "Longbow"),
    (("skills", "bow", "words"), ["arrow", "quiver"]),
    (("checks", "duel", "who"), "owner"),
    (("checks", "duel", "outcomes"), THREE_ROWS),
    (("checks", "fate"), {"name": "Fate", "dice": "1d3", "outcomes": THREE_ROWS}),
    (("items", "rope", "price"), 3),
    (("items", "axe", "words"), ["hatchet"]),
    (("items", "axe"), None),
    (("items", "lamp"), {"name": "Lamp"}),
    (("npcs", "thug"), {"name": "Thug", "stats": {"sword": 1}}),
    (("fight", "initiative"), "1d6"),
    (("free_dice",), "anyone"),
]


def comments(text):
    return [line.partition("#")[2] for line in text.splitlines() if "#" in line]


def on_one_line_each(text):
    def inline(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key} = {inline(v)}" for key, v in value.items()) + "}"
        if isinstance(value, list):
            return f"[{', '.join(map(inline, value))}]"
        return tomlkit.item(value).as_string()

    return "\n".join(f"{key} = {inline(value)}" for key, value in tomllib.loads(text).items())


LAYOUTS = {
    "by hand": BOOK,
    "inline": on_one_line_each(BOOK),
    "by a program": tomlkit.dumps(tomllib.loads(BOOK)),
    "out of order": BOOK + '[skills.swim]\nname = "Swim"',
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_change_gives_its_value_and_keeps_every_comment_in_any_layout(layout):
    for path, value in CHANGES:
        text = edited(LAYOUTS[layout], {path: value})
        found = tomllib.loads(text)
        for key in path:
            found = found.get(key)
        assert found == value, path
        assert comments(text) == comments(LAYOUTS[layout]), path
        assert next(iter(read_rulebook(text).checks)) == "duel"


def test_what_is_added_stands_with_its_kind_and_above_the_comment_on_what_follows():
    text = edited(BOOK, {("skills", "ride"): {"name": "Ride"}, ("skills", "sword", "words"): ["x"]})
    assert text == BOOK.replace("max = 3\n", 'max = 3\nwords = ["x"]\n').replace(
        "# The dice", '[skills.ride]\nname = "Ride"\n\n# The dice'
    )


def test_removing_a_thing_keeps_the_comment_on_the_next_one():
    sword = '[skills.sword]\nname = "Sword" # or sabre\nmax = 3\n\n'
    assert edited(BOOK, {("skills", "sword"): None}) == BOOK.replace(sword, "")


@pytest.mark.parametrize("name", NAMES)
def test_adding_then_removing_gives_a_preset_back(name):
    text, path = preset_text(name), ("skills", "ride")
    assert edited(edited(text, {path: {"name": "Ride"}}), {path: None}) == text


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("Maîtrise de l'Œil", "maitrise_de_l_oeil"),
        ("Épée", "epee_2"),
        ("Rank", "rank_2"),
        ("HP", "hp_2"),
        ("D6", "key_d6"),
        ("2 mains", "key_2_mains"),
        ("剣道", "key"),
        ("x" * 60, "x" * 35),
    ],
)
def test_a_name_gives_a_key_that_is_allowed_and_free(name, key):
    assert key_for(name, {"epee"}) == key
    assert key in read_rulebook(edited(BOOK, {("skills", key): {"name": name}})).skills


def duel(dice, conditions):
    rows = [{"name": "x"} | ({"when": when} if when else {}) for when in conditions]
    changes = {("checks", "duel", "dice"): dice, ("checks", "duel", "outcomes"): rows}
    return read_rulebook(edited(BOOK, changes)).checks["duel"]


@pytest.mark.parametrize("counts", [[1, 1], [1, 3, 2], [5, 1, 1, 993]])
def test_a_die_has_the_faces_that_it_was_made_from(counts):
    assert face_counts(duel(*die_of(counts))) == counts


@pytest.mark.parametrize(
    ("dice", "conditions", "counts"),
    [
        ("d6", ["die = 6", "total >= 4", None], [1, 2, 3]),
        ("2d6", ["die = 2", None], None),
        ("1d6 + 1", ["die = 2", None], None),
        ("1d6", ["die <= rank", None], None),
        ("1d6", ["die = 3", None], None),
        ("1d6", ["die = 7", None], None),
    ],
)
def test_only_a_plain_die_with_runs_of_faces_is_a_die_of_named_faces(dice, conditions, counts):
    assert face_counts(duel(dice, conditions)) == counts
