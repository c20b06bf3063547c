"""Keeps programs working that were written for an earlier release. The product uses none of it.

``moved`` is the table, ``finder`` serves it, and ``adapters`` holds what the product has dropped.
"""

import sys

from forumbridge.compat.finder import OldPaths
from forumbridge.compat.moved import MODULES, NAMES, PARAMETERS

_FINDER = OldPaths(MODULES, NAMES, PARAMETERS)


def install() -> None:
    # First, or a folder that an upgrade left with only its __pycache__ would pass for a package.
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
