"""The tables, tags and fields that were built at import, when there was only one game."""

from forumbridge.game.files.columns import columns_of, headings_of
from forumbridge.game.names.roster import Roster
from forumbridge.game.tags.catalogue import catalogue_of
from forumbridge.game.tags.definitions.roll_fields import roll_fields
from forumbridge.game.tags.grammar.field import AnyField
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.grammar.typed import TagText
from forumbridge.game.tags.tag import TagDefinition
from forumbridge.game.text.phrases import as_text
from forumbridge.game.text.vocabulary import label_of, spellings_of
from forumbridge.language import Language
from forumbridge.rulebook.reading import DEFAULT_RULEBOOK as _BOOK
from rules.roll import Difficulty
from rules.sheet import STATS
from rules.skills import Attribute, Skill
from storage.sheets.characters import Detail
from storage.sheets.ledger import LoanField

SKILLS = {skill: label_of(skill, _BOOK) for skill in Skill}
ATTRIBUTES = {attribute: label_of(attribute, _BOOK) for attribute in Attribute}
DIFFICULTIES = {each: as_text(_BOOK.difficulties[each].name) for each in Difficulty}
FIELDS = {field: label_of(field, _BOOK) for field in (*Detail, *LoanField, *STATS.values())}
COLUMNS, HEADINGS = tuple(columns_of(_BOOK)), tuple(headings_of(_BOOK))

_CATALOGUE = catalogue_of(_BOOK)
DEFINITIONS, EVERY_FIELD = _CATALOGUE.definitions, _CATALOGUE.fields
_TAGS = {definition.keyword.en: definition for definition in DEFINITIONS}
ROLL, DAMAGE, HEAL, NPC, TRAIN, CREDITS, CORRECT = (
    _TAGS[keyword] for keyword in ("roll", "damage", "heal", "npc", "train", "credits", "correct")
)


def _fields(tag: TagDefinition, *names: str) -> list[AnyField]:
    return [next(field for field in tag.fields if field.name == name) for name in names]


CIRCUMSTANCES = roll_fields(_BOOK).circumstances
SKILL, DIFFICULTY, BONUS, ROLL_DAMAGE = _fields(ROLL, "skill", "difficulty", "bonus", "damage")
HP, AC, SKILL_RANK = _fields(NPC, "hp", "ac", "skill")
(ABILITY,) = _fields(TRAIN, "ability")


def spellings(thing: str) -> tuple[str, ...]:
    if isinstance(thing, Difficulty):
        return _BOOK.difficulties[thing].spellings
    return spellings_of(thing, _BOOK)


def keyword_in(folded: str) -> tuple[TagDefinition, int] | None:
    return _CATALOGUE.keyword_in(folded)


def read(
    definition: TagDefinition, typed: TagText, start: int, roster: Roster, language: Language
) -> Reading:
    return _CATALOGUE.read(definition, typed, start, roster, language)
