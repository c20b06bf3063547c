"""Living behind one reverse proxy, perhaps under a sub-path."""

from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment


class BehindProxy:
    """The scheme, host and sub-path come from the public address, which no request can forge."""

    def __init__(self, app: WSGIApplication, public_url: str, maybe_direct: bool = False) -> None:
        """``maybe_direct`` is for a web host, which may or may not have a proxy in front."""
        self._maybe_direct = maybe_direct
        self._app = app
        self._public = urlsplit(public_url)
        self._prefix = unquote(self._public.path.rstrip("/"), "latin-1")

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        # Some proxies take the prefix off, and some leave it on.
        if f"{path}/".startswith(f"{self._prefix}/"):
            environ["PATH_INFO"] = path.removeprefix(self._prefix) or "/"
        environ["SCRIPT_NAME"] = self._prefix
        environ["wsgi.url_scheme"] = self._public.scheme
        environ["HTTP_HOST"] = self._public.netloc
        # The proxy adds the last address; those before it are the client's own words.
        client = environ.get("HTTP_X_FORWARDED_FOR", "").rpartition(",")[2].strip()
        if client and not (self._maybe_direct and _is_on_the_internet(environ)):
            environ["REMOTE_ADDR"] = client
        return self._app(environ, start_response)


def _is_on_the_internet(environ: WSGIEnvironment) -> bool:
    """A host's own proxy comes from a private address, or through a socket that has none."""
    try:
        return ip_address(environ.get("REMOTE_ADDR", "")).is_global
    except ValueError:
        return False
