"""The one catalogue. The code is in English, and ``locale/fr.po`` gives the French."""

from functools import cache
from importlib.resources import files

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po


@cache
def french_catalogue() -> Catalog:
    """It is read as it stands, so that there is no build step."""
    with files("forumbridge").joinpath("locale/fr.po").open("rb") as file:
        return read_po(file, locale="fr")


def in_french(english: str, context: str | None = None) -> str:
    found = french_catalogue().get(english, context)
    return found.string if found and isinstance(found.string, str) else english
