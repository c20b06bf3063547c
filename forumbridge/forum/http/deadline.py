"""A time limit on a whole request. That of requests starts afresh with every byte received."""

import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

import truststore
from requests.adapters import HTTPAdapter


class DeadlineAdapter(HTTPAdapter):
    """Shuts the socket of a request when its time is up. It trusts the system's certificates."""

    def __init__(self) -> None:
        super().__init__(max_retries=0)
        self.expired = False
        self._socket: socket.socket | None = None
        self._lock = threading.Lock()

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        # An antivirus or a school's proxy adds its root to the system's, and not to certifi's.
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

    @property
    def connected(self) -> bool:
        """False if no byte of the last request can have left this machine."""
        return self._socket is not None

    @contextmanager
    def limit(self, seconds: float) -> Iterator[None]:
        self.expired, self._socket = False, None
        timer = threading.Timer(seconds, self._expire)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def build_connection_pool_key_attributes(self, *args: Any, **kwargs: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*args, **kwargs)
        return host, {**pool, "ssl_context": self._tls}

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        if "ConnectionCls" not in vars(pool):
            pool.ConnectionCls = self._watched(pool.ConnectionCls)
        return pool

    def _watched(self, connection_class: Any) -> type:
        def request(connection: Any, *args: Any, **kwargs: Any) -> None:
            if connection.sock is None:
                connection.connect()
            with self._lock:
                if self.expired:
                    raise TimeoutError
                self._socket = connection.sock
            connection_class.request(connection, *args, **kwargs)

        return type("WatchedConnection", (connection_class,), {"request": request})

    def _expire(self) -> None:
        with self._lock, suppress(OSError, TypeError):
            self.expired = True
            if self._socket is not None:
                # The plain socket's method: that of TLS would pull its state from under the reader.
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)
