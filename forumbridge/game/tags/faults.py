"""Why a reading is not whole, in everyday words, and what to offer in its place.

The GM will copy an offer, so it must do what they meant, or not be made.
"""

from collections.abc import Iterator
from itertools import pairwise

from forumbridge.folding import fold, near_miss
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.names.ownership import why_absent
from forumbridge.game.tags.fields import NOTE, WHO, Piece
from forumbridge.game.tags.reading import Reading
from forumbridge.language import Language, Text
from forumbridge.phrases import as_text, phrase, quoted
from rules.rulebook import Rulebook
from storage import rulebooks
from storage.names import Usage


def fault_in(reading: Reading, language: Language) -> GameError | None:
    """Return the first thing that is wrong with its words, with the place where it stands."""
    if run := next(iter(reading.unread), None):
        return _unknown(reading, run, language)
    for error in _slips_between_names(reading):
        return error
    for first, again in reading.doubled:
        return refusal(
            "{first} and {again} both give {label}: keep one.",
            first=quoted(first.text),
            again=quoted(again.text),
            label=first.field.label if first.field else "",
        )
    for field in reading.missing:
        return refusal("The tag lacks {label}.", label=field.label)
    if len(own := reading.own_characters) > 1:
        end = len(reading.typed.folded)
        error = refusal("Name one of your characters.")
        return error.either(*(f" | {each.name}" for each in own[:3])).at((end, end))
    return None


def slip_in(reading: Reading, run: Piece) -> tuple[str, tuple[int, int]] | None:
    """Find the known word that these unread ones are a slip for, and the words that it replaces."""
    words = [word for word in run.words if not word.senses or "name" in word.senses]
    tried = [run.span, *((word.start, word.end) for word in words[:2] if len(run.words) > 1)]
    if words and len(run.words) > 1:
        tried.insert(1, (words[0].start, run.span[1]))
    # The slip may be in one word of two, as in "premier secour" or "Kaël Dron".
    at = reading.pieces.index(run)
    for left, right in pairwise(reading.pieces[max(at - 1, 0) : at + 2]):
        if not reading.separator_before(right):
            tried.insert(0, (left.span[0], right.span[1]))
    for span in dict.fromkeys(tried):
        typed = reading.typed.between(*span)
        guess = near_miss(typed, reading.words_known(typed))
        is_as_long = guess and len(guess.split()) >= len(typed.split()) - (span == run.span)
        if guess and is_as_long and fold(guess) != fold(typed):
            return guess, span
    return None


def _unknown(reading: Reading, run: Piece, language: Language) -> GameError:
    roster, grammar = reading.bracket.roster, reading.grammar
    has_opening = len(run.words) > 1 and run.words[0].senses.keys() & {"on", "against", "to"}
    words = reading.typed.between(run.words[bool(has_opening)].start, run.span[1])
    if absent := why_absent(roster, words):
        return absent
    if slip := slip_in(reading, run):
        guess = in_language(slip[0], rulebooks.current(roster.db), language)
        return GameError(did_you_mean(reading.typed.between(*slip[1]), guess), fix=guess).at(
            slip[1]
        )
    if all(word.senses for word in run.words):
        return refusal("{typed} has no place in this tag.", typed=quoted(run.text))
    if has_opening or (not reading.has(WHO) and WHO in grammar.fields and run is reading.pieces[0]):
        return nobody_called(
            words, takes_a_rank="rank" in grammar.new_names_with and not has_opening
        )
    if any(field.name == "skill" for field in reading.missing):
        return refusal("{typed} is not a skill of this game.", typed=quoted(run.text))
    run = _whole_part(reading, run)
    error = refusal("{typed} is not understood.", typed=quoted(run.text))
    takes_a_note = NOTE in grammar.fields and not reading.has(NOTE) and not reading.missing
    is_apart = run.words[0].after and " " in run.text
    if takes_a_note and is_apart and reading.may_be_a_note(run.span):
        hint = phrase("A note goes in quotes.")
        return GameError(error.text + hint, fix=f'"{run.text}"').at(run.span)
    return error


def _whole_part(reading: Reading, run: Piece) -> Piece:
    """Widen unread words to the separators around them, if nothing else is read there."""
    words = reading.bracket.words
    start = max((w.start for w in words if w.after and w.start <= run.span[0]), default=run.span[0])
    is_alone = all(x is run or not start <= x.span[0] < run.span[0] for x in reading.pieces)
    return reading.piece(None, start, run.span[1]) if is_alone else run


def nobody_called(name: str, takes_a_rank: bool = False) -> GameError:
    hint = phrase("Create the sheet, or declare this NPC with “npc”.")
    if takes_a_rank:
        hint = phrase("With no sheet, add their rank, such as “rank 10”.")
    text = phrase("Nobody is called {name}.", name=quoted(name))
    return GameError(text + hint)


def _slips_between_names(reading: Reading) -> Iterator[GameError]:
    has_bars = reading.bracket.has_bars
    for before, piece in pairwise(reading.pieces):
        first = None if before.is_free else before.words[-1].senses.get("name")
        if first is None or piece.field is None:
            continue
        separator, both = reading.separator_before(piece), (before.span[0], piece.span[1])
        second = piece.get("name") if piece.field is before.field and not piece.is_free else None
        # "Mira Dorn" is a slip, and not Mira and Kaël Dorn.
        if second and not separator and (first.is_word or second.is_word):
            yield refusal(
                "{typed} is not a name. If these are two, put a comma between them.",
                typed=quoted(reading.typed.between(*both)),
            )
        # Neither "Trooper 7" among five nor "Trooper 1, 2" may pass for a name and a figure.
        if len(piece.words) == 1 and piece.get("number"):
            is_member = first.usage is Usage.BATCH and not separator
            is_listed = first.usage is Usage.TOPIC_NPC and separator == "," and has_bars
            if is_listed or (is_member and (has_bars or piece.field.name != "amount")):
                yield nobody_called(reading.typed.between(*both))


def in_language(word: str, rulebook: Rulebook, language: Language) -> str:
    """Give a word of the game in the topic's language."""
    for _, thing in rulebook.things():
        if word in (thing.name.fr, thing.name.en):
            return as_text(thing.name).say(language)
    return word


def did_you_mean(typed: str, guess: str) -> Text:
    return phrase("{typed} is not known. Did you mean {guess}?", typed=quoted(typed), guess=guess)
