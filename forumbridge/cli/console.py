"""Speaking to whoever runs a command: in the campaign's language, or else the system's."""

import html
import io
import locale
import logging
import os
import sys
import tempfile
import webbrowser
from pathlib import Path

import click

from forumbridge.config import load_config
from forumbridge.failures import EXPECTED
from forumbridge.home import Home
from forumbridge.language import Language, Text
from forumbridge.log_file import LINE_FORMAT, TIME_FORMAT
from forumbridge.phrases import phrase


def system_language() -> Language:
    names = [os.environ.get(variable) for variable in ("LC_ALL", "LC_MESSAGES", "LANG")]
    name = next(filter(None, names), None) or locale.getlocale()[0] or ""
    return Language.FR if name.lower().startswith("fr") else Language.EN


def wording(english: str) -> str:
    """Pick the system's language, for help texts, which are needed before any home is known."""
    return phrase(english).say(system_language())


def language() -> Language:
    home = click.get_current_context().find_object(Home)
    try:
        return load_config(home).language if home else system_language()
    except EXPECTED:
        return system_language()


def show(text: Text) -> None:
    """Print a result, on standard output."""
    click.echo(text.say(language()))


def tell(text: Text) -> None:
    """Print a message, on standard error."""
    click.echo(text.say(language()), err=True)


def prepare_streams() -> None:
    """Exports are UTF-8 whatever the console is, and no name can make a message fail."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def start_logging(level: int = logging.INFO, to_console: bool = True) -> None:
    if to_console:
        logging.basicConfig(format=LINE_FORMAT, datefmt=TIME_FORMAT)
    logging.getLogger("forumbridge").setLevel(level)
    # These log addresses, which may hold a token, or a harmless queue depth.
    for noisy in ("urllib3", "waitress.queue"):
        logging.getLogger(noisy).setLevel(logging.ERROR)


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
