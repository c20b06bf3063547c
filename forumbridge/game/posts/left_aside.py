"""The GM's brackets that look like orders and are no tags, such as ``[bouclier Kaël | actif]``."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from forumbridge.folding import ATOM
from forumbridge.game.catalogue import inside
from forumbridge.game.limits import MAX_TAG_LENGTH, MAX_TAGS
from forumbridge.game.names.roster import Roster
from forumbridge.game.posts.finding import ASIDES, brackets_in
from forumbridge.game.posts.prose import LONGEST_READ
from forumbridge.game.results import message_of, quiet
from forumbridge.game.tags.fields import WHO
from forumbridge.game.tags.scanning import Scanner
from forumbridge.language import Language, Text
from forumbridge.message import Message
from forumbridge.phrases import joined, labelled

_MOST_SHOWN = 10
_LONGEST_SHOWN = 80
_FURTHER_FIELD = re.compile(r" ?[;,:] ?\S| ?[-+=]? ?[0-9]")


def left_aside(text: str, tags: Sequence[str], roster: Roster) -> tuple[str, ...]:
    """Find the brackets that name a character, have a further field, and are not among ``tags``."""
    others = (each for each in brackets_in(text) if not any(each in tag for tag in tags))
    looked_at = dict.fromkeys(islice(others, 2 * MAX_TAGS))
    return tuple(each for each in looked_at if _looks_like_an_order(each, roster))


def _looks_like_an_order(bracket: str, roster: Roster) -> bool:
    if not bracket.endswith("]") or len(bracket) > MAX_TAG_LENGTH:
        return False
    typed = inside(bracket)
    atoms = ATOM.findall(typed.folded)
    if not 1 < len(atoms) <= LONGEST_READ or next(filter(str.isalpha, atoms), "") in ASIDES:
        return False
    pieces = Scanner(typed, (WHO,), roster, loose=True).pieces()
    names = [each for each in pieces if each.bearers and each.bearers.ids]
    if not names or "|" in typed.folded.strip("| "):
        return bool(names)
    before, after = typed.folded[: names[0].start], typed.folded[names[-1].end :]
    # As in "[bouclier Kaël actif]", where "[Capitaine Kaël sourit]" is a story.
    is_terse = typed.text[:1].islower() and len(before.split()) == 1 and bool(after.strip(" .!?"))
    return is_terse or bool(before.strip() and _FURTHER_FIELD.match(after))


def with_left_aside(message: Message, brackets: Sequence[str], language: Language) -> Message:
    """Add one grey line that lists these brackets."""
    if not brackets:
        return message
    shown = [b if len(b) <= _LONGEST_SHOWN else b[:_LONGEST_SHOWN] + "…]" for b in brackets]
    listed = joined(" ", [*shown[:_MOST_SHOWN], *(["…"] if shown[_MOST_SHOWN:] else [])])
    line = quiet(labelled(Text("Laissé de côté", "Left aside"), listed))
    return replace(message, blocks=message.blocks + message_of([[[line]]], language).blocks)
