"""Reading text files as people's editors save them, and writing our own safely."""

import codecs
import os
import secrets
from pathlib import Path

from forumbridge.file_system import make_private_file, make_private_folder, rename


def decode_text(data: bytes) -> str:
    """UTF-16 with a byte-order mark, else UTF-8, else Windows-1252. Bad bytes become U+FFFD."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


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
