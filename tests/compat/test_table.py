"""The table of old paths is true, and the product does without it."""

import ast
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest

from forumbridge.compat.moved import MODULES, NAMES

ROOT = Path(__file__).parents[2]
CHECKED = ["forumbridge", "storage", "rules"]


def has_file(path):
    stem = ROOT.joinpath(*path.split("."))
    return stem.with_suffix(".py").exists() or (stem / "__init__.py").exists()


def is_old(module, name):
    if f"{module}.".startswith("forumbridge.compat.") or f"{module}:{name}" in NAMES:
        return True
    if has_file(f"{module}.{name}"):
        return False
    return f"{module}.{name}" in MODULES or (module in MODULES and not defines(module, name))


def defines(module, name):
    return has_file(module) and (name is None or name in vars(resolve_name(module)))


def old_paths_in(source):
    nodes = list(ast.walk(ast.parse(source)))
    uses, bound = [], {}
    for node in nodes:
        if isinstance(node, ast.Import):
            uses += [(alias.name, None) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            uses += [(node.module, alias.name) for alias in node.names]
            bound |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
    for node in nodes:
        match node:
            case ast.Attribute(value=ast.Name(id=owner)) if owner in bound:
                uses.append((bound[owner], node.attr))
    uses = [use for use in uses if use != ("forumbridge.compat", "install")]
    return [f"{module}:{name}" for module, name in uses if is_old(module, name)]


@pytest.mark.parametrize("folder", CHECKED)
def test_the_product_uses_no_old_path(folder):
    files = [file for file in (ROOT / folder).rglob("*.py") if "compat" not in file.parts[-3:]]
    assert files
    found = {str(file): old for file in files if (old := old_paths_in(file.read_bytes()))}
    assert found == {}


def test_each_way_to_use_an_old_path_is_noticed(monkeypatch):
    monkeypatch.setitem(MODULES, "rules.gone", "rules.roll")
    monkeypatch.setitem(NAMES, "rules.roll:SIDES", "rules.roll:FACES")
    for source in (
        "import rules.gone",
        "from rules import gone",
        "from rules.gone import FACES",
        "from rules.roll import SIDES",
        "from rules import roll\nroll.SIDES",
        "from forumbridge.compat.adapters import anything",
    ):
        assert old_paths_in(source), source
    assert old_paths_in("from rules import roll\nroll.FACES") == []


def test_every_row_leads_straight_to_a_file_of_today():
    paths = [*MODULES.values(), *(name.partition(":")[0] for row in NAMES.items() for name in row)]
    assert [path for path in paths if not has_file(path)] == []
    for old in NAMES:
        resolve_name(old)


@pytest.mark.parametrize("package", ["forumbridge", "storage"])
def test_starting_loads_the_table_and_nothing_that_it_names(package):
    program = f"import sys, {package}; print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    ours = {name for name in printed.split() if name.startswith(("forumbridge.", "storage."))}
    assert ours == {"forumbridge.compat", "forumbridge.compat.finder", "forumbridge.compat.moved"}
