"""Cutting a tag into pieces, each the longest thing that can be read where it starts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from forumbridge.folding import ATOM, WORD_END, fold_character, near_miss, tidy
from forumbridge.game.limits import MAX_NAME_LENGTH
from forumbridge.game.names.roster import Bearers, LooseNames, Roster
from forumbridge.game.names.spelling import ARTICLE, COUNT, SEPARATORS
from forumbridge.game.tags.fields import NOTE, QUOTED, WHO, AnyField, Field, NameField
from storage.names import Usage

FILLER = re.compile(
    rf"(?:de|du|des|pour|par|en|et|avec|difficulte|for|of|by|from|and|with|difficulty){WORD_END}"
    r"|d'|&|[.!]$"
)


class TagText:
    """Positions are those of ``folded``."""

    def __init__(self, text: str) -> None:
        self.text = tidy(text)
        letters: list[str] = []
        self._origins: list[int] = []
        for index, character in enumerate(self.text):
            for letter in fold_character(character):
                if letter != " " or letters[-1:] != [" "]:
                    letters.append(letter)
                    self._origins.append(index)
        self._origins.append(len(self.text))
        self.folded = "".join(letters)

    def between(self, start: int, end: int) -> str:
        return self.text[self._origins[start] : self._origins[end]]

    def end_of(self, pattern: re.Pattern[str], start: int) -> int | None:
        """Return where ``pattern`` ends, if it matches the text as typed from ``start``."""
        match = pattern.match(self.text, self._origins[start])
        if match is None:
            return None
        return next(at for at, origin in enumerate(self._origins) if origin >= match.end())

    def rewritten(self, replacements: list[tuple[tuple[int, int], str]]) -> str:
        pieces, position = [], 0
        for (start, end), replacement in sorted(replacements, key=lambda item: item[0]):
            kept = self.between(position, start)
            pieces += [kept, replacement] if replacement else [kept.rstrip(" |;,")]
            position = end
        return "".join(pieces) + self.between(position, len(self.folded))


_GAP = re.compile(rf"[ {SEPARATORS}]*")
_SEPARATOR = re.compile(f"[{SEPARATORS}]")
_AND = re.compile(" (?:et|and|&) ")
_LIST_GOES_ON = re.compile(rf"[^|;]*(?:,|{_AND.pattern})[^|;]*")
_WORD = re.compile(rf" ?([^ {SEPARATORS}]+)")
_OWN_NUMBER = re.compile(rf" [0-9]+{WORD_END}")
_MORE_NUMBERS = re.compile(rf"(?:(?:,| et| and) ?[0-9]+{WORD_END})*")
# How Forumactif writes a mention.
_QUOTED_MENTION = re.compile(r'@ ?" ?([^"]*?) ?"')
_NAME_ROOM = re.compile(rf"[^{SEPARATORS}]{{0,{2 * MAX_NAME_LENGTH}}}")


@dataclass(frozen=True)
class Piece:
    field: AnyField | None  # None where nothing could be read
    start: int
    end: int
    name_span: tuple[int, int] = (0, 0)
    bearers: Bearers | None = None
    count: int | None = None
    by_second_pattern: bool = False


@dataclass(frozen=True)
class Scanner:
    typed: TagText
    fields: Sequence[AnyField]
    roster: Roster
    new_names: bool = False  # whether a name that nobody has is welcome
    second_reading: bool = False
    loose: bool = False  # whether articles, plurals, one word of a name and "tous" are read
    reason_at: int | None = None  # where a reason with no quotes starts

    def understood(self, position: int = 0, most: int = 20) -> list[Piece] | None:
        """Return the pieces, or None as soon as anything cannot be read or there are more than
        ``most``.
        """
        pieces: list[Piece] = []
        for piece in self.pieces(position, measure_unknown=False):
            if piece.field is None or len(pieces) == most:
                return None
            pieces.append(piece)
        return pieces

    def pieces(self, position: int = 0, measure_unknown: bool = True) -> Iterator[Piece]:
        folded = self.typed.folded
        filled: set[AnyField | None] = set()
        earlier: list[Piece] = []
        while (position := self._past(_GAP, position)) < len(folded):
            if position == self.reason_at:
                yield Piece(NOTE, position, len(folded))
                return
            piece = self._longest(position, filled)
            piece = self._free_text(position, piece, earlier) or piece
            if piece is None and (filler := self._filler(position)):
                position = filler.end()
                continue
            if self.new_names and (piece is None or piece.field is WHO):
                piece = self._new_name(position, piece)
            if piece is None:
                end = self._end_of_unknown(position) if measure_unknown else len(folded)
                piece = Piece(None, position, end)
            piece = self._with_count(piece) if piece.field is WHO else piece
            filled.add(piece.field)
            earlier.append(piece)
            position = piece.end
            yield piece

    def _filler(self, position: int) -> re.Match[str] | None:
        article = ARTICLE.match(self.typed.folded, position) if self.loose else None
        return FILLER.match(self.typed.folded, position) or article

    def _past(self, pattern: re.Pattern[str], position: int) -> int:
        match = pattern.match(self.typed.folded, position)
        return match.end() if match else position

    def _free_text(self, start: int, read: Piece | None, earlier: list[Piece]) -> Piece | None:
        """Read free text after the names, where no other field is read.

        If it repeats, commas part them.
        """
        field = next((f for f in self.fields if isinstance(f, Field) and f.is_free_text), None)
        if not (field and earlier and self.second_reading):
            return None
        folded, first = self.typed.folded, earlier[0]
        last = next((piece for piece in reversed(earlier) if piece.field is field), None)
        if last and not (field.repeats and _LIST_GOES_ON.fullmatch(folded, last.end, start)):
            return None
        before = folded[earlier[-1].end : start].strip()
        if not before.endswith("|"):
            goes_on_listing = not last and (
                before in ("et", "and", "&") or (before == "," and read and read.field is WHO)
            )
            if goes_on_listing or (read is None and FILLER.match(folded, start)):
                return None
        # "[Vente de Kaël aux Hutts]" is a story's title, and "[objet Kaël corde]" a tag.
        is_terse = self.typed.text[:1].islower() and len(folded[: first.start].split()) == 1
        if not (is_terse or _SEPARATOR.search(folded, first.end, start)):
            return None
        end = self._end_of_free_text(start, field)
        if read and read.field is not WHO and (read.field is not field or read.end >= end):
            return None
        if read and read.field is field and _AND.match(folded, read.end):
            return None
        return Piece(field, start, end)

    def _end_of_free_text(self, start: int, field: AnyField) -> int:
        """A name is part of it, and so is the number in "corde 10 m"."""
        folded = self.typed.folded
        end = position = max(start + 1, self._past(_WORD, start))
        while word := _WORD.match(folded, position):
            following = self._longest(word.start(1), set())
            if following and following.field not in (WHO, field):
                after = _WORD.match(folded, following.end)
                is_last = after is None or self._longest(after.start(1), set())
                if is_last or isinstance(following.field, NameField):
                    break
            position = word.end()
            end = end if FILLER.fullmatch(word[1]) else position
        return end

    def _longest(self, start: int, filled: set[AnyField | None]) -> Piece | None:
        found = [piece for field in self.fields if (piece := self._read(field, start))]
        if FILLER.match(self.typed.folded, start):
            found = [p for p in found if p.end > self._past(FILLER, start) or p.bearers is None]

        def merit(piece: Piece) -> tuple[int, bool, bool, int]:
            # "Tir" is the skill, even if it is also somebody's first name.
            is_firm, is_field = not piece.by_second_pattern, isinstance(piece.field, Field)
            if piece.bearers and piece.bearers.is_everyone and WHO not in filled:
                return piece.end, True, True, 2
            if piece.bearers and piece.bearers.is_word and WHO in filled:
                is_firm = piece.field is not WHO
            if self.second_reading and WHO not in filled and piece.bearers:
                # A new rulebook may have given a skill the very name of a character.
                is_field = piece.bearers.usage in (Usage.NAME, Usage.ALIAS)
                return piece.end, True, is_field, 2
            return piece.end, is_firm, is_field, piece.field not in filled

        return max(found, key=merit, default=None)

    def _read(self, field: AnyField, start: int) -> Piece | None:
        if field is NOTE:
            end = self.typed.end_of(QUOTED, start)
            return Piece(field, start, end) if end and end > start else None
        match = field.regex.match(self.typed.folded, start)
        second = field.second_regex.match(self.typed.folded, start) if self.second_reading else None
        if second and second.end() > (match.end() if match else start):
            if isinstance(field, Field):
                return Piece(field, start, second.end(), by_second_pattern=True)
            match = second
        if match is None:
            return None
        if isinstance(field, NameField):
            return self._name(field, start, match.end())
        return Piece(field, start, match.end())

    @cached_property
    def _opening_no_name(self) -> set[str]:
        """Find the words that start no name, in one look-up for the whole tag."""
        return self.roster.opening_none(ATOM.findall(self.typed.folded))

    @cached_property
    def _loose_names(self) -> LooseNames:
        return LooseNames(self.roster, ATOM.findall(self.typed.folded))

    def _name(self, field: NameField, start: int, name_start: int) -> Piece | None:
        piece = self._known_name(field, start, name_start)
        if piece or not self.loose:
            return piece
        if quoted := _QUOTED_MENTION.match(self.typed.folded, name_start):
            piece = self._known_name(field, start, quoted.start(1))
            is_whole = piece is not None and piece.end == quoted.end(1)
            return replace(piece, end=quoted.end()) if piece and is_whole else None
        for _ in range(2):  # as in "le @Wampa"
            if article := ARTICLE.match(self.typed.folded, name_start):
                name_start = article.end()
                piece = piece or self._known_name(field, start, name_start)
        return piece

    def _known_name(self, field: NameField, start: int, name_start: int) -> Piece | None:
        folded = self.typed.folded
        first = ATOM.search(folded, name_start)
        if first is None or (first[0] in self._opening_no_name and not self.loose):
            return None
        ends: dict[str, int] = {}
        atoms: list[str] = []
        for atom in ATOM.finditer(folded, name_start, self._past(_NAME_ROOM, name_start)):
            atoms.append(atom[0])
            if not (atom[0][-1].isalnum() and folded[atom.end() : atom.end() + 1].isalnum()):
                ends[" ".join(atoms)] = atom.end()
        found = {} if first[0] in self._opening_no_name else self.roster.among(list(ends))
        for key in ends if self.loose else ():
            if key not in found and (loosely := self._loose_names.find(key)):
                found[key] = loosely
        if not found:
            return None
        key = max(found, key=len)
        end = self._past_wrong_number(ends[key], found[key].usage)
        bearers = found[key] if end == ends[key] else None
        return Piece(field, start, end, (name_start, end), bearers)

    def _past_wrong_number(self, end: int, usage: Usage) -> int:
        """Neither "Trooper 7" among five nor "Trooper 1, 2" may pass for a name and a bonus."""
        has_bars = "|" in self.typed.folded
        if usage is Usage.BATCH and (has_bars or all(f.name != "amount" for f in self.fields)):
            return self._past(_OWN_NUMBER, end)
        if usage is Usage.TOPIC_NPC and has_bars:
            return self._past(_MORE_NUMBERS, end)
        return end

    def _end_of_unknown(self, start: int, numbers_too: bool = False) -> int:
        """Find the end of unknown words: the next thing that can be read, less the small words
        before it.
        """
        folded = self.typed.folded
        end = position = max(start + 1, self._past(_WORD, start))
        while word := _WORD.match(folded, position):
            if numbers_too and COUNT.match(folded, position):
                break
            following = self._longest(word.start(1), set())
            part_of_name = numbers_too and word[1].isdigit() and position == end
            if following and not (part_of_name and following.end == word.end()):
                break
            position = word.end()
            end = end if FILLER.fullmatch(word[1]) else position
        return end

    def _new_name(self, start: int, known: Piece | None) -> Piece:
        end = self._end_of_unknown(start, numbers_too=True)
        if known and known.end >= end:
            return known
        if known and known.bearers and known.bearers.usage in (Usage.NAME, Usage.ALIAS):
            # More likely a sheet's name and a typo than somebody new.
            return known
        return Piece(WHO, start, end, (start, end))

    def _with_count(self, piece: Piece) -> Piece:
        match = COUNT.match(self.typed.folded, piece.end)
        return replace(piece, end=match.end(), count=int(match[1])) if match else piece


_SEPARATORS_BEFORE_A_REASON = re.compile(r" ?[|;,:][ |;,:]*")
_BEFORE_A_PURPOSE = re.compile(r" (?=(?:pour|for) )")
_AMOUNTS = ("amount", "count", "price")
_LAST_BAR = re.compile(r"\| ?(?=[^|]+$)")
_WORDS = re.compile(r"[^\W\d_]{3,}")


def reason_at(scanner: Scanner, start: int) -> int | None:
    """Find where a reason with no quotes starts: in the last field, after the amount, in lower
    case.
    """
    if NOTE not in scanner.fields:
        return None
    typed, pieces = scanner.typed, list(scanner.pieces(start))
    amount = next((each for each in pieces if each.field and each.field.name in _AMOUNTS), None)
    if amount is None:
        return None
    # The item may follow its count.
    items = [each for each in pieces if isinstance(each.field, Field) and each.field.is_free_text]
    amount = max((amount, *items), key=lambda each: each.end)
    stray = next((each for each in pieces if not each.field and each.start >= amount.end), None)
    if stray is None:
        return None
    gaps = [
        *_LAST_BAR.finditer(typed.folded, amount.end),
        *reversed([*_SEPARATORS_BEFORE_A_REASON.finditer(typed.folded, amount.end, stray.start)]),
        *filter(None, [_BEFORE_A_PURPOSE.match(typed.folded, amount.end)]),
    ]
    if not gaps or not typed.between(gaps[0].end(), len(typed.folded))[:1].islower():
        return None
    return None if _may_be_a_field(scanner, gaps[0].end()) else gaps[0].end()


def _may_be_a_field(scanner: Scanner, start: int) -> bool:
    """Tell whether words may be a field, as "brutt" may.

    Taken for a reason, they would do nothing.
    """
    text, pieces = scanner.typed.folded[start:].strip(), list(scanner.pieces(start))
    if not pieces or pieces[0].field:
        return True
    if any(isinstance(each.field, Field) and each.field.words for each in pieces):
        return True
    first = scanner.typed.folded[pieces[0].start : pieces[0].end]
    if near_miss(first, scanner.roster.resembling(first)):
        return True
    words = [word for field in scanner.fields if isinstance(field, Field) for word in field.words]
    return any(near_miss(part, words) for part in (text, *_WORDS.findall(text)[:1]))
