"""The front page: its sections, and the last post of each."""

from forumbridge.forum.board import Index, Section
from forumbridge.forum.forumactif.links import Kind, Link
from forumbridge.forum.forumactif.rows import section_rows, sections_of
from forumbridge.forum.http.page import Page
from forumbridge.language import Text

_NO_SECTION = Text(
    "On n'y trouve aucun lien vers une section (/f1-…). Vérifiez que le compte du bot a le droit "
    "de voir les sections.",
    "No link to a section (/f1-…) is found on it. Check that the bot's account may see them.",
)
NO_LAST_POST = Text(
    "Pour l'alléger, rétablissez les liens vers le dernier message : "
    "{catrow.forumrow.USER_LAST_POST} dans le template index_box, et "
    "{topics_list_box.row.LAST_POST_IMG} dans topics_list_box.",
    "To lower it, put back the links to the last post: {catrow.forumrow.USER_LAST_POST} in the "
    "index_box template, and {topics_list_box.row.LAST_POST_IMG} in topics_list_box.",
)


def read_index(page: Page, links: list[Link]) -> Index:
    """A theme may link to each section's last topic, and not to the section."""
    in_rows = sections_of(section_rows(links))
    sections: dict[int, Section] = {}
    for link in links:
        if link.kind is Kind.SECTION and link.id not in sections and link.node.text:
            sections[link.id] = in_rows.get(link.id) or Section(link.id, link.node.text, None)
    if not links:
        raise page.unreadable(_NO_SECTION)
    return Index(tuple(sections.values()), max(link.post_id or 0 for link in links))
