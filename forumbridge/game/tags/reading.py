"""Reading a bracket's words as the fields of one tag.

From left to right, the longest form that fits takes its words. Words that are left over may then
be a new name, a free text or a reason. Any that remain are unread, and the reading is not whole.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

from forumbridge.folding import near_miss
from forumbridge.game.errors import GameError
from forumbridge.game.names.roster import Bearers
from forumbridge.game.tags.fields import DIRECTION, NOTE, WHO, Field, Named, Pattern, Piece
from forumbridge.game.tags.words import Bracket, Word
from storage import characters
from storage.characters import Character
from storage.names import Usage

T = TypeVar("T")
# Words that announce an effect, which a note would silence.
_OF_AN_EFFECT = re.compile(
    r"[0-9]|\b(?:degats?|dommages?|damages?|bruts?|raw|net|pv|hp|xp|credits?|bonus|malus|penalite"
    r"|penalty|mod|(?:des|dis)?ad?vantages?|doubles?|moitie|half|critiques?|critical|secret)\b"
)


@dataclass(frozen=True)
class Grammar:
    """What a tag is made of."""

    keywords: frozenset[str]  # as keys of the lexicon
    required: tuple[Field[Any], ...]
    optional: tuple[Field[Any], ...]
    # A name that nobody has is welcome beside any of these fields, by name.
    new_names_with: tuple[str, ...] = ()
    # Its first name is followed by another field's, and not by a list.
    has_one_name: bool = False
    may_be_bare: bool = False

    @cached_property
    def fields(self) -> tuple[Field[Any], ...]:
        return self.required + self.optional

    @cached_property
    def free_field(self) -> Field[Any] | None:
        return next((field for field in self.fields if field.takes_any_words), None)

    @cached_property
    def forms_by_sense(self) -> dict[str, list[tuple[int, Field[Any], Pattern]]]:
        """List the forms that may start with a word of each sense, with their field's rank."""
        found: dict[str, list[tuple[int, Field[Any], Pattern]]] = {}
        for rank, field in enumerate(self.fields):
            for pattern in field.patterns:
                for senses, is_optional in pattern:
                    for sense in senses:
                        found.setdefault(sense, []).append((rank, field, pattern))
                    if not is_optional and "^" not in senses:
                        break
        return found


class Reading:
    """``names_first`` settles a word that is both somebody's name and a word of the game."""

    def __init__(self, bracket: Bracket, grammar: Grammar, names_first: bool = False) -> None:
        self.bracket, self.grammar, self._names_first = bracket, grammar, names_first
        self.typed, self._words = bracket.typed, bracket.words
        self.keyword = next(filter(self._is_a_keyword, self._words), None)
        self.pieces: list[Piece] = []
        self._match()
        self._take_the_first_part_as_a_name()
        if self.unread:
            self._place_leftovers()
        self._take_a_quoted_name()

    def _is_a_keyword(self, word: Word) -> bool:
        return word.senses.get("keyword") in self.grammar.keywords

    def _repeats_the_keyword(self, word: Word) -> bool:
        """In "[pnj Ennemi x4]", the second keyword is the new name."""
        is_a_name = "" in self.grammar.new_names_with and word.text[:1].isupper()
        return self._is_a_keyword(word) and not is_a_name

    def piece(self, field: Field[Any] | None, start: int, end: int, is_free: bool = False) -> Piece:
        words = tuple(word for word in self._words if start <= word.start < end)
        return Piece(field, words, self.typed.between(start, end), is_free)

    def _match(self) -> None:
        at = 0
        while at < len(self._words):
            word = self._words[at]
            field, length = self._listed_name(at) or self._longest_form(at)
            # A keyword may also be part of a longer form, or be the verb that gives the sign.
            is_used = (at > 0 and length > 1) or (field is not None and field.name == "direction")
            if (word is self.keyword and not is_used) or (
                field is None and ("little" in word.senses or self._repeats_the_keyword(word))
            ):
                at += 1
                continue
            start, end = word.start, self._words[at + max(length, 1) - 1].end
            if field is None and self._goes_on_unread(at):
                start = self.pieces.pop().span[0]
            self.pieces.append(self.piece(field, start, end))
            at += max(length, 1)

    def _goes_on_unread(self, at: int) -> bool:
        last = self.pieces[-1] if self.pieces else None
        if last is None or last.field is not None:
            return False
        between = [word for word in self._words[: at + 1] if word.start >= last.span[1]]
        return not any(word.after or "and" in word.senses for word in between)

    def _longest_form(self, at: int) -> tuple[Field[Any] | None, int]:
        best: tuple[tuple[int, bool, int], Field[Any] | None] = (0, False, 0), None
        for sense in self._words[at].senses:
            for rank, field, pattern in self.grammar.forms_by_sense.get(sense, ()):
                if (length := self._length(pattern, at)) and not (field is WHO and self.has(WHO)):
                    is_preferred = (sense == "name") == self._names_first
                    best = max(best, ((length, is_preferred, -rank), field), key=lambda x: x[0])
        return best[1], best[0][0]

    def _length(self, pattern: Pattern, start: int) -> int:
        """Count the words from ``start`` that fit the form. Only a colon may stand between them."""
        at, words = start, self._words
        for senses, is_optional in pattern:
            if "^" in senses or "$" in senses:
                is_first = "^" in senses and at == 1 and words[0] is self.keyword
                if at < len(words) and not (words[at].after or is_first):
                    return 0
            elif (
                at < len(words)
                and (at == start or words[at].after in ("", ":"))
                and not senses.isdisjoint(words[at].senses)
            ):
                at += 1
            elif not is_optional:
                return 0
        return at - start

    def _listed_name(self, at: int) -> tuple[Field[Any], int] | None:
        """Return the field of a name that carries on a list, as in "Kaël, Mira et Jax"."""
        word, last = self._words[at], self.pieces[-1] if self.pieces else None
        if "name" not in word.senses or last is None or last.field is None:
            return None
        if len(word.senses) > 1 and not self._names_first and self._longest_form(at)[0]:
            return None
        between = [each for each in self._words[:at] if each.start >= last.span[1]]
        is_barred = any(each.after in ("|", ":") for each in (*between, word))
        joins = {"and", "article", *(["of"] if last.field.lists_into else [])}
        if any(joins.isdisjoint(each.senses) for each in between):
            return None
        # Only a verb takes a target with no word between, as in "Mira soigne Jax".
        if last.field.name == "skill" and (word.after or between or not last.get("verb")):
            return None
        field = next((x for x in self.grammar.fields if x.name == last.field.lists_into), None)
        if last.field is WHO and not self.grammar.has_one_name:
            field = None if is_barred and self.grammar.free_field in self.grammar.required else WHO
        elif is_barred or self._lacks_its_subject(at):
            return None
        return (field, self._length(WHO.patterns[0], at)) if field else None

    def _lacks_its_subject(self, at: int) -> bool:
        """Tell whether this name must be who acts, since no other part of the tag gives one."""
        comes_later = any(x.after == "|" and "name" in x.senses for x in self._words[at + 1 :])
        return WHO in self.grammar.required and not (self.has(WHO) or comes_later)

    @property
    def _welcomes_names(self) -> bool:
        return not {*self.fields_given, ""}.isdisjoint(self.grammar.new_names_with)

    def _take_the_first_part_as_a_name(self) -> None:
        """In "[jet Pirate | Tir | rang 8]", a word of the game can only be somebody's name."""
        bar = next((word.start for word in self._words if word.after == "|"), 0)
        words = [word for word in self._words if word.start < bar and word is not self.keyword]
        later = {x.field.name for x in self.pieces if x.field and x.span[0] >= bar}
        is_known = bool(words) and not words[0].senses.keys().isdisjoint(("verb", "keyword"))
        is_free = (
            self._welcomes_names and not self.has(WHO) and words and words[0].text[:1].isupper()
        )
        if is_known and is_free and later & {"skill", "item", "check"}:
            self._replace(WHO, words[0].start, words[-1].end)

    def _is_a_slip(self, run: Piece) -> bool:
        """A word in lower case that is nearly one of the game's is nobody's name."""
        spellings = self.bracket.lexicon.spellings
        words = (word for sense in ("skill", "difficulty") for word in spellings.get(sense, ()))
        return (
            run.text[:1].islower()
            and run is not self.pieces[0]
            and bool(near_miss(run.text, words))
        )

    def _with_opening(self, run: Piece, field: Field[Any]) -> int:
        """Return where a free text starts, with the little words of "en feu" or "-grenade"."""
        start, at = run.span[0], self._words.index(run.words[0])
        used = {word.start for piece in self.pieces for word in piece.words}
        while at and not self._words[at].after:
            at -= 1
            word = self._words[at]
            belongs = word.text.strip("'’").isalpha() and not field.repeats
            is_a_sign = word.text in "-−" and word.end == start
            if word.start in used or "little" not in word.senses or not (belongs or is_a_sign):
                break
            start = word.start
        return start

    def _place_leftovers(self) -> None:
        free = self.grammar.free_field
        is_wanted = free is not None and (free.repeats or self.fields_given.isdisjoint(free.unless))
        welcomes_names = self._welcomes_names
        is_required = free in self.grammar.required
        if welcomes_names:
            runs = self.unread
            keeps_last = is_wanted and (is_required or self.has(WHO) or len(runs) > 1)
            for run in runs[: len(runs) - keeps_last]:
                self._take_as_a_name(run)
        if free and is_wanted and (is_required or welcomes_names) and self.unread:
            self._take_as_free_text(free)
        for before, run in pairwise(self.pieces):
            # In "-1 obscurité", the word says what the modifier is for.
            is_signed = before.field and before.field.name == "bonus" and before.get("signed")
            is_joined = run.field is None and run in self.pieces and not self.separator_before(run)
            if is_signed and is_joined and before.field and self.may_be_a_note(run.span):
                self._replace(before.field, before.span[0], run.span[1])
        if NOTE in self.grammar.fields and self.unread and not self.has(NOTE):
            self._take_as_a_reason(self.unread[0], self.unread[-1])

    def _replace(self, field: Field[Any], start: int, end: int) -> None:
        kept = [x for x in self.pieces if not start <= x.span[0] < end]
        self.pieces = sorted([*kept, self.piece(field, start, end, True)], key=lambda x: x.span)

    def _take_as_a_name(self, run: Piece) -> None:
        if run not in self.pieces or self._is_a_slip(run):
            return
        at, (start, end) = self.pieces.index(run), run.span
        before = self.pieces[at - 1] if at else None
        earlier_names = [each for each in self.pieces[:at] if each.field is WHO]
        if before and before.field is WHO and not self.separator_before(run):
            # A sheet's name and a typo is likelier than somebody new.
            if not before.is_free and before.get("name").usage in (Usage.NAME, Usage.ALIAS):
                return
            start = before.span[0]
        elif earlier_names and (before not in earlier_names or self.separator_before(run) == "|"):
            return
        for later in self.pieces[at + 1 : at + 3]:
            is_part = later.field in (None, WHO) or (len(later.words) == 1 and later.get("number"))
            if self.separator_before(later) or not is_part:
                break
            end = later.span[1]
        self._replace(WHO, start, end)

    def _take_as_free_text(self, field: Field[Any]) -> None:
        start, end = self._with_opening(self.unread[0], field), self.unread[0].span[1]
        for run in self.unread[1:]:
            between = [word for word in self._words if end <= word.start <= run.span[0]]
            if any(word.after == "|" for word in between):
                break
            if any(word.after or "and" in word.senses for word in between) and field.repeats:
                self._replace(field, start, end)
                start = self._with_opening(run, field)
            end = run.span[1]
        # A closing parenthesis is a little word, and so is not yet part of it.
        closing = (w.end for w in self._words if w.start == end and ")" in w.senses)
        self._replace(field, start, next(closing, end))

    def _take_a_quoted_name(self) -> None:
        """Quotes give a free text that would be misread without them, such as ``2 "Colt 45"``."""
        free = self.grammar.free_field
        if free not in self.grammar.required or not self.has(NOTE):
            return
        note, texts = self.pieces_of(NOTE)[0], self.pieces_of(free)
        if not texts and free not in self._lacking:
            return
        if not (
            note.is_free or any(letter.isalpha() for x in texts for letter in x.text.strip("x"))
        ):
            spans = [each.span for each in (note, *texts)]
            self._replace(free, min(spans)[0], max(spans)[1])

    def _take_as_a_reason(self, run: Piece, last: Piece) -> None:
        """Take the words from "pour" on, or a last part that opens in lower case, as the note."""
        start = max((w.start for w in self._words if w.after and w.start <= run.span[0]), default=0)
        end = next((w.start for w in self._words if w.after and w.start > last.span[0]), None)
        words = [w for w in self._words if start <= w.start and (end is None or w.start < end)]
        purpose = [w for w in words if "for" in w.senses and w.start < run.span[0]]
        words = words[words.index(purpose[-1]) :] if purpose else words
        opens_a_phrase = not words[0].senses.keys().isdisjoint(("little", "under", "for"))
        has_amount = "amount" in self.fields_given and not self.grammar.free_field
        is_apart = words[0].after and words[0].text[:1].islower() and (opens_a_phrase or has_amount)
        span = words[0].start, words[-1].end
        swallowed = [x.field for x in self.pieces if x.field and span[0] <= x.span[0] < span[1]]
        is_needed = any(w.after == "|" for w in words[1:]) or any(
            swallowed.count(x) == len(self.pieces_of(x)) for x in swallowed
        )
        if (purpose or is_apart) and not is_needed and self.may_be_a_note(span):
            self._replace(NOTE, *span)

    def may_be_a_note(self, span: tuple[int, int]) -> bool:
        """Tell whether none of these words may have been meant to do something."""
        folded = self.typed.folded[span[0] : span[1]]
        if _OF_AN_EFFECT.search(folded):
            return False
        unknown = [w.text for w in self._words if span[0] <= w.start < span[1] and not w.senses]
        doubted = [folded, *unknown[:1]]
        return not any(near_miss(words, self.words_known(words)) for words in doubted)

    def words_known(self, like: str) -> list[str]:
        """List the names and the words of this tag that ``like`` may be a slip for."""
        senses = self.grammar.forms_by_sense.keys() - {"little", "article", "of", "and"}
        spellings = self.bracket.lexicon.spellings
        words = (word for sense in sorted(senses) for word in spellings.get(sense, ()))
        return [*self.bracket.roster.resembling(like), *(x for x in words if len(x) > 2)]

    def separator_before(self, piece: Piece) -> str:
        at = self.pieces.index(piece)
        start = self.pieces[at - 1].span[1] if at else 0
        between = [word for word in self._words if start <= word.start <= piece.span[0]]
        marks = [word.after or ("," if "and" in word.senses else "") for word in between]
        return "|" if "|" in marks else max(marks)

    def pieces_of(self, field: Field[Any] | None) -> list[Piece]:
        return [piece for piece in self.pieces if piece.field is field]

    def has(self, field: Field[Any]) -> bool:
        return any(piece.field is field for piece in self.pieces)

    @property
    def unread(self) -> list[Piece]:
        return self.pieces_of(None)

    @property
    def fields_given(self) -> frozenset[str]:
        return frozenset(piece.field.name for piece in self.pieces if piece.field)

    @cached_property
    def own_characters(self) -> list[Character]:
        """A player's tag that names nobody is about their own character."""
        roster = self.bracket.roster
        if self.has(WHO) or WHO not in self.grammar.required or not roster.player_id:
            return []
        is_needed = self.fields_given.isdisjoint(WHO.unless)
        return characters.owned_by(roster.db, roster.player_id) if is_needed else []

    @cached_property
    def missing(self) -> list[Field[Any]]:
        return self._lacking

    @property
    def _lacking(self) -> list[Field[Any]]:
        if self.grammar.may_be_bare and all(piece.field is NOTE for piece in self.pieces):
            return []
        given = self.fields_given | ({WHO.name} if self.own_characters else set())
        return [x for x in self.grammar.required if given.isdisjoint((x.name, *x.unless))]

    @cached_property
    def doubled(self) -> list[tuple[Piece, Piece]]:
        """Return the pieces that give a field again, each after the one that gave it first."""
        single = (
            x for x in self.grammar.fields if not (x.repeats or x is WHO or x.lists_into == x.name)
        )
        return [pair for field in single for pair in pairwise(self.pieces_of(field))]

    @property
    def is_whole(self) -> bool:
        return not (self.unread or self.missing or self.doubled)

    @property
    def bearers(self) -> list[Bearers]:
        """Return those who bear each of its names, even if the rest cannot be read."""
        if own := self.own_characters:
            return [Bearers(Usage.NAME, tuple(each.id for each in own))]
        return [piece.get("name") for piece in self.pieces_of(WHO) if not piece.is_free]

    def all(self, field: Field[T]) -> list[T]:
        """Return the field's values. A ``GameError`` is pointed at the words that caused it."""
        values = []
        for piece in self.pieces_of(field):
            try:
                values.append(field.meaning(piece))
            except GameError as error:
                raise error.at(piece.span) from None
        return values

    def get(self, field: Field[T]) -> T | None:
        return next(iter(self.all(field)), None)

    def one(self, field: Field[T]) -> T:
        """Return the value of a required field."""
        return self.all(field)[0]

    @property
    def given(self) -> dict[str, Any]:
        """Return the values of each field by its name, for the fields that a rulebook makes."""
        fields = dict.fromkeys(piece.field for piece in self.pieces if piece.field)
        return {x.name: self.all(x) if x.repeats else self.one(x) for x in fields}

    def names(self, field: Field[Named] = WHO) -> list[Named]:
        if field is WHO and len(own := self.own_characters) == 1:
            return [Named(own[0].name, self.bearers[0])]
        return [each for named in self.all(field) for each in _one_by_one(named)]

    @property
    def note(self) -> str:
        return self.get(NOTE) or ""


def _one_by_one(named: Named) -> Iterator[Named]:
    if named.bearers is None or not named.bearers.is_everyone:
        yield named
        return
    # With nobody, it is refused when it runs: an earlier tag of the post may yet name someone.
    each: list[Bearers | None] = [Bearers(Usage.NAME, (id_,)) for id_ in named.bearers.ids]
    yield from (Named(named.spelling, one, named.count) for one in each or [None])


def directed(reading: Reading, amount: int) -> int:
    """Give an amount the sign of the tag's verb, as in "perd 8"."""
    direction = reading.get(DIRECTION)
    return amount if direction is None or amount < 0 else direction * amount
