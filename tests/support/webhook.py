"""A webhook on loopback, set as the table's."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.paths.append(self.path)
        if server.status < 300:
            server.messages.append(message)
        if server.trickles:
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
                while not server.closing.wait(0.02):
                    self.wfile.write(b"z")
            return
        self.send_response(server.status)
        for name, value in server.headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def webhook(table):
    """``paths`` lists every request, and ``messages`` those that it took."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.status, server.headers, server.trickles = 204, {}, False
        server.paths, server.messages, server.closing = [], [], threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        table.set("alerts.webhook_url", f"http://127.0.0.1:{server.server_port}/hook/s3cr3t")
        yield server
        server.closing.set()
        server.shutdown()
