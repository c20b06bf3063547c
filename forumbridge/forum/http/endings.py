"""Tells a page that was cut off from one whose theme never closes it.

HTTP cannot always tell: a proxy passes on half a page as if it were whole.
"""

import hashlib
import re
from collections.abc import Callable

from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session_file import SessionFile

_OPENS = re.compile(rb"<html|<!doctype", re.I)
_HEAD_BYTES = 16_384
_ENDING_BYTES = 200
_VARYING = re.compile(rb"[0-9a-f]{8,}|[0-9]+")
_NOTE = "endings"
_CLOSED = "closed"
_ENDINGS_REMEMBERED = 20


class Endings:
    def __init__(self, file: SessionFile, front_page: str) -> None:
        self._file, self._front_page = file, front_page

    def is_whole(self, page: Page, again: Callable[[], Page] | None) -> bool:
        """Tell whether the page is whole.

        ``again`` fetches it once more, since a cut does not fall twice at the end of one tag.
        """
        body, seen = page.body.rstrip(), self._file.notes.get(_NOTE, "").split()
        is_front = page.address == self._front_page
        if not _OPENS.search(body[:_HEAD_BYTES]):
            return bool(body)
        if _is_closed(body):
            if is_front:
                self._file.notes[_NOTE] = _CLOSED
            return True
        # While the front page is closed, the footer that all pages share has its closing tags.
        if not body.endswith(b">") or (_CLOSED in seen and not is_front):
            return False
        if _ending(body) in seen or (again is None and seen):
            return True
        if again is None or _ending(again().body.rstrip()) != _ending(body):
            return False
        kept = [each for each in seen if each != _CLOSED][-_ENDINGS_REMEMBERED:]
        self._file.notes[_NOTE] = " ".join([*kept, _ending(body)])
        return True


def _is_closed(body: bytes) -> bool:
    """Look for a closing tag anywhere, since a footer may put its styles after them."""
    lower = body.lower()
    return b"</html" in lower or b"</body" in lower


def _ending(body: bytes) -> str:
    steady = _VARYING.sub(b"", body[-2 * _ENDING_BYTES :])[-_ENDING_BYTES // 2 :]
    return hashlib.sha256(steady).hexdigest()[:12]
