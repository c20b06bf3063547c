"""The page on the Python interface is run as it is written."""

import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "api.md").read_text("utf-8")
PROGRAMS = re.findall(r"```python\n(.*?)```", PAGE, re.S)
OFFERED = {
    (module, name)
    for module, names in re.findall(r"^\| `(\w+\.[\w.]+)` \| (.*?) \|", PAGE, re.M)
    for name in re.findall(r"\w+", names)
}


def output_of(program, folder):
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    command = [sys.executable, "-c", program]
    return subprocess.check_output(command, cwd=folder, env=environment, encoding="utf-8")


def test_the_examples_print_what_the_page_shows(tmp_path):
    shown = re.findall(r"```text\n(.*?)```", PAGE, re.S)
    assert len(shown) == len(PROGRAMS) >= 3
    assert output_of("\n".join(PROGRAMS), tmp_path) == "".join(shown)


def test_an_added_engine_may_be_named_in_the_configuration(tmp_path):
    (program,) = (each for each in PROGRAMS if "Engine(" in each)
    program += "from forumbridge.config import KEYS; print(KEYS['forum.engine'].read('forkbb'))"
    assert output_of(program, tmp_path).splitlines()[-1] == "forkbb"


def test_each_name_on_offer_is_defined_in_the_module_that_the_page_gives():
    for module, name in OFFERED:
        offered = getattr(import_module(module), name)
        assert isinstance(offered, dict) or offered.__module__ == module, name


def test_the_examples_use_only_the_names_on_offer():
    found = re.findall(r"^from ((?:forumbridge|rules|storage)\S*) import (.*)", PAGE, re.M)
    used = {(module, name) for module, names in found for name in names.split(", ")}
    assert used
    assert used - OFFERED == set()
