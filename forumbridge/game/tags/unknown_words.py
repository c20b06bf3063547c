"""Why some words of a tag could not be read, and what to offer in their place.

The GM will copy an offer, so it must do what they meant, or not be made.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from forumbridge.folding import fold, near_miss, nearest
from forumbridge.game.errors import GameError
from forumbridge.game.names.ownership import why_absent
from forumbridge.game.names.spelling import ARTICLE, SEPARATORS
from forumbridge.game.tags.fields import NOTE, WHO, AnyField, Field, NameField
from forumbridge.game.tags.scanning import Piece, Scanner
from forumbridge.language import Language, Text
from forumbridge.phrases import Value, as_text, joined, phrase, quoted
from rules.rulebook import Rulebook
from storage import rulebooks

_MOST_LISTED = 30
_TWINS = (
    *(Text("à partager", "split"), Text("chacun", "each"), Text("tout", "all")),
    *(Text("brut", "raw"), Text("sur", "on"), Text("vers", "to"), Text("fin", "end")),
    *(Text("Tir", "Ranged"), Text("prix", "price"), Text("contre", "against")),
)
# Words that announce an effect, and that a note would silence.
_OF_AN_EFFECT = re.compile(
    r"[0-9]|\b(?:degats?|dommages?|damages?|bruts?|raw|pv|hp|xp|credits?|bonus|malus|penalite"
    r"|penalty|mod|(?:des|dis)?ad?vantages?|doubles?|moitie|half|critiques?|critical)\b"
)


def _names(rulebook: Rulebook) -> list[Text]:
    things = [*rulebook.abilities.values(), *rulebook.difficulties.values()]
    return [*(as_text(each.name) for each in (*things, *rulebook.checks.values())), *_TWINS]


def in_language(word: str, rulebook: Rulebook, language: Language) -> str:
    """Translate a word of the game. A number after it stays, as in "Stealth 10"."""
    stem = word.rstrip("0123456789 ") or word
    names = _names(rulebook)
    if any(fold(name.say(language)) == fold(stem) for name in names):
        return word
    twin = next((name for name in names if fold(stem) in (fold(name.fr), fold(name.en))), None)
    return twin.say(language) + word[len(stem) :] if twin else word


def choose_from(options: Iterable[Value]) -> Text:
    listed = list(dict.fromkeys(options))
    shown = joined(", ", [*listed[:_MOST_LISTED], *["…"][: len(listed) > _MOST_LISTED]])
    return phrase("Au choix : {all}.", "Choose from: {all}.", all=shown)


def options_of(field: AnyField, rulebook: Rulebook) -> list[Text]:
    """List a field's options, each once and by its name."""
    if not isinstance(field, Field):
        return []
    words = {fold(word) for word in (*field.words, *field.second_words)}
    named = [name for name in _names(rulebook) if fold(name.fr) in words]
    return [name for name in named if name not in _TWINS] or named


def may_be_a_note(typed: str, fields: Sequence[AnyField]) -> bool:
    """Tell whether none of its words may have been meant to do something."""
    words = fold(typed).split()
    if _OF_AN_EFFECT.search(" ".join(words)):
        return False
    of_fields = [word for field in fields for word in field.words]
    return not any(near_miss(word, of_fields) for word in words if len(word) > 4)


_STRAY_PUNCTUATION = re.compile(r"[-–—/\\.·>()]+")


def _without_article(typed: str) -> str:
    article = ARTICLE.match(fold(typed))
    return fold(typed)[article.end() :] if article else typed


class NearMiss(GameError):
    pass


@dataclass
class UnknownWords:
    """For one tag. A required field leaves ``missing`` once an unknown word is taken for it."""

    scanner: Scanner
    pieces: Sequence[Piece]
    language: Language
    missing: list[AnyField]
    may_lack_name: bool  # the tag may do without a name, yet an unknown word is most likely one

    @property
    def has_target(self) -> bool:
        return any(isinstance(p.field, NameField) and p.field.prefix for p in self.pieces)

    def words(self) -> list[str]:
        return [word for field in self.scanner.fields for word in self._words_of(field)]

    def _words_of(self, field: AnyField) -> tuple[str, ...]:
        if self.scanner.second_reading and isinstance(field, Field):
            return field.words + field.second_words
        return field.words

    @property
    def _rulebook(self) -> Rulebook:
        return rulebooks.current(self.scanner.roster.db)

    def explain(self, piece: Piece, has_note: bool) -> GameError:
        typed = self.scanner.typed.between(piece.start, piece.end)
        if _STRAY_PUNCTUATION.fullmatch(typed):
            text = phrase(
                "{typed} ne sépare pas les champs. Utilisez une barre | ou une virgule.",
                "{typed} does not separate fields. Use a bar | or a comma.",
                typed=quoted(typed),
            )
            return GameError(text, fix="|")
        prefix, rest = self._split_prefix(typed)
        if absent := why_absent(self.scanner.roster, rest):
            self._drop_missing(rest, bool(prefix), is_name=True)
            return absent
        roster = self.scanner.roster
        names = [
            *roster.resembling(rest),
            *(roster.words_like(rest) if self.scanner.loose else ()),
        ]
        firm = [word for field in self.scanner.fields for word in field.words]
        # A rulebook's other words are many and short, so only a close one is offered.
        guess = None if prefix else nearest(rest, [*names, *self.words()], 0.87)
        among = names if prefix or self.may_lack_name else [*names, *firm]
        guess = guess or near_miss(rest, among) or near_miss(_without_article(rest), among)
        guess = guess or self._near_miss_after(prefix, rest)
        if guess is not None and guess != typed:
            self._drop_missing(guess, bool(prefix), guess in names)
            guess = guess if guess in names else in_language(guess, self._rulebook, self.language)
            text = phrase(
                "{typed} n'est pas reconnu. Vouliez-vous dire {guess} ?",
                "{typed} is not known. Did you mean {guess}?",
                typed=quoted(rest),
                guess=guess,
            )
            return NearMiss(text, fix=prefix + guess)
        if prefix or self.may_lack_name or self.missing:
            return self._unknown_as(
                WHO if prefix or self.may_lack_name else self.missing.pop(0), rest
            )
        text = phrase(
            "{typed} n'est pas un champ de cette balise.",
            "{typed} is not a field of this tag.",
            typed=quoted(typed),
        )
        hint = Text("Une note s'écrit entre guillemets.", "A note goes in quotes.")
        takes_a_note = NOTE in self.scanner.fields and not has_note
        # Beside a target, a lone word may well be the weapon.
        is_apart = self.fills_a_field(piece) and (" " in typed or not self.has_target)
        if takes_a_note and is_apart and may_be_a_note(typed, self.scanner.fields):
            return GameError(text + hint, fix='"' + typed.strip('"«»“” ') + '"')
        text += choose_from(field.label for field in self.scanner.fields)
        return GameError(text + hint if takes_a_note else text)

    def _near_miss_after(self, prefix: str, typed: str) -> str | None:
        """``contre`` may go on with a skill, as well as with a name."""
        guess = near_miss(typed, self.words()) if prefix else None
        fields = (field for field in self.scanner.fields if isinstance(field, Field))
        is_read = guess and any(f.second_regex.fullmatch(fold(prefix + guess)) for f in fields)
        return guess if is_read else None

    def fills_a_field(self, piece: Piece) -> bool:
        folded = self.scanner.typed.folded
        before, after = folded[: piece.start].rstrip()[-1:], folded[piece.end :].lstrip()[:1]
        return before in SEPARATORS and after in SEPARATORS

    def _split_prefix(self, typed: str) -> tuple[str, str]:
        """``sur Miro`` is a near miss of a name, after a word that is right."""
        first, _, rest = typed.partition(" ")
        for field in self.scanner.fields:
            if rest and isinstance(field, NameField) and first.casefold() in field.words:
                self.missing = [other for other in self.missing if other is not field]
                return first + " ", rest
        return "", typed

    def _drop_missing(self, guess: str, prefixed: bool, is_name: bool) -> None:
        """A field that was only misspelt is not also reported as missing."""
        meant = {field.name for field in self.scanner.fields if guess in self._words_of(field)}
        meant |= {WHO.name} if is_name else set()
        self.missing = [
            field
            for field in self.missing
            if prefixed or meant.isdisjoint((field.name, *field.unless))
        ]

    def _unknown_as(self, field: AnyField, typed: str) -> GameError:
        if isinstance(field, NameField):
            text = phrase(
                "Personne ne s'appelle {typed}. Créez sa fiche, ou déclarez ce PNJ avec « pnj ».",
                "Nobody is called {typed}. Create the sheet, or declare this NPC with “npc”.",
                typed=quoted(typed),
            )
            hint = Text(
                "Pour un simple jet, « rang 10 » suffit.", "For a plain roll, “rank 10” is enough."
            )
            takes_a_rank = any(each.name == "rank" for each in self.scanner.fields)
            return GameError(text + hint if takes_a_rank else text)
        text = phrase(
            "{typed} n'est pas reconnu pour le champ « {label} ».",
            "{typed} is not understood as the field “{label}”.",
            typed=quoted(typed),
            label=field.label,
        )
        options = options_of(field, self._rulebook)
        return GameError(text + choose_from(options) if options else text)
