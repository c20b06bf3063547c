"""``valider``: a sheet from the topic's first post."""

import re
from collections.abc import Iterable, Iterator

from forumbridge.game.commands.results import Result
from forumbridge.game.commands.sheets import editing
from forumbridge.game.errors import refusal
from forumbridge.game.presentations.approving import approve
from forumbridge.game.tags.grammar.field import any_of
from forumbridge.game.tags.grammar.fields import WHO
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.name_clashes import NameCheck
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.game.tags.tag import GM_ONLY, TagDefinition, example
from forumbridge.game.text.folding import fold
from forumbridge.language import Text
from rules.rulebook import Rulebook
from storage.scenes import presentations

_NO_NAME = re.compile(r"(?:les?|la|une?|ce|cette|ces|[mts](?:on|a|es)|votre|the|an?|this|your) |l'")


def _approve(post: RunningPost, reading: Reading) -> list[Result]:
    named, *others = reading.names()
    if others or named.count is not None:
        raise refusal(
            "Une présentation donne une seule fiche.", "A presentation makes only one sheet."
        )
    first = presentations.get(post.context.db, post.topic_id)
    if first is None or not first.text:
        raise refusal(
            "Le bot n'a pas pu lire le premier message de ce sujet. Collez la présentation sur la "
            "page d'administration : « Créer une fiche », puis « Depuis une présentation ».",
            "The bot could not read this topic's first post. Paste the presentation on the admin "
            "page: “Create a sheet”, then “From a presentation”.",
        )
    approved = approve(post.context, named.spelling, first.text, first.author_id, first.author)
    names = NameCheck(post.context.db, reading.fields_of_all_tags)
    editing.refuse(names.clashes(approved.character))
    return [approved]


def _names_someone(reading: Reading) -> bool:
    """Any words would do for a new name, but ``[Valider la mission]`` is prose."""
    name = reading.names()[0].spelling if reading.names() else ""
    is_typed_as_a_tag = reading.typed.text[:1].islower() and not _NO_NAME.match(fold(name))
    return bool(name) and (name[0].isupper() or is_typed_as_a_tag)


APPROVE = TagDefinition(
    keyword=Text("valider", "approve"),
    title=Text("Valider une présentation", "Approving a presentation"),
    examples=(
        example(
            "Dans son sujet : sa fiche, lue dans le premier message",
            "In its topic: the sheet, read from the first post",
            "[valider Tyra Voss]",
            "[approve Tyra Voss]",
        ),
    ),
    required=(WHO,),
    optional=(),
    effect=_approve,
    roles=GM_ONLY,
    new_names_with=WHO,
    is_meant=_names_someone,
)


_OPENING = re.compile(rf"\[\s*{any_of(APPROVE.keywords)}\b")


def approves(texts: Iterable[str]) -> bool:
    """Whether one of these tags, or lines of a post, opens a bracket with this keyword."""
    return any(_OPENING.search(fold(text)) for text in texts if "[" in text)


def tags(_: Rulebook) -> Iterator[TagDefinition]:
    yield APPROVE
