"""A time limit on a whole request. That of requests starts afresh with every byte received."""

import io
import math
import socket
import ssl
import time
from collections.abc import Callable
from functools import cached_property
from http.client import HTTPResponse
from typing import Any

import truststore
from requests.adapters import HTTPAdapter


class DeadlineAdapter(HTTPAdapter):
    """Gives each read only the time that its request has left. It trusts the system's roots."""

    def __init__(self) -> None:
        super().__init__(max_retries=0)
        # False if no byte of the last request can have left this machine.
        self.connected = False
        self._deadline = 0.0

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        # An antivirus or a school's proxy adds its root to the system's, and not to certifi's.
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

    def begin(self, seconds: float) -> None:
        self.connected, self._deadline = False, time.monotonic() + seconds

    @property
    def expired(self) -> bool:
        return time.monotonic() >= self._deadline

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
            connection.timeout = min(connection.timeout, self._time_left())
            self.connected = True
            connection_class.request(connection, *args, **kwargs)

        def response(_connection: Any, sock: Any, *args: Any, **kwargs: Any) -> HTTPResponse:
            answer = HTTPResponse(sock, *args, **kwargs)
            answer.fp = io.BufferedReader(_Hurried(answer.fp, sock, self._time_left))
            return answer

        methods = {"request": request, "response_class": response}
        return type("WatchedConnection", (connection_class,), methods)

    def _time_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left


class _Hurried(io.RawIOBase):
    def __init__(
        self, file: io.BufferedReader, sock: socket.socket, time_left: Callable[[], float]
    ) -> None:
        self._file, self._socket, self._time_left = file, sock, time_left
        self._longest_silence = sock.gettimeout() or math.inf

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._socket.settimeout(min(self._longest_silence, self._time_left()))
        return self._file.readinto1(buffer)

    def close(self) -> None:
        self._file.close()
        super().close()
