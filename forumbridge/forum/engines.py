"""The forum programs that the bot speaks to, and how to tell them apart."""

from contextlib import closing

from forumbridge.forum import bounds, forumactif, mybb, phpbb
from forumbridge.forum.board import Board, BoardSettings, Post, Theme
from forumbridge.forum.engine import Engine
from forumbridge.forum.errors import BoardError, ShutOut
from forumbridge.forum.http.client import CAPTCHA, Client, too_large
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.session import FORBIDDEN
from forumbridge.phrases import phrase

# Asked in this order. Forumactif comes first, as its themes borrow the others' names.
ENGINES: dict[str, Engine] = {
    each.name: each for each in (forumactif.ENGINE, phpbb.ENGINE, mybb.ENGINE)
}
_KNOWN_THEMES = Theme()


def open_board(engine: str, settings: BoardSettings) -> Board:
    """Open a board of that engine. This makes no request."""
    if engine not in ENGINES:
        names = ", ".join(ENGINES)
        raise BoardError(
            phrase(
                'Unknown forum engine: "{engine}". Choose from: {names}.',
                engine=engine,
                names=names,
            )
        )
    return ENGINES[engine].open(settings)


def detect_engine(url: str, allow_plain_http: bool = False) -> str:
    """Read the front page as a guest, and name the engine that made it."""
    guest = BoardSettings(url, "", "", allow_plain_http=allow_plain_http)
    with closing(Client(guest)) as client:
        page = client.get("")
    if not any(engine.recognises(page.body) for engine in ENGINES.values()):
        if page.shows_captcha:
            raise ShutOut(CAPTCHA)
        if page.status == 403:
            raise ShutOut(FORBIDDEN)
    return _engine_of(page).name


def read_saved_page(page: bytes, theme: Theme = _KNOWN_THEMES) -> tuple[str, tuple[Post, ...]]:
    """Return the engine's name and the posts of a topic page saved from a browser."""
    if len(page) > bounds.MAX_PAGE_BYTES:
        raise Page(b"").unreadable(too_large())
    engine = _engine_of(Page(page))
    return engine.name, engine.read_posts(page, theme)


def _engine_of(page: Page) -> Engine:
    for engine in ENGINES.values():
        if engine.recognises(page.body):
            return engine
    names = ", ".join(ENGINES)
    raise page.unreadable(phrase("It comes from no known forum engine ({names}).", names=names))
