"""The real command, on a clock that the soak can set: ``python -m tests.soak.bot --home …``."""

import os
from datetime import timedelta
from pathlib import Path

from forumbridge.cli import main
from forumbridge.worker.clock import SystemClock

true_time = SystemClock.__call__
hours_off = Path(os.environ["SOAK_CLOCK"])
SystemClock.__call__ = lambda self: true_time(self) + timedelta(hours=int(hours_off.read_text()))

if os.environ["SOAK_READ_BACK"] == "no":
    from forumbridge.worker.collect import authorship

    authorship.replies_in = lambda text: {}

main()
