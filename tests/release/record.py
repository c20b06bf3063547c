"""Records what this code offers and a home that it made, for the tests beside this file.

Run it on the commit that is released: ``python -m tests.release.record 2.0.0``.
"""

import sys
import tempfile
from pathlib import Path

from tests.release import game, interface, references


def record(folder):
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        (folder / "interface.txt").write_text(interface.listing(Path(scratch, "empty")), "utf-8")
        (folder / "references.txt").write_text(references.listing(), "utf-8")
        game.record_home(folder, Path(scratch))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    record(Path(__file__).parent / sys.argv[1])
