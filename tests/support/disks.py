"""Disks that take no writing, for the whole process. Not for Windows."""

import os
from contextlib import contextmanager

import pytest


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
    """Yields the start of a command line under which even root obeys permissions.

    Becoming another user would not do: that user may be unable to read the product's own files.
    """
    for file in home.path.iterdir():
        file.chmod(0o555)
    home.path.chmod(0o555)
    try:
        yield [] if os.geteuid() else ["setpriv", "--bounding-set=-dac_override"]
    finally:
        home.path.chmod(0o700)
