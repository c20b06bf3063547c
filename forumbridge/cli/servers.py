"""Serving web pages until the process is asked to stop."""

import signal
import socket
import threading
from ipaddress import ip_address

from flask import Flask
from waitress.server import create_server

from forumbridge.admin.web.guard import LARGEST_BACKUP_BYTES
from forumbridge.background import Presence
from forumbridge.errors import ConfigError
from forumbridge.phrases import phrase
from forumbridge.worker.schedule import Schedule

# The admin page refuses smaller uploads with a message; this only bounds what is buffered.
LARGEST_REQUEST_BYTES = 20_000_000


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise ConfigError(
            phrase(
                "Cannot listen on {host}, port {port} ({strerror}). Forumbridge may be running "
                "already; if not, choose another port with --port.",
                host=host,
                port=str(port),
                strerror=str(error.strerror),
            )
        ) from None


def listen_near(host: str, port: int) -> socket.socket:
    """Listen on the usual port, or on any other if it is taken."""
    try:
        return listen(host, port)
    except ConfigError:
        return listen(host, 0)


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve_in_background(app: Flask, listener: socket.socket, public_url: str | None = None) -> None:
    # A backup may be large, and is only ever sent from this computer.
    is_local = public_url is None and ip_address(listener.getsockname()[0]).is_loopback
    server = create_server(
        app,
        sockets=[listener],
        ident="Forumbridge",
        max_request_body_size=LARGEST_BACKUP_BYTES if is_local else LARGEST_REQUEST_BYTES,
        # Behind a proxy, the app reads the client's address from its header.
        clear_untrusted_proxy_headers=public_url is None,
    )
    threading.Thread(target=server.run, daemon=True).start()


def poll_until_stopped(schedule: Schedule, presence: Presence) -> None:
    stop = threading.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda *_: stop.set())
    schedule.start()
    # In short waits, since Windows handles Ctrl+C only between two of them.
    while not stop.wait(0.5):
        schedule.keep_time()
        if presence.is_asked_to_stop():
            # The page that asked has yet to load its style sheets.
            stop.wait(0.5)
            break
    schedule.stop()
