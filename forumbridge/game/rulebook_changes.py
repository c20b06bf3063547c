"""Checking a new rulebook's names against the tags, and putting it in force."""

import re
import unicodedata
from collections.abc import Iterator

from forumbridge.folding import fold, key_of
from forumbridge.game.context import CommandContext
from forumbridge.game.game import Game
from forumbridge.game.names.spelling import SEPARATORS
from forumbridge.game.writer import LedgerWriter, changes_to_reach
from forumbridge.language import Text
from forumbridge.phrases import phrase, quoted
from forumbridge.rulebook.editing import key_for
from forumbridge.rulebook.faults import Fault, RulebookError
from forumbridge.rulebook.loading import read_with_faults
from forumbridge.rulebook.table import MAX_FAULTS
from rules.gauges import Level, Step, gauges_of, level_of, resizing
from rules.rulebook import HP, Rulebook, Thing
from rules.sheet import Stat
from storage import characters, gauge_steps, rulebooks
from storage.characters import Character
from storage.database import Database, transaction
from storage.gauge_steps import GaugeStep
from storage.ledger import CommandKind
from storage.origins import Origin, Source

_UNTYPABLE = re.compile(rf'[\[\]"{SEPARATORS}]')
_TAG_WORDS = "sur,on,brut,raw,secret,mod,rang,rank,seuil,threshold,dégâts,damage"
_HEADINGS = (
    "nom,name,personnage,character,alias,aliases,surnom,type,joueur,player,owner,faction,grade,"
    "note,archivé,archived,xp,niveau,level"
)
# By section: the words that its names would be taken for, in a tag or in a file of sheets.
_RESERVED = {
    "attributes": f"{_TAG_WORDS},{_HEADINGS}",
    "skills": f"{_TAG_WORDS},{_HEADINGS}",
    "difficulties": _TAG_WORDS,
    "checks": "sur,on,brut,raw,secret",
    **dict.fromkeys(("gauges", "armour", "money"), _HEADINGS),
}


def check_rulebook(text: str) -> Rulebook:
    """Read a rulebook, or raise ``RulebookError`` with every key at fault."""
    rulebook, faults = read_with_faults(text)
    if rulebook:
        faults += _name_faults(rulebook)
    if rulebook is None or faults:
        raise RulebookError(faults[:MAX_FAULTS])
    return rulebook


def spellings_in(rulebook: Rulebook) -> Iterator[tuple[str, str, str]]:
    """Return each way to type something: the thing's dotted key, ``name`` or ``words``, and the
    text.
    """
    for path, thing in rulebook.things():
        yield from ((path, "name", n) for n in dict.fromkeys(thing.spellings[:2]) if n)
        yield from ((path, "words", word) for word in thing.words if word)


def bearer_of(rulebook: Rulebook, spelling: str, other_than: str = "") -> Thing | None:
    """Return what a tag would take this word for, leaving out the thing with that dotted key."""
    read = _as_read(spelling)
    others = (thing for path, thing in rulebook.things() if path != other_than)
    return next((thing for thing in others if read in map(_as_read, thing.spellings)), None)


def _as_read(spelling: str) -> str:
    """Tags ignore case, accents, plurals, and the spaces and hyphens between words."""
    words = re.split("[ -]", fold(spelling))
    return "".join(word.removesuffix("s") if len(word) > 2 else word for word in words)


def _name_faults(rulebook: Rulebook) -> Iterator[Fault]:
    reserved = {name: set(map(_as_read, words.split(","))) for name, words in _RESERVED.items()}
    owners: dict[str, str] = {}
    for path, key, spelling in spellings_in(rulebook):
        read = _as_read(spelling)
        if _UNTYPABLE.search(read) or not any(letter.isalpha() for letter in read):
            cause = Text(
                "ne peut pas s'écrire dans une balise : il faut au moins une lettre, et ni "
                "crochet, ni guillemet, ni | ; , :",
                "cannot be typed in a tag: it needs a letter, and no bracket, no quote and "
                "none of | ; , :",
            )
        elif read in reserved.get(path.partition(".")[0], ()):
            cause = Text(
                "a déjà un sens dans les balises ou les fiches : choisissez un autre mot.",
                "already has a meaning in tags or sheets: choose another word.",
            )
        elif (first := owners.setdefault(read, path)) != path:
            cause = phrase("désigne déjà {other}.", "already means {other}.", other=first)
        else:
            continue
        yield Fault(f"{path}.{key}", quoted(spelling) + cause)


def adopt_rulebook(game: Game, by: str, text: str) -> Rulebook:
    """Put a rulebook in force. If it has faults, raise ``RulebookError`` and change nothing.

    Each gauge follows its new maximum, in the ledger. No other value is touched, and the text that
    is already in force is not stored again.
    """
    text = check_rulebook(text).text
    with transaction(game.db):
        if text == game.rulebook.text:
            return game.rulebook
        context = CommandContext(game, Origin(game.now, by, Source.PAGE))
        before = concerned(game.db)
        rulebook = rulebooks.add(game.db, context.origin, text)
        writer = LedgerWriter(context, CommandKind.RULEBOOK)
        for character in before:
            reached = {
                gauge: writer.record(GaugeStep(character.id, gauge, step), level).value
                for gauge, level, step in gauge_moves(game.db, character, rulebook)
            }
            if changes := changes_to_reach(character, {}, reached):
                writer.write(context.character(character.id), changes, steps={})
    return rulebook


def concerned(db: Database) -> list[Character]:
    """Return every sheet, and the NPCs that are still on the scene."""
    npcs = (npc for npc in characters.all_topic_npcs(db) if not npc.archived)
    return [*characters.all_sheets(db), *npcs]


def gauge_moves(
    db: Database, character: Character, rulebook: Rulebook
) -> Iterator[tuple[Stat, Level, Step]]:
    """Return where each gauge is, and its step to this rulebook's maximum.

    A new gauge goes from 0 out of 0 to full. One that comes back is where its story left it.
    """
    old, new = character.sheet, character.sheet.under(rulebook)
    for gauge in gauges_of(new):
        is_there = gauge in old.rulebook.gauges
        level = level_of(old, gauge) if is_there else gauge_steps.replay(db, character.id, gauge)
        step = resizing(gauge, level, new)
        if step.amount or level.value != old[gauge]:
            yield gauge, level, step


_VERSIONS_SEARCHED = 200


def new_key(game: Game, section: str, name: str) -> str:
    """Make a key for a new thing.

    One that was removed gets its old key, since sheets' values go by it.
    """
    taken = {thing.key for _, thing in game.rulebook.things()} | {HP}
    for version in rulebooks.history(game.db, _VERSIONS_SEARCHED):
        # Reading a rulebook is slow, and few of them hold the name.
        if _letters(name) in _letters(version.text):
            for path, thing in rulebooks.with_digest(game.db, version.digest).things():
                is_it = key_of(name) in (key_of(thing.name.fr), key_of(thing.name.en))
                if is_it and path.startswith(f"{section}.") and thing.key not in taken:
                    return thing.key
    return key_for(name, taken)


def _letters(text: str) -> bytes:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").lower().replace(b"'", b"")
