"""The memory that exporting a long campaign takes."""

import json
import subprocess
import sys
import tempfile

from tests.bench.setting import Figure, fresh_table, grow, seconds

ROLLS = 100_000
# The command reports its own peak: the one that a parent is told includes the parent's size.
MEASURED = """
import atexit, pathlib, sys
from forumbridge.cli import main
atexit.register(lambda: sys.stderr.write(pathlib.Path("/proc/self/status").read_text()))
main()
"""


def export_memory():
    """Reads /proc, so it needs Linux."""
    with fresh_table() as table, tempfile.TemporaryFile() as output:
        grow(table, 500, ROLLS)
        command = [sys.executable, "-c", MEASURED, "--home", table.home.path, "export", "--json"]
        runs = []
        took = seconds(
            lambda: runs.append(
                subprocess.run(command, stdout=output, stderr=subprocess.PIPE, check=True)
            )
        )
        peak = int(runs[0].stderr.partition(b"VmHWM:")[2].split()[0]) * 1024 / 1e6
        detail = f"{output.seek(0, 2) / 1e6:.0f} MB written in {took:.0f} s"
        output.seek(0)
        assert len(json.load(output)["rolls"]) == ROLLS
    yield Figure("export --json of 100,000 rolls: peak MB", peak, 100, detail)
