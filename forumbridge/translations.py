"""The one catalogue. The code is in English, and ``locale/fr.po`` gives the French."""

from functools import cache
from importlib.resources import files

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po


def french_catalogue() -> Catalog:
    """It is read as it stands, so that there is no build step."""
    with files("forumbridge").joinpath("locale/fr.po").open("rb") as file:
        return read_po(file, locale="fr")


@cache
def _french() -> dict[tuple[object, str | None], str]:
    """Only the sentences are kept, since the catalogue is larger and slower to search."""
    entries = (each for each in french_catalogue() if each.id)
    return {(x.id, x.context): x.string for x in entries if isinstance(x.string, str)}


def in_french(english: str, context: str | None = None) -> str:
    return _french().get((english, context)) or english
