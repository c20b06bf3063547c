"""The bound on what a browser may send."""

import os

from flask import Flask, abort, request

from forumbridge.game.files.spreadsheet import MAX_FILE_BYTES

LARGEST_FILE_BYTES = MAX_FILE_BYTES
LARGEST_FILE_MB = LARGEST_FILE_BYTES // (1024 * 1024)
# Room for a file that comes back in base64, from its preview.
LARGEST_REQUEST_BYTES = LARGEST_FILE_BYTES * 3 // 2
LARGEST_BACKUP_BYTES = 500_000_000


def install(app: Flask) -> None:
    app.config["MAX_CONTENT_LENGTH"] = app.config["MAX_FORM_MEMORY_SIZE"] = LARGEST_REQUEST_BYTES
    app.before_request(_refuse_large_files)


def allow_a_backup() -> None:
    """For this request, before anything reads it."""
    request.max_content_length = LARGEST_BACKUP_BYTES


def _refuse_large_files() -> None:
    if request.max_content_length == LARGEST_BACKUP_BYTES:
        return
    for _name, upload in request.files.items(multi=True):
        if upload.stream.seek(0, os.SEEK_END) > LARGEST_FILE_BYTES:
            abort(413)
        upload.stream.seek(0)
