"""The log that is kept in the home, for a GM who has no console."""

import logging
import re
from contextlib import suppress
from pathlib import Path

from forumbridge.home import Home

LARGEST_BYTES = 500_000
LINE_FORMAT, TIME_FORMAT = "%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"


def log_path(home: Home) -> Path:
    return home.path / "forumbridge.log"


class LogFile(logging.Handler):
    """Opens the file for each line. Logging's own rotation keeps it open, which loses lines when
    several processes share it, and fails on Windows."""

    def __init__(self, home: Home) -> None:
        super().__init__()
        self._path = log_path(home)
        self.setFormatter(logging.Formatter(LINE_FORMAT, TIME_FORMAT))

    def emit(self, record: logging.LogRecord) -> None:
        # A full disk is told on the admin page, and a blocked rename is tried at the next line.
        with suppress(OSError):
            self._path.touch(mode=0o600)
            with self._path.open("a", encoding="utf-8", errors="replace") as file:
                file.write(f"{self.format(record)}\n")
            if self._path.stat().st_size > LARGEST_BYTES:
                self._path.replace(_older(self._path))


def keep_log(home: Home) -> None:
    """From now on, what this process logs also goes to the home."""
    logging.getLogger().addHandler(LogFile(home))


def latest_entries(home: Home, count: int) -> list[str]:
    """Return the latest entries, newest first.

    An entry starts with its date, and keeps its traceback.
    """
    text = ""
    for path in (_older(log_path(home)), log_path(home)):
        with suppress(FileNotFoundError):
            text += path.read_text("utf-8", errors="replace")
    entries = re.split(r"\n(?=\d{4}-\d\d-\d\d )", text.strip()) if text.strip() else []
    return entries[::-1][:count]


def _older(path: Path) -> Path:
    return path.with_suffix(".old.log")
