"""Reading text files, and writing private ones safely, on Windows too."""

import os
import secrets
import sys
import time
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import chardet


def encoding_of(data: bytes, also: Iterable[str] = ()) -> str:
    """Name the encoding: one that Notepad saves in, or one of ``also``."""
    # chardet loads 29 MB of tables for the first accent that it meets, and every start reads some.
    if data.decode(errors="replace").encode() == data:
        return "utf-8-sig"
    known = ["utf-8-sig", "utf-16", "cp1252", *also]
    return chardet.detect(data, include_encodings=known, compat_names=False)["encoding"] or "cp1252"


def decode_text(data: bytes) -> str:
    return data.decode(encoding_of(data), errors="replace")


def write_private(path: Path, text: str) -> None:
    """Replace the file whole or not at all. Only its owner can read it."""
    make_private_folder(path.parent)
    partial = path.with_name(f".{path.name}-{secrets.token_hex(8)}")
    make_private_file(partial)
    try:
        with partial.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        rename(partial, path)
    finally:
        partial.unlink(missing_ok=True)


_RENAME_WAITS = (0.05, 0.1, 0.25, 0.5, 1, 1, 2)


def rename(source: Path, target: Path) -> None:
    """Windows refuses while a program has either file open, as an antivirus does for a moment."""
    for seconds in _RENAME_WAITS:
        try:
            source.replace(target)
        except PermissionError:
            time.sleep(seconds)
        else:
            return
    source.replace(target)


def make_private_folder(path: Path) -> None:
    """A folder that exists already keeps the rights that its owner gave it."""
    if not path.is_dir():
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        _restrict(path)


def make_private_file(path: Path) -> None:
    """Make an empty file that is private from its first byte. It must not exist yet."""
    path.touch(mode=0o600, exist_ok=False)
    _restrict(path)


if sys.platform == "win32":
    import ctypes
    from ctypes import byref, c_void_p, wintypes

    _ONLY_THIS_ACCESS_LIST = wintypes.DWORD(0x80000004)
    _THIS_PROCESS_TOKEN = c_void_p(-4)
    _TOKEN_USER = 1

    def _restrict(path: Path) -> None:
        """To the user and the system. A drive with no rights, such as a USB key, stays as it is."""
        inherited = "OICI" if path.is_dir() else ""
        rights = f"D:P(A;{inherited};FA;;;{_user_id()})(A;{inherited};FA;;;SY)"
        security, descriptor = ctypes.windll.advapi32, c_void_p()
        parse = security.ConvertStringSecurityDescriptorToSecurityDescriptorW
        if not parse(rights, 1, byref(descriptor), None):
            raise ctypes.WinError()
        security.SetFileSecurityW(str(path), _ONLY_THIS_ACCESS_LIST, descriptor)
        ctypes.windll.kernel32.LocalFree(descriptor)

    @cache
    def _user_id() -> str:
        """Not "the owner": what an elevated process creates belongs to the administrators."""
        security, text = ctypes.windll.advapi32, wintypes.LPWSTR()
        # Its first field points at the user's identifier, further on.
        user, size = (c_void_p * 32)(), wintypes.DWORD()
        query = (_THIS_PROCESS_TOKEN, _TOKEN_USER, user, ctypes.sizeof(user), byref(size))
        if not (
            security.GetTokenInformation(*query)
            and security.ConvertSidToStringSidW(c_void_p(user[0]), byref(text))
        ):
            raise ctypes.WinError()
        return str(text.value)

else:

    def _restrict(path: Path) -> None:
        """The mode has done it."""
