"""The real command, on a clock that the soak can set: ``python -m tests.soak.bot --home …``."""

import os
from pathlib import Path

from pytest import MonkeyPatch

from forumbridge.cli import main
from tests.support.wall_clock import shift_the_wall_clock

hours_off = Path(os.environ["SOAK_CLOCK"])
shift_the_wall_clock(MonkeyPatch(), lambda: 3600 * int(hours_off.read_text()))

if os.environ["SOAK_READ_BACK"] == "no":
    from forumbridge.worker.collect import authorship

    authorship.replies_in = lambda text: {}

main()
