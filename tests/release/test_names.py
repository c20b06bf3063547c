import sys
from importlib import invalidate_caches

import pytest

from tests.release import names


def test_every_public_name_of_a_release_is_importable_and_callable_as_before(release):
    listed = (release / "names.txt").read_text("utf-8")
    assert set(names.PACKAGES) <= set(listed.splitlines())
    if breaks := names.breaks(listed):
        pytest.fail("\n".join([f"{len(breaks)} breaks of {release.name}:", *breaks]), False)


SAMPLE = """
from dataclasses import dataclass
from enum import Enum
LIMIT = 3
def roll(name, skill, bonus=0, *, secret=False): ...
def join(first, /, *others, **options): ...
def _private(): ...
class Refusal(ValueError): ...
class Outcome(Enum):
    SUCCESS = "success"
@dataclass
class Sheet:
    name: str
    xp: int = 0
    @property
    def level(self): ...
    def heal(self, amount): ...
    @classmethod
    def blank(cls): ...
"""


@pytest.fixture
def breaks_after(tmp_path, monkeypatch):
    """Lists a small package, edits its source, and returns the breaks."""
    package = tmp_path / "sample"
    package.mkdir()
    (package / "__init__.py").write_text("from sample.game import LIMIT")
    (package / "game.py").write_text(SAMPLE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for module in ("sample", "sample.game"):
            sys.modules.pop(module, None)
        invalidate_caches()

    def edit(*changes, file="game.py"):
        listed = names.listing(tmp_path, ["sample"])
        source = (package / file).read_text()
        for old, new in changes:
            assert old in source
            source = source.replace(old, new)
        (package / file).write_text(source)
        forget()
        return names.breaks(listed)

    yield edit
    forget()


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("def roll", "def cast", "roll is gone"),
        ("class Sheet", "class Card", "Sheet is gone"),
        ("name, skill", "skill, name", "name is no longer argument 1"),
        ("name, skill", "name, talent", "skill is no longer a keyword"),
        ("name, skill", "name, /, skill", "name is no longer a keyword"),
        ("bonus=0, *", "*, bonus=0", "bonus is no longer argument 3"),
        ("bonus=0", "mod=0, bonus=0", "bonus is no longer argument 3"),
        ("bonus=0", "bonus", "bonus needs a default"),
        ("secret=False", "secret=False, book", "book needs a default"),
        (", *, secret=False", "", "secret is no longer a keyword"),
        ("/, *others", "/, glue='', *others", "*others no longer takes"),
        (", **options", "", "**options no longer takes"),
        ("(ValueError)", "(Exception)", "no longer caught as builtins.ValueError"),
        ("SUCCESS", "WIN", "Outcome.SUCCESS is gone"),
        ('"success"', '"win"', "was 'success' and is 'win'"),
        ("name: str", "name: str\n    rank: int", "rank needs a default"),
        ("def level", "def tier", "Sheet.level is gone"),
        ("    @property\n", "", "Sheet.level was an attribute and is a method"),
        ("self, amount", "self", "amount is no longer a keyword"),
        ("    @classmethod\n", "", "cls needs a default"),
    ],
)
def test_a_change_that_would_break_a_caller_is_named(breaks_after, old, new, told):
    (only,) = breaks_after((old, new))
    assert only.startswith("sample.game.") and told in only


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("bonus=0", "bonus=0, mod=0"),
        ("skill,", "skill=None,"),
        ("*, secret=False", "secret=False, *, book=None"),
        ("(first,", "(head,"),
        ("def roll(name, skill, bonus=0, *, secret=False)", "def roll(*args, **kwargs)"),
        ("xp: int = 0", "xp: int = 0\n    credits: int = 0"),
        ("_private", "_hidden"),
    ],
)
def test_a_change_that_old_callers_cannot_notice_passes(breaks_after, old, new):
    assert breaks_after((old, new)) == []


def test_all_breaks_are_told_at_once(breaks_after):
    breaks = breaks_after(("def roll", "def cast"), ("name: str", "title: str"))
    assert [line.split()[0].removeprefix("sample.game.") for line in breaks] == [
        "roll",
        "Sheet",
        "Sheet.name",
    ]


def test_a_lost_re_export_and_a_lost_module_are_breaks(breaks_after):
    assert breaks_after(("import LIMIT", "import roll"), file="__init__.py") == [
        "sample.LIMIT is gone"
    ]
    (only,) = names.breaks("sample.moved\n    roll(name)\n")
    assert only.startswith("sample.moved cannot be imported")
