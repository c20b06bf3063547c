"""Both programs show sections on three levels: category, row, and links inside the row."""

from collections.abc import Sequence
from dataclasses import dataclass

from forumbridge.forum.board import Section
from forumbridge.forum.sections import digest
from forumbridge.language import Text

NO_SECTIONS = Text("Aucun forum n'y a été reconnu.", "No section was recognised on it.")
NO_LISTING = Text(
    "Aucune liste de sujets ou de sous-forums n'y a été reconnue.",
    "No list of topics or sub-forums was recognised on it.",
)
NO_LAST_POST = Text(
    "Un sujet y figure sans lien vers son dernier message.",
    "A topic is listed on it with no link to its last post.",
)


@dataclass(frozen=True)
class SectionRow:
    id: int
    name: str
    stamp: str
    category: tuple[int, str] | None
    children: tuple[tuple[int, str], ...]


def sections(rows: Sequence[SectionRow], parent_id: int | None = None) -> tuple[Section, ...]:
    """A row's stamp covers its children, and a category's covers its rows."""
    found: dict[int, Section] = {}
    for row in rows:
        above = parent_id
        if row.category:
            above, name = row.category
            if above not in found:
                stamps = (each.stamp for each in rows if each.category == row.category)
                found[above] = Section(above, name, digest(stamps), parent_id)
        found[row.id] = Section(row.id, row.name, row.stamp, above)
        for child_id, name in row.children:
            found.setdefault(child_id, Section(child_id, name, row.stamp, row.id))
    return tuple(found.values())
