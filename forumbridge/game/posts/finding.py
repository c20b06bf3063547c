"""Which brackets of a post are tags, even with a mistyped or missing keyword."""

import re
from collections.abc import Iterator

from forumbridge.folding import ATOM, DOUBLE_QUOTES, MUTED, fold, key_of, near_miss, nearest, tidy
from forumbridge.game.catalogue import Catalogue, catalogue_of, inside
from forumbridge.game.limits import MAX_TAG_LENGTH, MAX_TAGS
from forumbridge.game.names.roster import Roster, singular_key
from forumbridge.game.names.spelling import SEPARATORS
from forumbridge.game.posts.prose import LONGEST_READ, Bracket, is_released
from forumbridge.game.tags.definition import TagDefinition
from forumbridge.game.tags.fields import NOTE, WHO
from forumbridge.game.tags.scanning import Scanner, TagText
from forumbridge.language import Language
from forumbridge.rulebook.loading import DEFAULT_RULEBOOK
from storage import rulebooks

_HEAD = 60
# Any player can write brackets, so the search for mistyped tags is bounded.
_MOST_MISTYPED_TRIED = 300
_MOST_DOUBTED = 2 * MAX_TAGS
_FIRST_WORD = re.compile(rf"[^\W\d_]+(?=[ {SEPARATORS}])")
# Words that open an aside, however much the rest looks like a tag.
ASIDES = frozenset({"hrp", "hj", "hs", "ooc", "edit", "ps", "nb", "mp", "note"})
_NO_KEYWORDS = ASIDES | {"pv", "hp"}


def find_tags(text: str, roster: Roster | None) -> tuple[str, ...]:
    """Find the tags, up to one more than a post may hold, which is enough to refuse it."""
    tags: list[str] = []
    newcomers: set[str] = set()
    end = tried = doubted = 0
    catalogue = _catalogue(roster)
    for start in openings(text):
        if start < end or text.startswith(MUTED, start + 1):
            continue
        head = fold(text[start + 1 : start + _HEAD].partition("[")[0])
        found = catalogue.keyword_in(head)
        if found:
            doubted += 1
            tag = bracket_at(text, start)
            known = roster if doubted <= _MOST_DOUBTED else None
            typed = inside(tag[:MAX_TAG_LENGTH])
            found = catalogue.keyword_in(typed.folded) or found
            if not Bracket(typed, found[1], catalogue, known, newcomers).is_tag(found[0]):
                continue
            if found[0].new_names_with is WHO:
                names = _words(tag.partition("|")[0])[1:] or _words(tag)[1:]
                newcomers.update(names, map(singular_key, names))
        elif roster and tried < _MOST_MISTYPED_TRIED and _FIRST_WORD.match(head.replace("'", "")):
            tried += 1
            tag = bracket_at(text, start)
            if not (_is_mistyped_tag(tag, roster) or _is_mistyped_tag_on(tag, newcomers, roster)):
                continue
        else:
            continue
        end = start + len(tag)
        tags.append(_shown(tag))
        if len(tags) > MAX_TAGS:
            break
    return tuple(tags)


def brackets_in(text: str, muted_too: bool = False) -> Iterator[str]:
    """Yield every bracket, tag or not, as a tag would be shown."""
    for start in openings(text):
        if muted_too or not text.startswith(MUTED, start + 1):
            yield _shown(bracket_at(text, start))


def _catalogue(roster: Roster | None) -> Catalogue:
    return catalogue_of(rulebooks.current(roster.db) if roster else DEFAULT_RULEBOOK)


def _shown(tag: str) -> str:
    """Put a tag on one line. Of a huge one, keep enough to tell that it is too long."""
    room = 2 * MAX_TAG_LENGTH
    tag = " ".join(tag.replace(MUTED, "").split())
    return tidy(tag if len(tag) <= room else tag[:room] + "…]")


def _fields_of(typed: TagText, start: int, roster: Roster) -> set[str]:
    """Name the fields of the text, if all of it is understood and somebody is named."""
    pieces = Scanner(typed, _catalogue(roster).fields, roster).understood(start) or []
    found = {piece.field.name for piece in pieces if piece.field}
    return found if WHO.name in found else set()


def _is_mistyped_tag(tag: str, roster: Roster) -> bool:
    if not tag.endswith("]") or len(tag) > MAX_TAG_LENGTH:
        return False
    typed = inside(tag)
    if len(ATOM.findall(typed.folded)) > LONGEST_READ:
        return False
    if "skill" in _fields_of(typed, 0, roster):
        return True
    word = _FIRST_WORD.match(typed.folded)
    if word is None or word[0] in _NO_KEYWORDS or roster.find(word[0]):
        return False
    fields = _fields_of(typed, word.end(), roster)
    # "[Capitaine Kaël]" is part of the story; "[fich Kaël]" is not.
    if fields - {WHO.name, NOTE.name} or (
        fields and _is_like_a_released_keyword(word[0], 0.7, roster)
    ):
        return True
    catalogue, meant = _catalogue(roster), _near_keyword(word[0], roster)
    if meant is None or WHO not in meant.required:
        return False
    if Bracket(typed, word.end(), catalogue, roster).opens_with_a_name:
        return "|" in typed.folded
    reading = catalogue.read(meant, typed, word.end(), roster, Language.FR)
    return not reading.faults and bool(reading.bearers) and "amount" in reading.fields_given


def _words(tag: str) -> list[str]:
    return [atom for atom in ATOM.findall(fold(tag[:MAX_TAG_LENGTH])) if atom.isalpha()]


def _is_mistyped_tag_on(tag: str, newcomers: set[str], roster: Roster) -> bool:
    """NPCs that this very post declares are in no roster yet, so their words stand for them."""
    words = _words(tag) if newcomers else []
    if len(words) < 2 or words[0] in _NO_KEYWORDS or words[1] not in newcomers:
        return False
    is_barred = "|" in tag and _near_keyword(words[0], roster) is not None
    return is_barred or _is_like_a_released_keyword(words[0], 0.6, roster)


def _keywords(roster: Roster) -> dict[str, TagDefinition]:
    # A keyword that prose uses too has no near misses.
    definitions = [each for each in _catalogue(roster).definitions if not each.is_meant]
    return {keyword: each for each in definitions for keyword in each.keywords}


def _near_keyword(word: str, roster: Roster) -> TagDefinition | None:
    keywords = _keywords(roster)
    return keywords.get(near_miss(word, keywords) or "")


def _is_like_a_released_keyword(word: str, cutoff: float, roster: Roster) -> bool:
    """Later ones are not sought so widely, or "[Pour Kaël]" would be a mistyped ``tour``."""
    released = [
        keyword for keyword, each in _keywords(roster).items() if is_released(keyword, each)
    ]
    return nearest(word, released, cutoff) is not None


def _has_two_skills(typed: TagText, word_end: int, roster: Roster) -> bool:
    """In ``[lancer Kaël | Pilotage]``, the first word is a skill, but was meant as the keyword."""
    first = next(Scanner(typed, _catalogue(roster).fields, roster).pieces())
    return first.end == word_end and "skill" in _fields_of(typed, word_end, roster)


def guess_keyword(
    typed: TagText, roster: Roster, language: Language
) -> tuple[str, str | None, str]:
    """Return the word in the keyword's place ("" if none), the likely keyword, and the rest."""
    word = _FIRST_WORD.match(typed.folded)
    roll = _catalogue(roster).definitions[0].keyword.say(language)
    if word is None or (
        "skill" in _fields_of(typed, 0, roster) and not _has_two_skills(typed, word.end(), roster)
    ):
        return "", roll, " " + typed.text
    meant = _near_keyword(word[0], roster)
    guess = meant.keyword.say(language) if meant else None
    if guess is None and "skill" in _fields_of(typed, word.end(), roster):
        guess = roll
    return typed.between(0, word.end()), guess, typed.between(word.end(), len(typed.folded))


def fingerprint(tag: str) -> str:
    """Return a key that is the same for two typings of one tag.

    References depend on its every byte.
    """
    folded = re.sub(r"(?<=[0-9])[ .,'](?=[0-9]{3}(?![0-9]))", "", fold(tag))
    folded = re.sub(r"[;:]|,(?![0-9])|(?<![0-9]),", "|", folded).replace('"', "'")
    # "2d6 +2" is refused as unclear, and "2d6+2" mends it.
    folded = re.sub(r"((?<![\w-])[0-9]+d[0-9]+[\w+*!-]*) (?=[-+]\S)", r"\1 ~", folded)
    # A colon after the keyword, and doubled or trailing separators, say nothing.
    folded = re.sub(r"^(\[ ?\w+) ?\|", r"\1 ", folded)
    return key_of(re.sub(r"\|[ |]*(?=[|\]])", "", folded))


_PLAIN = re.compile(r"\[[^\[\]]*+\]?")
_QUOTES = DOUBLE_QUOTES
# A note may hold brackets, as long as they come in pairs.
_IN_NOTE = rf"(?:[^\[\]{_QUOTES}]|\[[^\[\]]*+\])*+"
_WITH_NOTES = re.compile(rf"\[(?:[^\[\]{_QUOTES}]++|[{_QUOTES}]{_IN_NOTE}[{_QUOTES}])*+\]")
_ROOM = 2 * MAX_TAG_LENGTH
_SHOWN_OF_UNCLOSED = 120


def bracket_at(text: str, start: int) -> str:
    """Cut from the ``[`` at ``start`` to its ``]``.

    A bracket that is never closed ends with its line.
    """
    match = _WITH_NOTES.match(text, start, start + _ROOM) or _PLAIN.match(text, start)
    found = match[0] if match else "["
    if not found.endswith("]"):
        return found[:_SHOWN_OF_UNCLOSED].splitlines()[0].rstrip()
    return found


def openings(text: str) -> Iterator[int]:
    return (match.start() for match in re.finditer(r"\[(?![\[\]/])", text))
