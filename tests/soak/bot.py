"""The real command, on a clock that the soak can set."""

import os

from pytest import MonkeyPatch

from forumbridge.cli import main
from forumbridge.worker.collect import authorship
from tests.support.wall_clock import shift_the_wall_clock


def run(arguments, log, clock_file, read_back):
    with log.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    shift_the_wall_clock(MonkeyPatch(), lambda: 3600 * int(clock_file.read_text()))
    if not read_back:
        authorship.replies_in = lambda text: {}
    main(arguments)
