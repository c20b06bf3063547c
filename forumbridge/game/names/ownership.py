"""A name keeps its owner. Every change to a character's names goes through ``rename``.

Nobody may take a name that means someone else. A name that a sheet gives up is remembered, so that
it does not pass in silence to someone who has it as a first name: a tag then asks which is meant.
"""

import re
from collections.abc import Collection
from dataclasses import replace

from forumbridge.folding import fold, key_of
from forumbridge.game.errors import GameError, SeveralErrors, refusal
from forumbridge.game.names.roster import Roster, names_of
from forumbridge.game.names.spelling import COUNT, EVERYONE, words_of
from forumbridge.phrases import Value, joined, phrase, quoted
from storage import characters, names, topics
from storage.characters import Character, Detail
from storage.database import Database
from storage.names import Name, Usage

_OWN = (Usage.NAME, Usage.ALIAS)
_OF_NPCS = (Usage.TOPIC_NPC, Usage.BATCH)


def rename(db: Database, character: Character, newcomers: Collection[int]) -> None:
    """Give the character the names that it now has, or refuse.

    ``newcomers`` were created by the same file or form, so no tag has yet meant them.
    """
    old, new = names.of_character(db, character.id), names_of(character)
    errors = [
        error.about(Detail.ALIASES if name.usage is Usage.ALIAS else Detail.NAME)
        for name in new
        if (error := _takeover(db, character, name, old, newcomers))
    ]
    if errors:
        raise SeveralErrors(errors)
    kept = {name.key for name in new}
    former = [
        replace(name, usage=Usage.FORMER)
        for name in old
        if character.topic_id is None and name.key not in kept and not _goes_back(db, name)
    ]
    names.replace_all(db, character.id, character.topic_id, [*new, *former])


def _takeover(
    db: Database, character: Character, name: Name, old: list[Name], newcomers: Collection[int]
) -> GameError | None:
    """Two sheets with the very same name are ``NameCheck``'s to find, once a file is all read."""
    held = {each.usage for each in old if each.key == name.key}
    if name.usage is Usage.FIRST_NAME or held & {*_OWN, *_OF_NPCS}:
        return None
    if character.topic_id is not None:
        known = names.of_sheets(db, name.key)
        sheets = [n for n in known if n.usage in (*_OWN, Usage.FIRST_NAME) or _is_used_word(db, n)]
        return _borne(db, name, sheets) if sheets else None
    others = [n for n in names.everywhere(db, name.key) if n.character_id != character.id]
    if npc := next((n for n in others if _is_of_an_npc(db, n)), None):
        return _borne_by_npc(db, name, npc)
    # One of those who share a first name may take it as an alias, which settles the matter.
    if any(n.key == name.key and n.usage is Usage.FIRST_NAME for n in names_of(character)):
        return None
    if name.usage is Usage.ALIAS and name.key in words_of(character.name) and _is_shared(db, name):
        return None
    older = [n for n in others if n.character_id not in newcomers]
    rivals = [n for n in older if _is_first_name(db, n) or _is_used_word(db, n)]
    return _borne(db, name, rivals) if rivals else None


def _is_first_name(db: Database, name: Name) -> bool:
    """Tell whether this is the first name of a sheet, even an archived one."""
    if name.usage is not Usage.FORMER:
        return name.usage is Usage.FIRST_NAME
    (bearer,) = characters.several(db, [name.character_id])
    return any(each.key == name.key for each in names_of(replace(bearer, archived=False)))


def _is_of_an_npc(db: Database, name: Name) -> bool:
    if name.usage is not Usage.FORMER:
        return name.usage in _OF_NPCS
    return characters.several(db, [name.character_id])[0].topic_id is not None


def _is_used_word(db: Database, name: Name) -> bool:
    """Tell whether a tag has meant a sheet by this word of its name."""
    if name.usage is not Usage.FORMER:
        return False
    (bearer,) = characters.several(db, [name.character_id])
    return bearer.topic_id is None and name.key in words_of(bearer.name)


def _is_shared(db: Database, name: Name) -> bool:
    """The character already had this word, so tags that used it were asked which is meant."""
    old = names.of_character(db, name.character_id)
    return any(each.usage is Usage.NAME and name.key in words_of(each.spelling) for each in old)


def _goes_back(db: Database, name: Name) -> bool:
    """A shared first name goes back to the older sheet, which bore it alone before."""
    return name.usage is Usage.FIRST_NAME and any(
        other.usage is Usage.FIRST_NAME and other.character_id < name.character_id
        for other in names.matching(db, None, [name.key])
    )


def _borne(db: Database, name: Name, rivals: list[Name]) -> GameError:
    bearers = characters.several(db, [rival.character_id for rival in rivals[:5]])
    return refusal(
        "{name} already means {bearers} in tags. Choose another name, or add a word to it, such as "
        "a surname.",
        name=quoted(name.spelling),
        bearers=joined(", ", [bearer.name for bearer in bearers]),
    )


def _borne_by_npc(db: Database, name: Name, npc: Name) -> GameError:
    return refusal(
        "{name} already means an NPC declared in {topic}. Choose another name, or add a word to "
        "it: the NPC will keep its own in its topic.",
        name=quoted(name.spelling),
        topic=topic_of(db, npc),
    )


def topic_of(db: Database, npc: Name) -> Value:
    return topic_called(db, characters.several(db, [npc.character_id])[0].topic_id)


def topic_called(db: Database, topic_id: int | None) -> Value:
    if not topic_id:
        return phrase("a post pasted without its link")
    topic = topics.get(db, topic_id)
    number = phrase("topic no. {n}", n=str(topic_id))
    return joined(", ", [number, quoted(topic.title)]) if topic and topic.title else number


def archived(name: str) -> GameError:
    return refusal("{name}'s sheet is archived. Bring it back on the admin page.", name=name)


def why_absent(roster: Roster, typed: str) -> GameError | None:
    """Say why a known name means nobody here.

    A player is not told, as they may not learn of other topics.
    """
    if roster.for_player:
        return None
    if key_of(typed) in EVERYONE:
        return refusal(
            "{typed} means the PCs that a tag has already named in this topic, and there is none "
            "yet. Name them this time.",
            typed=quoted(typed),
        )
    uncounted = re.sub(f" {COUNT.pattern}$", "", fold(typed))
    known = names.everywhere(roster.db, key_of(uncounted))
    for name in known:
        if name.usage in (Usage.TOPIC_NPC, Usage.BATCH):
            return refusal(
                "{typed} is an NPC declared in {topic}. Declare it again here, with “npc”.",
                typed=quoted(typed),
                topic=topic_of(roster.db, name),
            )
    former = [name.character_id for name in known if name.usage is Usage.FORMER]
    # A sheet that was renamed may be in disguise, so only an archived one is named.
    for sheet in characters.several(roster.db, former):
        if sheet.archived and key_of(sheet.name.partition(" ")[0]) == key_of(typed):
            return archived(sheet.name)
    return None
