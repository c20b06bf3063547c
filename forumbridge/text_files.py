"""Reading text files as people's editors save them, and writing our own safely."""

import codecs
import os
import tempfile
from pathlib import Path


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
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}-")
    try:
        with os.fdopen(descriptor, "wb") as partial:
            partial.write(text.encode())
            partial.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
