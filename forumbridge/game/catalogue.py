"""Every tag of a game, and which one a bracket holds."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from forumbridge.folding import near_miss
from forumbridge.game.features import (
    bounties,
    fights,
    growth,
    health,
    item_use,
    items,
    loans,
    money,
    npcs,
    recruits,
    requests,
    rewards,
    sheets,
    story_time,
    undoing,
    values,
)
from forumbridge.game.features.rolls import amending
from forumbridge.game.features.rolls import tags as roll_tags
from forumbridge.game.names.roster import Roster
from forumbridge.game.tags.definition import TagDefinition
from forumbridge.game.tags.fields import NOTE, Piece
from forumbridge.game.tags.lexicon import Lexicon, key_in_lexicon, lexicon_of
from forumbridge.game.tags.reading import Reading
from forumbridge.game.tags.words import Bracket
from rules.rulebook import Rulebook

# In the order of the cheat sheet.
_FEATURES = (
    *(roll_tags, health, npcs, fights, growth, sheets, money, loans, amending),
    *(undoing, requests, items, item_use, values, rewards, bounties, story_time, recruits),
)


class Candidate(NamedTuple):
    """One way to read a bracket."""

    definition: TagDefinition
    reading: Reading

    @property
    def free_words(self) -> list[Piece]:
        """Return the pieces that were taken as they came, and that nothing in the game knows."""
        reading = self.reading
        ids = [id_ for bearers in reading.bearers for id_ in bearers.ids]

        def is_familiar(piece: Piece) -> bool:
            knows = piece.field.is_familiar if piece.field else None
            return bool(
                piece.get("npc") or (knows and knows(reading.bracket.roster, ids, piece.text))
            )

        return [piece for piece in reading.pieces if piece.is_free and not is_familiar(piece)]

    @property
    def doubt(self) -> tuple[int, ...]:
        """The likeliest reading has the least: all is read, by a keyword, with nothing assumed."""
        reading = self.reading
        unread = sum(len(piece.words) for piece in reading.unread)
        assumed = sum(1 if piece.field is NOTE else 2 for piece in self.free_words)
        faults = unread + len(reading.missing) + len(reading.doubled)
        return not reading.is_whole, reading.keyword is None, faults, assumed + _surplus(reading)


@dataclass(frozen=True)
class Catalogue:
    definitions: tuple[TagDefinition, ...]  # the roll first
    lexicon: Lexicon

    @cached_property
    def _by_keyword(self) -> dict[str, list[TagDefinition]]:
        found: dict[str, list[TagDefinition]] = {}
        for definition in self.definitions:
            for key in definition.grammar.keywords:
                found.setdefault(key, []).append(definition)
        return found

    def with_keyword(self, key: str | None) -> list[TagDefinition]:
        return self._by_keyword.get(key or "", [])

    def candidates(self, tag: str, roster: Roster) -> list[Candidate]:
        """Read a bracket as each tag that it may be, the likeliest first."""
        bracket = Bracket(tag, self.lexicon, roster)
        keys = [word.senses.get("keyword") for word in bracket.words]
        named = dict.fromkeys(each for key in keys for each in self.with_keyword(key))
        found = [_best_reading(each, bracket) for each in named]
        opening = [each for each in found if each.reading.keyword is bracket.words[0]]
        # A keyword that opens the bracket is meant, unless it is a verb such as "retirer".
        if opening and not bracket.words[0].senses.keys() & {"gains", "loses", "verb"}:
            found = opening
        else:
            others = (x for x in self.definitions if x.implied_by and x not in named)
            implied = filter(_is_implied, (_best_reading(each, bracket) for each in others))
            # "[soins Mira]" lacks its amount, and only "[soins Mira sur Jax]" is a roll.
            is_a_skill = opening and "verb" in bracket.words[0].senses
            found += (x for x in implied if not is_a_skill or _says_more(x.reading))
        return sorted(found, key=lambda each: each.doubt) if len(found) > 1 else found

    def with_keyword_mended(self, tag: str, roster: Roster) -> tuple[str, str, Candidate] | None:
        """If the first word is a slip for a keyword, return both and how the tag then reads."""
        typed = re.match(r"\[ ?([^\W\d_]+)[ :|]", tag)
        if typed is None or key_in_lexicon(typed[1]) in self.lexicon.senses:
            return None
        keyword = near_miss(typed[1], self.lexicon.spellings["keyword"])
        mended = self.candidates(tag.replace(typed[1], keyword, 1), roster) if keyword else []
        return (typed[1], keyword, mended[0]) if keyword and mended else None


def _best_reading(definition: TagDefinition, bracket: Bracket) -> Candidate:
    found = Candidate(definition, Reading(bracket, definition.grammar))
    is_doubtful = any("name" in word.senses and len(word.senses) > 1 for word in bracket.words)
    is_plain = found.reading.is_whole and found.reading.bearers and not _surplus(found.reading)
    if is_doubtful and not is_plain:
        other = Candidate(definition, Reading(bracket, definition.grammar, names_first=True))
        return min(other, found, key=lambda each: each.doubt)
    return found


def _is_implied(candidate: Candidate) -> bool:
    reading = candidate.reading
    read = (piece for piece in reading.pieces if piece.field)
    given = reading.fields_given | {x for piece in read for x in ("signed", "all") if piece.get(x)}
    return any(each <= given for each in candidate.definition.implied_by)


def _says_more(reading: Reading) -> bool:
    return len(reading.fields_given) > 2 and "bare_number" not in reading.fields_given


def _surplus(reading: Reading) -> int:
    """Count the skills past the first."""
    return max(sum(x.field is not None and x.field.name == "skill" for x in reading.pieces) - 1, 0)


@lru_cache(maxsize=8)
def catalogue_of(rulebook: Rulebook) -> Catalogue:
    definitions = tuple(tag for feature in _FEATURES for tag in feature.tags(rulebook))
    keywords = ((keyword, each.keyword.en) for each in definitions for keyword in each.keywords)
    return Catalogue(definitions, lexicon_of(rulebook, keywords))
