"""A message for someone who clicked a shortcut, and so has no terminal to read it in."""

import html
import os
import sys
import tempfile
import webbrowser
from pathlib import Path

_WARNING_IN_FRONT = 0x30 | 0x10000


def has_no_terminal() -> bool:
    if sys.platform == "win32":
        # Under pythonw.exe. A script that reads our output must not be held up by a window.
        return sys.stderr is None
    return not sys.stderr.isatty()


def show_dialog(message: str) -> None:
    """It stays until it is closed."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, message, "Forumbridge", _WARNING_IN_FRONT)
        return
    # The browser is the one window that every other desktop is sure to have.
    descriptor, name = tempfile.mkstemp(prefix="forumbridge-", suffix=".html")
    paragraphs = "".join(f"<p>{html.escape(line)}</p>" for line in message.splitlines() if line)
    with os.fdopen(descriptor, "w", encoding="utf-8") as page:
        page.write(f'<!doctype html><meta charset="utf-8"><title>Forumbridge</title>{paragraphs}')
    webbrowser.open(Path(name).as_uri())
