"""What the shortcuts run: the ``forumbridge`` command, with no console.

Without one, an error that the program did not foresee would show nothing at all. This file imports
nothing of ours at its top, since the error may be that our files are gone.
"""

import ctypes
import os
import traceback
from pathlib import Path

FRENCH = 0x0C
ERROR_IN_FRONT = 0x10 | 0x10000


def report(error: Exception) -> None:
    home = os.environ.get("FORUMBRIDGE_HOME") or Path(os.environ["LOCALAPPDATA"], "forumbridge")
    log = Path(home, "forumbridge.log")
    try:
        log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8", errors="replace") as file:
            traceback.print_exception(error, file=file)
    except OSError:
        pass
    if ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0xFF == FRENCH:
        message = (
            f"Forumbridge n'a pas pu démarrer : {error}\n\n"
            f"Réinstallez-le : la campagne sera gardée.\n\nLe journal : {log}"
        )
    else:
        message = (
            f"Forumbridge could not start: {error}\n\n"
            f"Install it again: the campaign will be kept.\n\nThe log: {log}"
        )
    ctypes.windll.user32.MessageBoxW(None, message, "Forumbridge", ERROR_IN_FRONT)


try:
    from forumbridge.cli import main

    main(prog_name="forumbridge")
except Exception as unforeseen:
    report(unforeseen)
    raise SystemExit(1) from None
