"""The folder that holds one campaign: its configuration, database, secrets and backups."""

import os
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock
from platformdirs import user_data_path

from forumbridge.errors import ConfigError
from forumbridge.file_system import decode_text, make_private_folder
from forumbridge.phrases import phrase
from storage.database import Database, open_database
from storage.errors import MissingDatabase

PASSWORD_VARIABLE = "FORUMBRIDGE_FORUM_PASSWORD"
PASSWORD_FILE_VARIABLE = "FORUMBRIDGE_FORUM_PASSWORD_FILE"


@dataclass(frozen=True)
class Home:
    path: Path
    # False for the demo, which must never use the password of a real board.
    reads_environment: bool = True

    @classmethod
    def default(cls) -> "Home":
        return cls(user_data_path("forumbridge", appauthor=False))

    @property
    def config_file(self) -> Path:
        return self.path / "config.toml"

    @property
    def database_file(self) -> Path:
        return self.path / "campaign.db"

    @property
    def backups(self) -> Path:
        return self.path / "backups"

    @property
    def spare_file(self) -> Path:
        """A copy of the campaign that is made anew whenever the GM has decided something."""
        return self.backups / "latest.db"

    def secret_file(self, name: str) -> Path:
        return self.path / "secrets" / name

    @property
    def password_file(self) -> Path:
        return self.secret_file("forum-password")

    def create(self) -> None:
        make_private_folder(self.path)
        make_private_folder(self.path / "secrets")

    def open_database(self) -> Database:
        self.refuse_lost_database()
        self.create()
        return open_database(self.database_file, self.backups)

    def refuse_lost_database(self) -> None:
        """A lost campaign must not pass for a new one, which would have other dice."""
        if self.database_file.exists() and self.database_file.stat().st_size:
            return
        if backups := list(self.backups.glob("[!.]*.db")):
            latest = max(backups, key=lambda path: (path.stat().st_mtime, path.name))
            raise MissingDatabase(self.database_file, latest)

    def require_campaign(self) -> None:
        """A mistyped home must not pass for an empty campaign."""
        if not (self.database_file.exists() or self.config_file.exists()):
            raise ConfigError(
                phrase(
                    "There is no campaign in {path}. Name the right folder with --home.",
                    path=str(self.path),
                )
            )

    def owns(self, file: Path) -> bool:
        """Writing over this file would harm the campaign."""
        file, folder = file.resolve(), self.path.resolve()
        vital = (self.database_file.name, self.config_file.name)
        return file.parent == folder / "secrets" or (
            file.parent == folder and file.name.startswith(vital)
        )

    def round_lock(self) -> BaseFileLock:
        """Return the lock of each round and each restore, so that only one process does either."""
        self.create()
        return FileLock(self.path / "round.lock")

    def password_is_external(self) -> bool:
        """Tell whether the environment gives the bot's password, in the place of set-up's."""
        return bool(self._variable(PASSWORD_VARIABLE) or self._variable(PASSWORD_FILE_VARIABLE))

    def _variable(self, name: str) -> str | None:
        return os.environ.get(name) if self.reads_environment else None

    def forum_password(self) -> str:
        if password := self._variable(PASSWORD_VARIABLE):
            return password
        path = Path(self._variable(PASSWORD_FILE_VARIABLE) or self.password_file)
        try:
            password = decode_text(path.read_bytes()).strip("\r\n")
        except OSError:
            password = ""
        if not password:
            raise ConfigError(
                phrase(
                    "The bot's password cannot be read from {path}. Enter it on the admin page, or "
                    "set {password_variable}.",
                    path=str(path),
                    password_variable=PASSWORD_VARIABLE,
                )
            )
        return password
