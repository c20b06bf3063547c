"""The bound on what a browser may send."""

import os

from flask import Flask, abort, request

from forumbridge.game.files.spreadsheet import MAX_FILE_BYTES

LARGEST_FILE_BYTES = MAX_FILE_BYTES
LARGEST_FILE_MB = LARGEST_FILE_BYTES // (1024 * 1024)
# Room for a file that comes back in base64, from its preview.
LARGEST_REQUEST_BYTES = LARGEST_FILE_BYTES * 3 // 2


def install(app: Flask) -> None:
    app.config["MAX_CONTENT_LENGTH"] = app.config["MAX_FORM_MEMORY_SIZE"] = LARGEST_REQUEST_BYTES
    app.before_request(_refuse_large_files)


def _refuse_large_files() -> None:
    for _name, upload in request.files.items(multi=True):
        if upload.stream.seek(0, os.SEEK_END) > LARGEST_FILE_BYTES:
            abort(413)
        upload.stream.seek(0)
