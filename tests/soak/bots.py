"""The bot's processes, and the moments at which they are killed."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path

from forumbridge.file_system import write_private

ROOT = Path(__file__).parents[2]
LONGEST_LIFE_SECONDS = 6


class Bots:
    def __init__(self, table, random, read_back):
        self._table, self._random, self._read_back = table, random, read_back
        self._processes = []
        self.log = table.home.path / "soak.log"
        self.kills = 0
        self._clock_file = table.home.path / "soak-clock"
        self.set_clock(0)

    def set_clock(self, hours_off):
        write_private(self._clock_file, str(hours_off))

    def _start(self, *arguments):
        command = [sys.executable, "-m", "tests.soak.bot", "--home", self._table.home.path]
        read_back = "yes" if self._read_back else "no"
        env = os.environ | {"SOAK_CLOCK": str(self._clock_file), "SOAK_READ_BACK": read_back}
        with self.log.open("ab") as log:
            process = subprocess.Popen(
                [*command, *arguments], stdout=log, stderr=log, env=env, cwd=ROOT
            )
        self._processes.append(process)
        return process

    def live_and_die(self):
        """``serve`` runs, at times beside ``poll``, until a SIGKILL at a random point."""
        random, struck = self._random, threading.Event()
        starts = self._starts()
        service = self._start("serve", "--port", "0")
        if random.random() < 0.15:
            self._start("poll")
        method, page = random.choice([("POST", "/post"), ("POST", "/post"), ("GET", r"/t\d")])
        # At once, or a little later: in the middle of parsing, of a transaction or of a request.
        delay = random.choice([0, random.uniform(0, 0.03), random.uniform(0, 0.3)])
        spared = [random.randint(0, 8)]

        def strike():
            spared[0] -= 1
            if spared[0] == -1:
                if not delay:
                    service.kill()
                struck.set()

        aim = self._table.faults.on(method, page, spared[0] + 1)
        fault = random.choice([aim.before, aim.after])(strike)
        # On a busy machine, starting could take the whole life, and the soak would test nothing.
        while self._starts() == starts and service.poll() is None and not struck.wait(0.05):
            pass
        struck.wait(LONGEST_LIFE_SECONDS)
        time.sleep(delay)
        fault.times = 0
        self.stop()

    def _starts(self):
        return self.log.read_bytes().count(b"Started at") if self.log.exists() else 0

    def stop(self):
        for process in self._processes:
            process.kill()
            self.kills += process.wait() < 0
        self._processes.clear()

    def poll(self):
        self._start("poll").wait()
        self._processes.clear()
