"""The secrets that open the admin page. They are files, so that a command can reset them."""

import hashlib
import hmac
import secrets

from filelock import BaseFileLock, FileLock
from werkzeug.security import check_password_hash, generate_password_hash

from forumbridge.file_system import write_private
from forumbridge.home import Home

# Not scrypt: a few logins at once would take more memory than all the rest of the service.
HASH_METHOD = "pbkdf2:sha256:600000"
LOGOUTS_KEPT = 500

_PASSWORD = "admin-password"
_SETUP_TOKEN = "admin-setup-token"
_SESSION_KEY = "admin-session-key"
_LOGOUTS = "admin-logouts"


def setup_path(home: Home) -> str | None:
    """Return the one-time link that sets the password, or None once there is a password."""
    if has_password(home):
        return None
    with _lock(home):
        return None if has_password(home) else f"/welcome?token={_kept(home, _SETUP_TOKEN)}"


def is_setup_token(home: Home, token: str) -> bool:
    expected = _read(home, _SETUP_TOKEN)
    is_open = bool(expected) and not has_password(home)
    return is_open and hmac.compare_digest(token.encode(), expected.encode())


def use_setup_token(home: Home, token: str, password: str) -> bool:
    """Set the password, unless the link has been used meanwhile."""
    with _lock(home):
        if not is_setup_token(home, token):
            return False
        set_password(home, password)
        return True


def set_password(home: Home, password: str) -> None:
    """Set the password, which ends every login."""
    write_private(home.secret_file(_PASSWORD), generate_password_hash(password, HASH_METHOD))
    home.secret_file(_SETUP_TOKEN).unlink(missing_ok=True)


def forget_password(home: Home) -> None:
    """Forget the password, which ends every login and any earlier one-time link."""
    with _lock(home):
        for name in (_PASSWORD, _SETUP_TOKEN):
            home.secret_file(name).unlink(missing_ok=True)


def has_password(home: Home) -> bool:
    return bool(_read(home, _PASSWORD))


def is_password(home: Home, password: str) -> bool:
    return check_password_hash(_read(home, _PASSWORD), password)


def session_key(home: Home) -> str:
    with _lock(home):
        return _kept(home, _SESSION_KEY)


def new_login(home: Home) -> str:
    """Make a ticket for the signed cookie. Nothing is written, so a full disk locks nobody out."""
    return f"{password_stamp(home)}:{secrets.token_hex(8)}"


def is_live_login(home: Home, login: str) -> bool:
    is_current = has_password(home) and login.startswith(f"{password_stamp(home)}:")
    return is_current and login not in _read(home, _LOGOUTS).split()


def end_login(home: Home, login: str) -> None:
    """A copy of the cookie is then worthless too."""
    with _lock(home):
        ended = [*_read(home, _LOGOUTS).split(), login][-LOGOUTS_KEPT:]
        write_private(home.secret_file(_LOGOUTS), "\n".join(ended))


def password_stamp(home: Home) -> str:
    return hashlib.sha256(_read(home, _PASSWORD).encode()).hexdigest()[:16]


def _kept(home: Home, name: str) -> str:
    if not _read(home, name):
        write_private(home.secret_file(name), secrets.token_hex(20))
    return _read(home, name)


def _read(home: Home, name: str) -> str:
    try:
        return home.secret_file(name).read_text("ascii", errors="replace").strip()
    except FileNotFoundError:
        return ""


def _lock(home: Home) -> BaseFileLock:
    home.create()
    return FileLock(home.secret_file("admin.lock"), mode=0o600)
