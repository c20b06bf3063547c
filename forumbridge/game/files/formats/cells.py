"""Text in a cell that a spreadsheet shows and never runs."""

import re

# Also after a semicolon or a line break, where a French spreadsheet may start a cell of its own.
_RISK = r"""(?=[\s"]*[=+\-@'＝＋－＠])"""
_UNGUARDED = re.compile(rf"(^|[;\n]){_RISK}")
_GUARDED = re.compile(rf"(^|[;\n])'{_RISK}")


def guarded(text: str) -> str:
    return _UNGUARDED.sub(r"\1'", text)


def unguarded(text: str) -> str:
    return _GUARDED.sub(r"\1", text)
