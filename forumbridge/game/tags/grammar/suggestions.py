"""What a refusal offers. The GM will copy it, so it must do what they meant, or not be offered."""

import re
from collections.abc import Iterable, Sequence

from forumbridge.game.tags.grammar.field import AnyField, Field
from forumbridge.game.text.folding import fold, near_miss
from forumbridge.game.text.phrases import Value, as_text, joined, phrase
from forumbridge.language import Language, Text
from rules.rulebook import Rulebook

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
    """A number after it stays, as in "Stealth 10"."""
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
    """Each once, by its name."""
    if not isinstance(field, Field):
        return []
    words = {fold(word) for word in (*field.words, *field.second_words)}
    named = [name for name in _names(rulebook) if fold(name.fr) in words]
    return [name for name in named if name not in _TWINS] or named


def may_be_a_note(typed: str, fields: Sequence[AnyField]) -> bool:
    """Whether none of its words may have been meant to do something."""
    words = fold(typed).split()
    if _OF_AN_EFFECT.search(" ".join(words)):
        return False
    of_fields = [word for field in fields for word in field.words]
    return not any(near_miss(word, of_fields) for word in words if len(word) > 4)
