"""Joining the composer's files into one script, with no build step."""

import json
import re
from functools import cache
from importlib.resources import files
from urllib.parse import urlsplit

from forumbridge.button.texts import texts_in
from forumbridge.config import Config
from forumbridge.forum.board import OfflineBoard
from forumbridge.worker.campaign import sheets_address

_SHARED = ("table.js", "steps.js", "actions.js", "composer.js")
_COMMENT = re.compile(r"/\*.*?\*/ ?|^ *//[^\n]*", re.S | re.M)
# A board's templates give these a meaning of their own, and its pages may not be in UTF-8.
_UNSAFE_IN_TEXT = re.compile(r"[$<{}]")
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


@cache
def _source(*names: str) -> str:
    text = "\n".join(
        files("forumbridge.button").joinpath(each).read_text("utf-8") for each in names
    )
    return "\n".join(filter(None, map(str.strip, _COMMENT.sub("", text).splitlines())))


def _escaped(sign: re.Match[str]) -> str:
    return f"\\u{ord(sign[0]):04x}"


def _run(source: str, call: str) -> str:
    return _NOT_ASCII.sub(_escaped, f'(function () {{\n"use strict";\n{source}\n{call};\n}})();\n')


def style() -> str:
    return _source("composer.css")


def page_script() -> str:
    return _run(_source(*_SHARED, "page.js"), "startOnThePage()")


def board_script(config: Config, board: OfflineBoard) -> str:
    """Return the script to paste into the board. It holds nothing that is not public."""
    settings = {
        "engine": config.forum.engine,
        "bot": config.forum.username,
        "narrators": config.forum.trusted_ids,
        "sheets": sheets_address(config, board),
        "root": urlsplit(config.forum.url).path + "/",
        "author": config.theme.author,
        "style": style(),
        "texts": texts_in(config.language, config.language),
    }
    written = _JSON_STRING.sub(
        lambda text: _UNSAFE_IN_TEXT.sub(_escaped, text[0]), json.dumps(settings, indent=0)
    )
    return _run(_source(*_SHARED, "board.js", "editor.js", "button.js"), f"startButton({written})")
