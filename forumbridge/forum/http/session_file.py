"""Keeps a login between runs: the cookies, and a few notes of the engine's."""

import hashlib
import json
import logging

from requests.cookies import RequestsCookieJar, create_cookie

from forumbridge.file_system import write_private
from forumbridge.forum.board import BoardSettings

logger = logging.getLogger(__name__)

_COOKIE_FIELDS = ("name", "value", "domain", "path", "secure")


class SessionFile:
    def __init__(self, settings: BoardSettings, cookies: RequestsCookieJar) -> None:
        self.notes: dict[str, str] = {}
        self._path = settings.session_file
        self._cookies = cookies
        # With the password in it, so that a new password is tried at once and not in a month.
        account = json.dumps([settings.url, settings.username, settings.password])
        self._owner = hashlib.sha256(account.encode()).hexdigest()
        self._load()
        self._saved = self._content()

    def save(self) -> None:
        """Write only what has changed. A failure costs a login at the next run, and no more."""
        content = self._content()
        if self._path is None or content == self._saved:
            return
        try:
            write_private(self._path, content)
        except OSError as error:
            logger.warning("The forum login could not be kept in %s: %s", self._path, error)
        self._saved = content

    def _content(self) -> str:
        # No expiry dates: boards push them back at every page, and say when a login is over.
        cookies = [{key: getattr(each, key) for key in _COOKIE_FIELDS} for each in self._cookies]
        return json.dumps({"owner": self._owner, "cookies": cookies, "notes": self.notes})

    def _load(self) -> None:
        if self._path is None:
            return
        try:
            kept = json.loads(self._path.read_bytes())
            if kept["owner"] != self._owner:
                return
            notes = {key: str(value) for key, value in kept["notes"].items()}
            cookies = [
                create_cookie(  # type: ignore[no-untyped-call]
                    **{key: str(each[key]) for key in _COOKIE_FIELDS}
                    | {"secure": each["secure"] is True}
                )
                for each in kept["cookies"]
            ]
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return
        self.notes = notes
        for cookie in cookies:
            self._cookies.set_cookie(cookie)
