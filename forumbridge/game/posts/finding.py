"""Finding the brackets of a post, and which of them are tags."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from forumbridge.folding import ATOM, DOUBLE_QUOTES, MUTED, fold, key_of, tidy
from forumbridge.game.catalogue import catalogue_of
from forumbridge.game.limits import MAX_TAG_LENGTH, MAX_TAGS
from forumbridge.game.names.roster import Roster
from forumbridge.game.posts.judging import Verdict, is_an_aside, judge
from forumbridge.game.tags.fields import WHO, named
from forumbridge.game.tags.lexicon import key_in_lexicon
from storage import rulebooks


class _Effort(NamedTuple):
    """The most work for one post. Past it, only an opening keyword makes a tag."""

    brackets: int
    words: int
    slips: int


_FOR_A_NARRATOR = _Effort(brackets=10 * MAX_TAGS, words=2_000, slips=8)
# Any member can write brackets, and must not be able to stall the bot.
_FOR_A_PLAYER = _Effort(brackets=MAX_TAGS, words=250, slips=0)
_LONGEST_JUDGED = 80
_OPENING = re.compile(r" ?([^\W\d_]+)(?![-\w'])")


class Found(NamedTuple):
    # Up to one more than a post may hold, which is enough to refuse it.
    tags: tuple[str, ...]
    # They look like orders, and fit no tag.
    left_aside: tuple[str, ...]


def find_tags(text: str, roster: Roster, is_trusted: bool = True) -> Found:
    catalogue = catalogue_of(rulebooks.current(roster.db))
    found: dict[Verdict, list[str]] = {verdict: [] for verdict in Verdict}
    most_brackets, words_left, slips_left = _FOR_A_NARRATOR if is_trusted else _FOR_A_PLAYER
    end = 0
    for start in islice(openings(text), most_brackets):
        if start < end or text.startswith(MUTED, start + 1):
            continue
        bracket = bracket_at(text, start)
        tag, head = _shown(bracket), fold(bracket[1:60])
        if is_an_aside(head):
            continue
        opening = _OPENING.match(head)
        opened = catalogue.with_keyword(key_in_lexicon(opening[1]) if opening else "")
        size, is_lower = len(ATOM.findall(tag)), tag[1:].lstrip()[:1].islower()
        is_plain = opened and is_lower and "|" in tag and not head.startswith("de")
        if is_plain and not any("" in each.new_names_with for each in opened):
            verdict = Verdict.TAG
        elif size > min(words_left, _LONGEST_JUDGED) or len(tag) > MAX_TAG_LENGTH:
            verdict = Verdict.TAG if opened and (is_lower or "|" in tag) else Verdict.PROSE
        else:
            verdict, best = judge(tag, catalogue, roster, seeks_slips=slips_left > 0)
            words_left -= size + 4
            slips_left -= bool(opened or "|" in tag) and not (best and best.reading.is_whole)
            if best and "" in best.definition.new_names_with:
                roster = roster.expecting(named(x).spelling for x in best.reading.pieces_of(WHO))
        found[verdict].append(tag)
        end = start + len(bracket) if verdict is Verdict.TAG else end
        if len(found[Verdict.TAG]) > MAX_TAGS:
            break
    return Found(tuple(found[Verdict.TAG]), tuple(dict.fromkeys(found[Verdict.LEFT_ASIDE])))


def brackets_in(text: str, muted_too: bool = False) -> Iterator[str]:
    """Yield every bracket, tag or not, as a tag would be shown."""
    for start in openings(text):
        if muted_too or not text.startswith(MUTED, start + 1):
            yield _shown(bracket_at(text, start))


def _shown(tag: str) -> str:
    """Put a tag on one line. Of a huge one, keep enough to tell that it is too long."""
    room = 2 * MAX_TAG_LENGTH
    tag = " ".join(tag.replace(MUTED, "").split())
    return tidy(tag if len(tag) <= room else tag[:room] + "…]")


@lru_cache(maxsize=4 * MAX_TAGS)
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
