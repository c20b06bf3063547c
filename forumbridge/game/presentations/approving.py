"""Making a sheet from a presentation, for the tag and for the admin page alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import Result
from forumbridge.game.commands.sheets import editing
from forumbridge.game.commands.sheets.editing import SheetEdit
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.presentations.reading import Found, folded, read_presentation
from forumbridge.game.text.folding import ATOM, tidy
from forumbridge.game.text.phrases import quoted
from forumbridge.game.text.vocabulary import label_of
from rules.rulebook import Rulebook
from rules.sheet import Stat, stat_named
from storage.sheets.characters import Character

_SHOWN = 100


@dataclass(frozen=True)
class Approved(Result):
    character: Character
    player: str
    # Each with its place in the rulebook, from 1, so that a restore can tell two sheets apart.
    values: tuple[tuple[int, int], ...]
    unread: tuple[str, ...]


def shortened(line: str) -> str:
    return line if len(line) <= _SHOWN else line[:_SHOWN] + "…"


def _check_is_named(name: str, text: str) -> None:
    """Word by word, since a presentation often gives the first name and the surname apart."""
    if not {word for word in ATOM.findall(folded(name)) if word.isalpha()} <= set(
        ATOM.findall(folded(text))
    ):
        raise refusal(
            "{name} ne figure pas dans la présentation. Écrivez le nom comme elle l'écrit.",
            "{name} is not in the presentation. Write the name as it does.",
            name=quoted(name),
        ).about("name")


def _fault(each: Found, first: Found, rulebook: Rulebook) -> GameError | None:
    label, most = label_of(each.key, rulebook), rulebook.abilities[each.key].max
    if each.value != first.value:
        return refusal(
            "La présentation donne deux valeurs en {label} : {first} et {second}.",
            "The presentation gives two values for {label}: {first} and {second}.",
            label=label,
            first=quoted(shortened(first.line)),
            second=quoted(shortened(each.line)),
        )
    if not 0 <= each.value <= most:
        return refusal(
            "{label} va de 0 à {most}, et la présentation dit {line}.",
            "{label} goes from 0 to {most}, and the presentation says {line}.",
            label=label,
            most=most,
            line=quoted(shortened(each.line)),
        )
    return None


def _stats(found: Sequence[Found], rulebook: Rulebook) -> dict[Stat, int]:
    first: dict[str, Found] = {}
    faults: dict[str, GameError] = {}
    for each in found:
        if fault := _fault(each, first.setdefault(each.key, each), rulebook):
            faults.setdefault(each.key, fault.about("text"))
    editing.refuse(list(faults.values()))
    return {stat_named(key): each.value for key, each in first.items()}


def approve(
    context: CommandContext, name: str, text: str, owner_id: int | None, player: str = ""
) -> Approved:
    """The caller checks the new name against the others, in the same transaction."""
    name, rulebook = tidy(name.title() if name.islower() else name), context.rulebook
    _check_is_named(name, text)
    read = read_presentation(text, rulebook)
    stats = _stats(read.found, rulebook)
    character = editing.create(context, SheetEdit(name=name, owner_id=owner_id, stats=stats))
    values = tuple((n, stats[key]) for n, key in enumerate(rulebook.abilities, 1) if key in stats)
    return Approved(character, player, values, tuple(map(shortened, read.unread)))
