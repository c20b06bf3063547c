"""Records what a release offers and a home that it made, for the tests beside this file.

    python -m tests.release.record 3348847 1.0.0

The recording runs in a ``git archive`` of that commit, so the checkout's code has no part in it.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent


def record_commit(commit, version):
    archive = subprocess.check_output(["git", "archive", commit], cwd=HERE.parents[1])
    with tempfile.TemporaryDirectory() as source:
        subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
        shutil.copytree(HERE, Path(source, "tests", "release"), dirs_exist_ok=True)
        command = [sys.executable, "-m", "tests.release.record", "--here", HERE / version]
        subprocess.run(command, cwd=source, check=True)


def record_this_code(folder):
    from tests.release import game, interface, names

    folder.mkdir(exist_ok=True)
    (folder / "names.txt").write_text(names.listing(Path.cwd()), "utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        (folder / "interface.txt").write_text(interface.listing(Path(scratch, "empty")), "utf-8")
        game.record_home(folder, Path(scratch))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--here", folder]:
            record_this_code(Path(folder))
        case [commit, version]:
            record_commit(commit, version)
        case _:
            sys.exit(__doc__)
