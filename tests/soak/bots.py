"""The bot's processes, and the moments at which they are killed."""

import subprocess
import sys
import threading
import time

from tests.support.table import command_line

# The real command, except that it never sees a reference on the board.
WITHOUT_READ_BACK = (
    "from forumbridge.worker.collect import read_back; "
    "read_back.references_in = read_back.mentioned_references = lambda text: []; "
    "from forumbridge.cli import main; main()"
)
LONGEST_LIFE_SECONDS = 6


class Bots:
    def __init__(self, table, random, read_back):
        self._table, self._random, self._read_back = table, random, read_back
        self._processes = []
        self.log = table.home.path / "soak.log"
        self.kills = 0

    def _start(self, *arguments):
        command = command_line(self._table.home, *arguments)
        if not self._read_back:
            command = [sys.executable, "-c", WITHOUT_READ_BACK, *command[3:]]
        with self.log.open("ab") as log:
            process = subprocess.Popen(command, stdout=log, stderr=log)
        self._processes.append(process)
        return process

    def live_and_die(self):
        """``serve`` runs, at times beside ``poll``, until a SIGKILL at a random point."""
        random, struck = self._random, threading.Event()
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
        struck.wait(LONGEST_LIFE_SECONDS)
        time.sleep(delay)
        fault.times = 0
        self.stop()

    def stop(self):
        for process in self._processes:
            process.kill()
            self.kills += process.wait() < 0
        self._processes.clear()

    def poll(self):
        self._start("poll").wait()
        self._processes.clear()
