"""A tag read into the values of its fields, or into what is wrong with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from forumbridge.folding import nearest
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.names.roster import Bearers
from forumbridge.game.tags.fields import NOTE, WHO, AnyField, Field, Named, NameField
from forumbridge.game.tags.scanning import Piece, Scanner
from forumbridge.game.tags.unknown_words import NearMiss, UnknownWords, choose_from
from forumbridge.language import Language, Text
from forumbridge.phrases import phrase, quoted
from storage import characters
from storage.names import Usage

T = TypeVar("T")
Regroup = Callable[[str, Sequence[Piece]], list[Piece]]
# Enough to mend a tag, and a bound on the search for near misses.
_MOST_FAULTS = 4


@dataclass(frozen=True)
class Fault:
    text: Text
    span: tuple[int, int] | None = None
    fix: str | None = None  # what to write in that span
    is_near_miss: bool = False


class Reading:
    """A parsed tag: the value of each field, and ``faults`` for what could not be read."""

    def __init__(
        self,
        scanner: Scanner,
        start: int,
        required: Sequence[AnyField],
        language: Language,
        fields_of_all_tags: Sequence[AnyField] = (),
        is_trial: bool = False,
        regroup: Regroup | None = None,
    ) -> None:
        self.typed = scanner.typed
        self.fields_of_all_tags = fields_of_all_tags
        self.faults: list[Fault] = []
        self._scanner = scanner
        self._language = language
        self._values: dict[AnyField, list[object]] = {}
        self._pieces: dict[AnyField, list[Piece]] = {}
        pieces = list(scanner.pieces(start))
        self.pieces = pieces = regroup(self.typed.folded, pieces) if regroup else pieces
        present = {piece.field for piece in pieces}
        names = {field.name for field in present if field}
        missing = [
            field for field in required if field not in present and names.isdisjoint(field.unless)
        ]
        may_lack_name = WHO in required and WHO not in (*present, *missing)
        self._unknown = UnknownWords(scanner, pieces, language, missing, may_lack_name)
        self.fields_given = frozenset(names)
        # Of each name that somebody has, even past a fault.
        self.bearers = [each.bearers for each in pieces if each.field is WHO and each.bearers]
        if WHO in self._unknown.missing and None not in present:
            self._take_own_character()
        # A first reading that fails is followed by a second, so its faults need no words.
        if is_trial and (None in present or self._unknown.missing):
            self.faults.append(Fault(Text("", "")))
            return
        for previous, piece in zip([None, *pieces], pieces, strict=False):
            if len(self.faults) < _MOST_FAULTS:
                self._take(piece, previous)
        self.faults += [self._lack(field) for field in self._unknown.missing]

    def _take_own_character(self) -> None:
        roster = self._scanner.roster
        own = characters.owned_by(roster.db, roster.player_id) if roster.player_id else []
        if not own:
            return
        self._unknown.missing.remove(WHO)
        self.bearers = [Bearers(Usage.NAME, tuple(each.id for each in own))]
        if len(own) == 1:
            self._values[WHO] = [Named(own[0].name, self.bearers[0])]
            return
        text = Text("Nommez l'un de vos personnages.", "Name one of your characters.")
        end = len(self.typed.folded)
        hint = choose_from(each.name for each in own)
        self.faults.append(Fault(text + hint, (end, end), f" | {own[0].name}"))

    @property
    def lacks_a_field(self) -> bool:
        return bool(self._unknown.missing)

    def all(self, field: Field[T]) -> list[T]:
        return cast(list[T], self._values.get(field, []))

    def get(self, field: Field[T]) -> T | None:
        return next(iter(self.all(field)), None)

    def one(self, field: Field[T]) -> T:
        """Return the value of a required field."""
        return self.all(field)[0]

    @property
    def given(self) -> dict[str, Any]:
        """Return the values of each field by its name, for the fields that a rulebook makes."""
        return {
            field.name: values if field.repeats else values[0]
            for field, values in self._values.items()
            if isinstance(field, Field)
        }

    def names(self, field: NameField = WHO) -> list[Named]:
        return cast(list[Named], self._values.get(field, []))

    @property
    def note(self) -> str:
        return self.get(NOTE) or ""

    def fault_of(self, error: GameError) -> Fault:
        """Point an error of the rules at the field that caused it."""
        for field, pieces in self._pieces.items():
            if field.name == error.field:
                return Fault(error.text, (pieces[0].start, pieces[0].end), error.fix)
        return Fault(error.text)

    def _text(self, piece: Piece) -> str:
        return self.typed.between(piece.start, piece.end)

    def _take(self, piece: Piece, previous: Piece | None) -> None:
        field = piece.field
        try:
            if field is None or self._is_stray_name(piece, previous):
                raise self._unknown.explain(piece, has_note=NOTE in self._pieces)
            self._check_single(field, piece, previous)
            self._check_apart(piece, previous)
            values = self._meanings(field, piece)
            self._values.setdefault(field, []).extend(values)
            self._pieces.setdefault(field, []).append(piece)
        except GameError as error:
            is_near_miss = isinstance(error, NearMiss)
            self.faults.append(Fault(error.text, (piece.start, piece.end), error.fix, is_near_miss))

    def _meanings(self, field: AnyField, piece: Piece) -> Sequence[object]:
        if piece.start == self._scanner.reason_at:
            return [self._text(piece).strip()]
        if not isinstance(field, NameField):
            return [field.meaning(self._text(piece))]
        spelling, bearers = self.typed.between(*piece.name_span), piece.bearers
        if bearers is None or not bearers.is_everyone:
            return [Named((bearers and bearers.spelling) or spelling, bearers, piece.count)]
        # With nobody, it is refused when it runs: an earlier tag of the post may yet name someone.
        each: list[Bearers | None] = [Bearers(Usage.NAME, (id_,)) for id_ in bearers.ids]
        return [Named(spelling, one, piece.count) for one in each or [None]]

    def _check_apart(self, piece: Piece, previous: Piece | None) -> None:
        """ "Mira Dorn" is a slip, and not Mira and Kaël Dorn."""
        if not (piece.field is WHO and piece.bearers and previous and previous.bearers):
            return
        is_joined = not self.typed.folded[previous.end : piece.start].strip()
        if is_joined and (piece.bearers.is_word or previous.bearers.is_word):
            raise refusal(
                "{typed} n'est pas un nom. S'il y en a deux, séparez-les par une virgule.",
                "{typed} is not a name. If these are two, put a comma between them.",
                typed=quoted(self.typed.between(previous.start, piece.end)),
            )

    def _is_stray_name(self, piece: Piece, previous: Piece | None) -> bool:
        """Where new names are welcome, a mistyped field must not pass for one more."""
        if piece.field is not WHO or piece.bearers or WHO not in self._pieces:
            return False
        if previous is None or previous.field is not WHO:
            return True
        between = self.typed.folded[previous.end : piece.start]
        return "|" in between or nearest(self._text(piece), self._unknown.words(), 0.75) is not None

    def _check_single(self, field: AnyField, piece: Piece, previous: Piece | None) -> None:
        is_listed = isinstance(field, NameField) and not field.prefix
        in_a_list = is_listed and previous is not None and previous.field in (field, None)
        if field not in self._pieces or in_a_list or (isinstance(field, Field) and field.repeats):
            return
        text = phrase(
            "Le champ « {label} » est donné deux fois : {first} et {second}.",
            "The field “{label}” is given twice: {first} and {second}.",
            label=field.label,
            first=quoted(self._text(self._pieces[field][0])),
            second=quoted(self._text(piece)),
        )
        if isinstance(field, Field) and field.after_a_target and self._unknown.has_target:
            word = field.after_a_target.say(self._language)
            raise GameError(text, fix=f"{word} {self._text(piece)}")
        # "pour Mira" was meant to say something, and "pour" alone would be left.
        is_in_a_phrase = isinstance(field, NameField) and not self._unknown.fills_a_field(piece)
        raise GameError(text, fix=None if is_in_a_phrase else "")

    def _lack(self, field: AnyField) -> Fault:
        text = phrase(
            "Il manque le champ « {label} ».", "The field “{label}” is missing.", label=field.label
        )
        if isinstance(field, NameField) or field.sample is None:
            return Fault(text)
        end = len(self.typed.folded)
        return Fault(text, (end, end), f" | {field.sample.say(self._language)}")
