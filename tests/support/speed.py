"""Spares each test the work that is the same for all. Each still gets its own app and files."""

import gc
import os
import secrets
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Flask
from jinja2 import BytecodeCache
from werkzeug.routing import Rule

from forumbridge.file_system import make_private_file
from storage.database import open_database
from storage.secret import dice_secret

MEMORY_DISK = Path("/dev/shm")


class _CompiledTemplates(BytecodeCache):
    def __init__(self):
        self._code = {}

    def load_bytecode(self, bucket):
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self._code[bucket.key, bucket.checksum] = bucket.code


def _compiled_when_used(compile_builder):
    def later(rule, append_unknown):
        builder = cache(lambda: compile_builder(rule, append_unknown))
        return lambda *arguments, **values: builder()(*arguments, **values)

    return later


@cache
def _blank_campaign():
    """The bytes of a new campaign's file, and the secret among them."""
    with TemporaryDirectory() as folder:
        with closing(open_database(Path(folder, "blank.db"))) as db:
            secret = dice_secret(db)
        return Path(folder, "blank.db").read_bytes(), secret


def lay_blank_campaign(path):
    """What the migrations would make there, with dice of its own."""
    if not path.exists():
        blank, secret = _blank_campaign()
        make_private_file(path)
        path.write_bytes(blank.replace(secret, secrets.token_bytes(len(secret))))


def share_work():
    # Each full collection walks all the collected tests.
    gc.set_threshold(20_000, 20, 20)
    Flask.jinja_options = {"bytecode_cache": _CompiledTemplates()}
    Rule._compile_builder = _compiled_when_used(Rule._compile_builder)
    # SQLite waits for the disk at each commit. Docker's own memory disk is too small to serve.
    if MEMORY_DISK.is_dir() and (disk := os.statvfs(MEMORY_DISK)).f_bavail * disk.f_bsize > 2e9:
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(MEMORY_DISK))
