"""A practice board served over real HTTP on loopback, with a small campaign ready.

::

    with ForumServer() as forum:
        forum.post("[jet Kaël | Pilotage]")                  # as the GM, in the open topic
        forum.faults.on("POST", "/post").hang_up_after()     # see faults.py
        ...                                                  # point the bot at forum.url
        assert len(forum.bot_posts()) == 1
"""

import socket
import sys
import threading
from copy import copy
from functools import cache
from socketserver import TCPServer, ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

from bs4 import BeautifulSoup

from forumbridge.practice.app import create_app
from forumbridge.practice.board import PracticeBoard
from tests.support.faults import Faults

# Accounts. The GM is a moderator; the others are members, so locks and flood control apply.
BOT_ID, BOT_NAME, BOT_PASSWORD = 1, "Holodé", "bot-pass-é42"
GM_ID, GM_NAME = 2, "MJ"
NPC_ID, NPC_NAME = 3, "Figurants"
PLAYER_ID, PLAYER_NAME = 4, "Kaël"
OTHER_PLAYER_ID, OTHER_PLAYER_NAME = 5, "Mira"
# Sections: the one to watch, its sub-forum, and one to leave unwatched.
SECTION_ID, SUBFORUM_ID, UNWATCHED_ID = 1, 2, 3
# The only topic, in SECTION_ID. Its only post is the GM's, and holds no tag.
TOPIC_ID, TOPIC_TITLE, FIRST_POST_ID = 1, "La cantina", 1


def small_board():
    board = PracticeBoard()
    board.add_account(BOT_NAME, BOT_PASSWORD)
    board.add_account(GM_NAME, moderator=True)
    for name in (NPC_NAME, PLAYER_NAME, OTHER_PLAYER_NAME):
        board.add_account(name)
    board.add_section("Aventures", category="Jeu")
    board.add_section("Missions", SECTION_ID)
    board.add_section("Hors-jeu", category="Communauté")
    board.add_topic(SECTION_ID, GM_ID, TOPIC_TITLE, "La scène commence.")
    return board


@cache
def _shared_app():
    """Its routes are compiled once for each test worker."""
    return create_app(small_board())


class ForumServer:
    """Serves ``board``, by default ``small_board()``.

    ``requests`` lists the ``(method, path)`` of each request received; ``requests.clear()`` it.
    """

    def __init__(self, board=None, admin_url=None):
        self.board = board or small_board()
        app = copy(_shared_app())
        app.board, app.admin_url = self.board, admin_url
        self.faults = Faults(app)
        self.requests = self.faults.requests

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.set_app(self.faults)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self._stopping = False
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._stopping = True
        self.faults.close()
        # A last connection wakes the thread, which shutdown() would leave to its next poll.
        with socket.socket() as waker:
            waker.connect_ex(self._server.server_address)
            self._thread.join()
        self._server.server_close()

    def _serve(self):
        while not self._stopping:
            self._server.handle_request()

    def post(self, source, author_id=GM_ID, topic_id=TOPIC_ID):
        """Adds a post typed as BBCode, and returns it."""
        return self.board.add_post(topic_id, author_id, source)

    def post_html(self, html, author_id=GM_ID, topic_id=TOPIC_ID):
        """Adds a post whose body is shown exactly as ``html``, and returns it."""
        return self.board.add_post(topic_id, author_id, _source_of(html), html=html)

    def bot_posts(self, topic_id=TOPIC_ID):
        return [post for post in self.board.posts_in(topic_id) if post.author_id == BOT_ID]


def _source_of(html):
    """BBCode that says the same as ``html``, for the post's quote form."""
    soup = BeautifulSoup(html, "html.parser")
    for label in soup.select("cite, dl.codebox > dt"):
        label.extract()
    for selector, name in (("blockquote", "quote"), ("code", "code"), (".spoiler", "spoiler")):
        for element in soup.select(selector):
            element.insert(0, f"[{name}]")
            element.append(f"[/{name}]")
    for element in soup.select("br, img"):
        element.replace_with("\n" if element.name == "br" else element.get("alt", ""))
    return soup.get_text()


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 128

    def server_bind(self):
        # The inherited method asks DNS for the host's name, which can take seconds.
        TCPServer.server_bind(self)
        self.server_name, self.server_port = self.server_address
        self.setup_environ()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(WSGIRequestHandler):
    disable_nagle_algorithm = True
    # Or each header would be sent apart.
    wbufsize = -1

    def log_message(self, *arguments):
        pass
