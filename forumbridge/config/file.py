"""Reading ``config.toml``, and changing it without losing its comments."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError

from forumbridge.config.settings import Config, parse_config
from forumbridge.errors import ConfigError
from forumbridge.home import Home
from forumbridge.language import Text
from forumbridge.text_files import decode_text, write_private


def load_config(home: Home) -> Config:
    if not home.config_file.exists():
        raise ConfigError(
            Text(
                f"Aucune configuration dans {home.config_file}. Lancez « forumbridge serve » et "
                "suivez le lien affiché, ou indiquez le bon dossier avec --home.",
                f"There is no configuration at {home.config_file}. Run 'forumbridge serve' and "
                "follow the link that it prints, or name the right folder with --home.",
            )
        )
    try:
        return parse_config(_read(home).unwrap())
    except ConfigError as error:
        where = Text(f"{home.config_file} :", f"{home.config_file}:")
        raise ConfigError(where + error.text, error.key) from None


def update_config(home: Home, changes: Mapping[str, object]) -> Config:
    """Set these dotted keys; None removes one. Nothing is written unless the whole is valid."""
    document = _read(home) if home.config_file.exists() else tomlkit.document()
    for key, value in changes.items():
        table_name, _, name = key.rpartition(".")
        table: Any = document.setdefault(table_name, tomlkit.table()) if table_name else document
        if value is None:
            table.pop(name, None)
        else:
            table[name] = list(value) if isinstance(value, tuple) else value
    config = parse_config(document.unwrap())
    write_private(home.config_file, tomlkit.dumps(document))
    return config


def _read(home: Home) -> tomlkit.TOMLDocument:
    text = unicodedata.normalize("NFC", decode_text(home.config_file.read_bytes()))
    try:
        return tomlkit.parse(re.sub(r"\r\n?", "\n", text))
    except ParseError as error:
        raise ConfigError(
            Text(
                f"La ligne {error.line} est illisible (colonne {error.col + 1}). Écrivez "
                'clé = "valeur", une fois par clé, avec des guillemets droits et des espaces '
                "ordinaires.",
                f"Line {error.line} cannot be read (column {error.col + 1}). Write "
                'key = "value", once for each key, with straight quotes and plain spaces.',
            )
        ) from None
    except TOMLKitError as error:
        raise ConfigError(
            Text(
                f"Une clé est donnée deux fois ({error}). N'en gardez qu'une.",
                f"A key is given twice ({error}). Keep only one.",
            )
        ) from None
