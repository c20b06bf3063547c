"""Spares each test the work that is the same for all. Each still gets its own app and files."""

import os
from functools import cache
from pathlib import Path

from flask import Flask
from jinja2 import BytecodeCache
from werkzeug.routing import Rule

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


def share_work():
    Flask.jinja_options = {"bytecode_cache": _CompiledTemplates()}
    Rule._compile_builder = _compiled_when_used(Rule._compile_builder)
    # SQLite waits for the disk at each commit. Docker's own memory disk is too small to serve.
    if MEMORY_DISK.is_dir() and (disk := os.statvfs(MEMORY_DISK)).f_bavail * disk.f_bsize > 2e9:
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(MEMORY_DISK))
