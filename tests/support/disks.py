"""Disks that take no writing, for the whole process. Not for Windows."""

import os
from contextlib import contextmanager

import pytest

NOBODY = 65534


@contextmanager
def full_disk():
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def read_only(home):
    for file in home.path.iterdir():
        file.chmod(0o555)
    home.path.chmod(0o555)
    user = os.geteuid()
    # Permissions do not stop root.
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)
        home.path.chmod(0o700)
