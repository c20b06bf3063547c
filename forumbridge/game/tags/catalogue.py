"""Every tag, and which one a bracket holds."""

import re

from forumbridge.game.names.roster import Roster
from forumbridge.game.names.spelling import BBCODE_VALUE, SEPARATORS
from forumbridge.game.tags.definitions import amend, growth, health, money, npc, roll
from forumbridge.game.tags.grammar.field import AnyField, NameField, any_of
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.grammar.scanning import Scanner
from forumbridge.game.tags.grammar.typed import TagText
from forumbridge.game.tags.tag import TagDefinition
from forumbridge.language import Language

DEFINITIONS = (
    roll.ROLL,
    health.DAMAGE,
    health.HEAL,
    npc.NPC,
    growth.XP,
    growth.TRAIN,
    growth.SHEET,
    money.CREDITS,
    money.TRANSFER,
    money.LOAN,
    money.REPAY,
    amend.CORRECT,
    amend.VOID,
)
EVERY_FIELD: tuple[AnyField, ...] = tuple(
    dict.fromkeys(field for definition in DEFINITIONS for field in definition.fields)
)
# Not "[jetpack]" or "[jet-pack]", nor the board's own '[roll="d20"]'.
_KEYWORDS = re.compile(
    " ?(?:"
    + "|".join(f"({any_of(definition.keywords)})" for definition in DEFINITIONS)
    + rf")(?=[ +#{SEPARATORS}\]]|$)(?! {BBCODE_VALUE})"
)


def keyword_in(folded: str) -> tuple[TagDefinition, int] | None:
    """The tag whose keyword opens this text, and where that keyword ends."""
    match = _KEYWORDS.match(folded)
    return (DEFINITIONS[match.lastindex - 1], match.end()) if match and match.lastindex else None


def inside(tag: str) -> TagText:
    return TagText(tag[1:].removesuffix("]"))


def read(
    definition: TagDefinition, typed: TagText, start: int, roster: Roster, language: Language
) -> Reading:
    scanner = Scanner(typed, definition.fields, roster)
    opener = definition.new_names_with
    if isinstance(opener, NameField) or (
        opener is not None
        and opener.regex.search(typed.folded)
        and any(piece.field is opener for piece in scanner.pieces(start))
    ):
        scanner = Scanner(typed, definition.fields, roster, new_names=True)
    return Reading(scanner, start, definition.required, language, EVERY_FIELD)
