"""Checking a new rulebook whole: its shape, then whether tags can tell its names apart."""

import re
from collections.abc import Iterator

from forumbridge.game.names.spelling import SEPARATORS
from forumbridge.game.text.folding import fold
from forumbridge.game.text.phrases import phrase, quoted
from forumbridge.language import Text
from forumbridge.rulebook.faults import Fault, RulebookError
from forumbridge.rulebook.reading import read_with_faults
from forumbridge.rulebook.table import MAX_FAULTS
from rules.rulebook import Rulebook, Thing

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
    """Raises ``RulebookError``, with every key at fault."""
    rulebook, faults = read_with_faults(text)
    if rulebook:
        faults += _name_faults(rulebook)
    if rulebook is None or faults:
        raise RulebookError(faults[:MAX_FAULTS])
    return rulebook


def spellings_in(rulebook: Rulebook) -> Iterator[tuple[str, str, str]]:
    """Each way to type something: the thing's dotted key, ``name`` or ``words``, and the text."""
    for path, thing in rulebook.things():
        yield from ((path, "name", n) for n in dict.fromkeys(thing.spellings[:2]) if n)
        yield from ((path, "words", word) for word in thing.words if word)


def bearer_of(rulebook: Rulebook, spelling: str, other_than: str = "") -> Thing | None:
    """What a tag would take this word for, leaving out the thing with that dotted key."""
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
