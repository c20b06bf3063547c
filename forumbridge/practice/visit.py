"""One request to the practice board: who asks, in which language, and with which fields."""

import hmac
import secrets
from dataclasses import dataclass
from io import BytesIO
from urllib.parse import parse_qsl

from flask import Request, g
from werkzeug.datastructures import Headers, MultiDict
from werkzeug.formparser import MultiPartParser

from forumbridge.language import Language
from forumbridge.practice.board import PracticeBoard
from forumbridge.practice.records import Account

# Cookies are shared by all the ports of a host, the admin page's included.
LOGIN_COOKIE = "fa_practice_sid"


@dataclass(frozen=True)
class Visit:
    board: PracticeBoard
    admin_url: str | None
    language: Language
    cookie: str
    # The query's fields and the form's, together.
    fields: MultiDict[str, str]

    @property
    def member(self) -> Account | None:
        return self.board.logged_in(self.cookie)

    def number(self, name: str) -> int:
        """The field as an id; 0, which names nothing, if it is missing or no number."""
        return self.fields.get(name, 0, type=int)

    @property
    def tid(self) -> str:
        """The token that ties a form or a link to this login."""
        return self._sign("tid")

    def fresh_auth(self) -> list[str]:
        nonce = secrets.token_hex(16)
        return [nonce, self._sign(nonce)]

    def form_is_genuine(self) -> bool:
        auth = self.fields.getlist("auth[]")
        # The full reply form has no tid.
        same_login = self.fields.get("tid", self.tid) == self.tid
        return same_login and len(auth) == 2 and auth[1] == self._sign(auth[0])

    def _sign(self, words: str) -> str:
        return hmac.new(self.cookie.encode(), words.encode(), "sha256").hexdigest()[:32]


def begin_visit(request: Request, board: PracticeBoard, admin_url: str | None) -> None:
    g.visit = Visit(
        board,
        admin_url,
        _language_of(request),
        request.cookies.get(LOGIN_COOKIE, ""),
        _read_fields(request, board.settings.charset),
    )


def current_visit() -> Visit:
    visit: Visit = g.visit
    return visit


def _language_of(request: Request) -> Language:
    # Not best_match(), which gives English to "fr-CA,en;q=0.5".
    wanted = (tag[:2].lower() for tag, quality in request.accept_languages if quality)
    return next((Language(tag) for tag in wanted if tag in list(Language)), Language.FR)


class _MultipartInCharset(MultiPartParser):
    charset = "utf-8"

    def get_part_charset(self, headers: Headers) -> str:
        return self.charset


def _read_fields(request: Request, charset: str) -> MultiDict[str, str]:
    """Flask reads every form as UTF-8; a board reads it in the charset of its pages."""
    body = request.get_data()
    if request.mimetype == "multipart/form-data":
        parser = _MultipartInCharset(max_form_parts=100)
        parser.charset = charset
        boundary = request.mimetype_params.get("boundary", "").encode()
        try:
            fields = parser.parse(BytesIO(body), boundary, len(body))[0]
        except ValueError:
            fields = MultiDict()
    else:
        fields = _url_decoded(body, charset)
    fields.update(_url_decoded(request.query_string, charset))
    return fields


def _url_decoded(data: bytes, charset: str) -> MultiDict[str, str]:
    text = data.decode(charset, "replace")
    return MultiDict(parse_qsl(text, keep_blank_values=True, encoding=charset))
