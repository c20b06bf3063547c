"""Downloading a copy of the campaign."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Response

from forumbridge.admin.web import context
from storage.backup import back_up

_CHUNK_BYTES = 256 * 1024


def download() -> Response:
    # In the home, since a system's temporary folder is often kept in memory.
    folder = TemporaryDirectory(prefix=".download-", dir=context.service().home.path)
    copy = Path(folder.name) / f"forumbridge-{context.now():%Y-%m-%d}.db"
    try:
        back_up(context.database(), copy)
    except BaseException:
        folder.cleanup()
        raise
    response = Response(_chunks(copy), mimetype="application/vnd.sqlite3")
    response.content_length = copy.stat().st_size
    response.headers.set("Content-Disposition", "attachment", filename=copy.name)
    response.call_on_close(folder.cleanup)
    return response


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
