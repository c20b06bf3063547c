"""A Windows of our own under Wine, with no screen, and a browser that only notes its links."""

import os
import shutil
import subprocess
from pathlib import Path, PureWindowsPath

import pytest

from tests.support.processes import eventually


class Wine:
    def __init__(self, folder):
        if not (shutil.which("wine") and shutil.which("wineserver")):
            pytest.fail("Wine is missing. On Debian or Ubuntu: apt install wine wine64")
        self.prefix, self._links = folder / "prefix", folder / "links"
        unwanted = ("FORUMBRIDGE_", "PYTHON", "DISPLAY", "WAYLAND", "BROWSER", "WINE", "LC_")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(unwanted)} | {
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            # No download of Mono or Gecko, and no entry in this machine's own menus.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
            "LANG": "C.UTF-8",
            # Or Wine links its Desktop to the real one.
            "HOME": str(folder),
        }
        # It stays for the whole run, and its helpers then hold none of our commands' pipes.
        self.prefix.mkdir()
        subprocess.run(["wineserver", "--persistent"], env=self.environment, check=True)
        assert self.run("wineboot", "--init") == 0
        assert self.run("winecfg", "-v", "win10") == 0
        browser = folder / "browser"
        browser.write_text(f'#!/bin/sh\necho "$1" >> "{self._links}"\n')
        browser.chmod(0o700)
        key = r"HKCU\Software\Wine\WineBrowser"
        assert self.run("reg", "add", key, "/v", "Browsers", "/d", browser, "/f") == 0
        (self.user,) = (p for p in self.prefix.glob("drive_c/users/*") if p.name != "Public")

    def close(self):
        """Ends the processes of this prefix alone."""
        subprocess.run(["wineserver", "--kill"], env=self.environment)
        subprocess.run(["wineserver", "--wait"], env=self.environment)

    def run(self, *command):
        """As from a shortcut, where nothing reads the output."""
        silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        arguments = ["wine", *map(str, command)]
        return subprocess.run(arguments, env=self.environment, timeout=600, **silent).returncode

    def output(self, *command):
        arguments = ["wine", *map(str, command)]
        options = {"input": "", "capture_output": True, "encoding": "utf-8", "timeout": 600}
        result = subprocess.run(arguments, env=self.environment, errors="replace", **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def path(self, windows_path):
        return Path(self.prefix, "drive_c", *PureWindowsPath(windows_path).parts[1:])

    def shortcuts(self):
        programs = self.user / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs"
        folders = {"programs": programs, "desktop": self.user / "Desktop"}
        folders["startup"] = programs / "StartUp"
        links = {name: folder / "Forumbridge.lnk" for name, folder in folders.items()}
        return {name: link for name, link in links.items() if link.exists()}

    def click(self, shortcut):
        """Returns the link that the browser is given."""
        self._links.unlink(missing_ok=True)
        assert self.run("start", "/unix", shortcut) == 0
        return eventually(lambda: self._links.exists() and self._links.read_text().strip(), 200)
