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


@dataclass(frozen=True)
class SectionRow:
    id: int
    name: str
    # None where the row does not tell when the section gets a post.
    stamp: str | None
    category: tuple[int, str] | None
    children: tuple[tuple[int, str], ...]
    # 0 if the row shows none; None if it shows one, and not its id.
    last_post_id: int | None = None


def sections(rows: Sequence[SectionRow], parent_id: int | None = None) -> tuple[Section, ...]:
    """A row's stamp covers its children, and a category's covers its rows."""
    found: dict[int, Section] = {}
    for row in rows:
        above = parent_id
        if row.category:
            above, name = row.category
            if above not in found:
                own = [each for each in rows if each.category == row.category]
                found[above] = _category(above, name, own, parent_id)
        found[row.id] = Section(row.id, row.name, row.stamp, above, row.last_post_id)
        for child_id, name in row.children:
            found.setdefault(child_id, Section(child_id, name, row.stamp, row.id, row.last_post_id))
    return tuple(found.values())


def _category(id_: int, name: str, rows: list[SectionRow], parent_id: int | None) -> Section:
    stamps, post_ids = [row.stamp for row in rows], [row.last_post_id for row in rows]
    newest = None if None in post_ids else max(filter(None, post_ids), default=0)
    hint = digest(map(str, stamps))
    if None in stamps:
        return Section(id_, name, None, parent_id, newest, hint)
    return Section(id_, name, hint, parent_id, newest)
