"""The import hook, on a small package that has been regrouped."""

import sys
from dataclasses import replace
from importlib import import_module
from unittest import mock

import pytest

from forumbridge.compat.finder import OldPaths

FILES = {
    "__init__.py": "",
    "text/__init__.py": "TITLE = 'text'",
    "text/fold.py": "LIMIT = 3\ndef fold(text): return text.lower()[:LIMIT]",
    "collect/__init__.py": "",
    "collect/topics.py": "PAGES = 5\nwalker = 'not the module'\ndef collect(): return PAGES",
    "collect/walker.py": "",
    "dice.py": "def cast(): return 7",
    "adapter.py": "from shop.dice import cast\ndef cast_twice(): return cast(), cast()",
    "play/__init__.py": "",
    "play/game.py": """
from dataclasses import dataclass
@dataclass
class Post:
    game: str
    def title(self): return self.game.title()
def resolve(game, tag=""): return game + tag
""",
    "words/__pycache__/left.pyc": "",
}
MODULES = {
    "shop.folding": "shop.text.fold",
    "shop.words": "shop.text",
    "shop.words.casing": "shop.text.fold",
    "shop.collect": "shop.collect.topics",
    "shop.table": "shop.play.game",
}
NAMES = {
    "shop.dice:roll": "shop.dice:cast",
    "shop.dice:LIMIT": "shop.text.fold:LIMIT",
    "shop.dice:cast_twice": "shop.adapter:cast_twice",
    "shop.play.game:Turn": "shop.play.game:Post",
    "shop.play.game:Post.table": "shop.play.game:Post.game",
    "shop.play.game:Post.heading": "shop.play.game:Post.title",
}


def loaded():
    return {name for name in sys.modules if name.partition(".")[0] == "shop"}


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    for name, source in FILES.items():
        file = tmp_path / "shop" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    finder = OldPaths(MODULES, NAMES, {"shop.play": {"game": "table"}})
    monkeypatch.setattr(sys, "meta_path", [finder, *sys.meta_path])
    yield
    for name in loaded():
        del sys.modules[name]


def test_an_old_path_gives_the_very_module_that_moved():
    from shop import folding

    assert folding is import_module("shop.folding") is import_module("shop.text.fold")
    assert folding.__spec__.name == "shop.text.fold"


def test_a_moved_package_gives_its_old_modules_even_if_its_folder_was_left_behind():
    from shop.words import TITLE, casing

    assert (TITLE, casing) == ("text", import_module("shop.text.fold"))


def test_a_module_that_became_a_package_keeps_its_names():
    from shop.collect import collect, walker

    assert collect() == 5
    assert walker is sys.modules["shop.collect.walker"]


def test_a_name_may_be_renamed_moved_or_left_to_an_adapter():
    from shop.dice import LIMIT, cast, cast_twice, roll

    assert (roll, LIMIT, cast_twice()) == (cast, 3, (7, 7))


def test_patching_an_old_name_patches_what_the_code_reads():
    from shop.collect import collect
    from shop.text.fold import fold

    with mock.patch("shop.collect.PAGES", 9), mock.patch("shop.dice.LIMIT", 1):
        assert (collect(), fold("ABCD")) == (9, "a")
    assert (collect(), fold("ABCD")) == (5, "abc")


def test_old_attributes_and_keywords_work_beside_the_new_ones():
    from shop.table import Turn, resolve

    post = Turn(table="kaël")
    assert (post.table, post.game, post.heading()) == ("kaël", "kaël", "Kaël")
    assert replace(post, table="mira") == Turn(game="mira")
    assert resolve(table="a", tag="b") == resolve(game="a", tag="b") == resolve("a", "b") == "ab"


def test_a_star_import_brings_the_old_names():
    found = {}
    exec("from shop.table import *; from shop.collect import *", found)
    assert {"Turn", "Post", "collect"} <= found.keys()


def test_what_never_existed_still_fails():
    with pytest.raises(ModuleNotFoundError):
        import_module("shop.words.nothing")
    for path in ("shop", "shop.dice", "shop.collect", "shop.words"):
        assert not hasattr(import_module(path), "nothing")


def test_new_paths_load_nothing_else():
    from shop import dice
    from shop.collect import walker

    assert loaded() == {"shop", "shop.collect", dice.__name__, walker.__name__}


def test_undoing_a_patch_made_by_an_old_name_brings_the_real_thing_back():
    package = import_module("shop.collect")
    real = package.collect
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(package, "collect", len)
        assert package.collect is len
    assert package.collect is real
