"""Every tag of a game, and which one a bracket holds."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from forumbridge.game.features import (
    fights,
    growth,
    health,
    item_use,
    items,
    loans,
    money,
    npcs,
    recruits,
    sheets,
    values,
)
from forumbridge.game.features.rolls import amending
from forumbridge.game.features.rolls import tags as roll_tags
from forumbridge.game.limits import MAX_TAGS
from forumbridge.game.names.roster import Roster
from forumbridge.game.names.spelling import BBCODE_VALUE, SEPARATORS
from forumbridge.game.tags.definition import TagDefinition
from forumbridge.game.tags.fields import AnyField, NameField, any_of
from forumbridge.game.tags.reading import Reading
from forumbridge.game.tags.scanning import Scanner, TagText, reason_at
from forumbridge.language import Language
from rules.rulebook import Rulebook

# In the order of the cheat sheet. Of two tags with one keyword, the earlier is tried first.
_FEATURES = (
    *(roll_tags, health, npcs, fights, growth, sheets, money, loans, amending),
    *(items, item_use, values, recruits),
)


@dataclass(frozen=True)
class Catalogue:
    definitions: tuple[TagDefinition, ...]  # the roll first

    @cached_property
    def fields(self) -> tuple[AnyField, ...]:
        return tuple(dict.fromkeys(field for each in self.definitions for field in each.fields))

    @cached_property
    def _keywords(self) -> re.Pattern[str]:
        """Match a keyword, but not "[jetpack]", "[jet-pack]" or the board's own '[roll="d20"]'."""
        keywords = "|".join(f"({any_of(each.keywords)})" for each in self.definitions)
        return re.compile(rf" ?(?:{keywords})(?=[ +#{SEPARATORS}\]]|$)(?! {BBCODE_VALUE})")

    def keyword_in(self, folded: str) -> tuple[TagDefinition, int] | None:
        """Return the tag whose keyword opens this text, and where that keyword ends."""
        match = self._keywords.match(folded)
        if match is None or match.lastindex is None:
            return None
        return self.definitions[match.lastindex - 1], match.end()

    def read(
        self,
        definition: TagDefinition,
        typed: TagText,
        start: int,
        roster: Roster,
        language: Language,
    ) -> Reading:
        """Each reading is tried only if the last has failed, so a tag that runs keeps its own.

        A rulebook's other words, its checks and dice come second, so that they take no name.
        Loose names come third, and last a reason with no quotes.
        """

        def scanning(is_second: bool, is_loose: bool = False) -> Scanner:
            scanner = Scanner(typed, definition.fields, roster, False, is_second, is_loose)
            is_welcome = _welcomes_new_names(definition, scanner, start)
            return replace(scanner, new_names=True) if is_welcome else scanner

        def reading(scanner: Scanner, is_trial: bool = False) -> Reading:
            is_bare = definition.may_be_bare and not typed.folded[start:].strip()
            required = () if is_bare else definition.required
            return Reading(
                scanner, start, required, language, self.fields, is_trial, definition.regroup
            )

        first = reading(scanning(is_second=False), is_trial=True)
        if not first.faults:
            return first
        readings = [reading(scanning(is_second=True))]
        if not readings[0].faults:
            return readings[0]
        if len(readings[0].faults) > 1:
            # The words may have cut an unknown name into pieces.
            readings.append(reading(scanning(is_second=False)))
        loose = scanning(is_second=True, is_loose=True)
        readings.append(reading(loose))
        if readings[-1].faults and (at := reason_at(loose, start)) is not None:
            with_reason = reading(replace(loose, reason_at=at))
            # What is missing may be what would pass for the reason.
            readings += [] if with_reason.lacks_a_field else [with_reason]
        return min(readings, key=_how_wrong)


def _how_wrong(reading: Reading) -> tuple[int, int]:
    """Rank readings. Of two with as many faults, the one that can suggest a mending wins."""
    return len(reading.faults), sum(not fault.is_near_miss for fault in reading.faults)


@lru_cache(maxsize=8)
def catalogue_of(rulebook: Rulebook) -> Catalogue:
    return Catalogue(tuple(tag for feature in _FEATURES for tag in feature.tags(rulebook)))


# A tag is folded when it is found, again when it runs, and again when its post is checked.
@lru_cache(maxsize=MAX_TAGS)
def inside(tag: str) -> TagText:
    return TagText(tag[1:].removesuffix("]"))


def _welcomes_new_names(definition: TagDefinition, scanner: Scanner, start: int) -> bool:
    given, folded = definition.new_names_with or (), scanner.typed.folded
    for opener in given if isinstance(given, tuple) else (given,):
        if isinstance(opener, NameField):
            return True
        may_be_there = opener.regex.search(folded) or opener.second_regex.search(folded)
        if may_be_there and any(piece.field is opener for piece in scanner.pieces(start)):
            return True
    return False
