"""The bot's processes, and the moments at which they are killed."""

import multiprocessing
import os
import threading
import time

from forumbridge.file_system import write_private
from tests.soak import bot

# Each life is forked from a process that has only imported the product, which is most of a start.
_FORKS = multiprocessing.get_context("forkserver" if os.name == "posix" else None)
_FORKS.set_forkserver_preload([bot.__name__])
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
        command = ["--home", str(self._table.home.path), *arguments]
        settings = (self.log, self._clock_file, self._read_back)
        process = _FORKS.Process(target=bot.run, args=(command, *settings))
        process.start()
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
        while self._starts() == starts and service.is_alive() and not struck.wait(0.05):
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
            process.join()
            self.kills += process.exitcode < 0
        self._processes.clear()

    def poll(self):
        self._start("poll").join()
        self._processes.clear()
