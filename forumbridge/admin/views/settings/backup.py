"""Downloading a copy of the campaign."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from flask import Response

from forumbridge.admin.web import context
from forumbridge.worker.backups import take_in_settings
from storage.backup import back_up, backup_bytes
from storage.copies import scratch_folder
from storage.errors import CannotWrite

_CHUNK_BYTES = 256 * 1024


def download() -> Response:
    take_in_settings(context.service().home, context.database())
    try:
        response = _from_a_copy_on_disk()
    except (CannotWrite, OSError):
        response = Response(backup_bytes(context.database()))
    response.mimetype = "application/vnd.sqlite3"
    name = f"forumbridge-{context.now():%Y-%m-%d}.db"
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


def _from_a_copy_on_disk() -> Response:
    with ExitStack() as stack:
        # In the home, since a system's temporary folder is often kept in memory.
        copy = stack.enter_context(scratch_folder(context.service().home.path)) / "copy.db"
        back_up(context.database(), copy)
        response = Response(_chunks(copy))
        response.content_length = copy.stat().st_size
        response.call_on_close(stack.pop_all().close)
    return response


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
