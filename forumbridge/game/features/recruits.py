"""Making a sheet from a recruit's presentation, for ``valider`` and the admin page alike."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from forumbridge.folding import ATOM, fold, tidy
from forumbridge.game.context import CommandContext
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.features import sheets
from forumbridge.game.features.presentations import (
    Found,
    PresentationRead,
    folded,
    read_presentation,
)
from forumbridge.game.features.sheets import SheetEdit, SheetShown
from forumbridge.game.limits import MAX_AMOUNT
from forumbridge.game.results import Lines, Result, quiet, verdict
from forumbridge.game.tags.definition import GM_ONLY, RunningPost, TagDefinition, example
from forumbridge.game.tags.fields import WHO
from forumbridge.game.tags.name_clashes import NameCheck
from forumbridge.game.tags.reading import Reading
from forumbridge.game.vocabulary import label_of
from forumbridge.phrases import joined, labelled, phrase, quoted
from rules.rulebook import Rulebook
from rules.sheet import Stat, Tally
from storage import scenes
from storage.characters import Character

_SHOWN = 100


@dataclass(frozen=True)
class Approved(Result):
    character: Character
    player: str
    # Each with its place in the rulebook, from 1, so that a restore can tell two sheets apart.
    values: tuple[tuple[int, int], ...]
    unread: tuple[str, ...]

    def lines(self) -> Lines:
        character, unread = self.character, self.unread
        if character.owner_id:
            player = labelled(phrase("player"), self.player or str(character.owner_id))
        else:
            player = phrase("no player")
        title = verdict(phrase("Sheet approved"), good=True)
        lines: Lines = [[title, " · ", player], *SheetShown(character).lines()]
        if character.sheet.rulebook.abilities and not self.values:
            lines.append([NOTHING_READ])
        if unread:
            shown = [quoted(line) for line in unread[:_MOST_UNREAD]]
            if more := len(unread) - len(shown):
                shown.append(phrase("and {n} more", n=more))
            lines.append([quiet(labelled(phrase("Not read"), joined(", ", shown)))])
        return lines

    def figures(self) -> Iterable[object]:
        return self.values


def shortened(line: str) -> str:
    return line if len(line) <= _SHOWN else line[:_SHOWN] + "…"


def _check_is_named(name: str, text: str) -> None:
    """Seek the name word by word, since a presentation often gives first name and surname apart."""
    if not {word for word in ATOM.findall(folded(name)) if word.isalpha()} <= set(
        ATOM.findall(folded(text))
    ):
        raise refusal(
            "{name} is not in the presentation. Write the name as it does.", name=quoted(name)
        ).about("name")


def _fault(each: Found, first: Found, rulebook: Rulebook) -> GameError | None:
    label, ability = label_of(each.key, rulebook), rulebook.abilities.get(each.key)
    least, most = (ability.min, ability.max) if ability else (0, MAX_AMOUNT)
    if each.value != first.value:
        return refusal(
            "The presentation gives two values for {label}: {first} and {second}.",
            label=label,
            first=quoted(shortened(first.line)),
            second=quoted(shortened(each.line)),
        )
    if not least <= each.value <= most:
        return refusal(
            "{label} goes from {least} to {most}, and the presentation says {line}.",
            least=least,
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
    sheets.refuse(list(faults.values()))
    return {key: each.value for key, each in first.items()}


def _check_is_clear(read: PresentationRead) -> None:
    if read.doubtful:
        raise refusal(
            "The bot cannot read {lines}. Have one name and its number written on each line, or "
            "make the sheet on the admin page, “From a presentation”.",
            lines=joined(", ", [quoted(shortened(line)) for line in read.doubtful[:3]]),
        ).about("text")


def approve(
    context: CommandContext,
    name: str,
    text: str,
    owner_id: int | None,
    player: str = "",
    picture: str = "",
) -> Approved:
    """The caller checks the new name against the others, in the same transaction."""
    name, rulebook = tidy(name.title() if name.islower() else name), context.rulebook
    _check_is_named(name, text)
    read = read_presentation(text, rulebook)
    _check_is_clear(read)
    stats = _stats(read.found, rulebook)
    edit = SheetEdit(name=name, owner_id=owner_id, faction=read.faction, stats=stats)
    edit = replace(edit, portrait_url=picture) if sheets.is_a_portrait(picture) else edit
    keys = enumerate((*rulebook.abilities, Tally.CREDITS), 1)
    values = tuple((n, stats[key]) for n, key in keys if key in stats)
    unread = tuple(map(shortened, dict.fromkeys(read.unread)))
    return Approved(sheets.create(context, edit), player, values, unread)


_MOST_UNREAD = 30

NOTHING_READ = phrase("No value was read: complete the sheet on the admin page.")


def _approve(post: RunningPost, reading: Reading) -> list[Result]:
    named, *others = reading.names()
    if others or named.count is not None:
        raise refusal("A presentation makes only one sheet.")
    first = scenes.presentation_in(post.context.db, post.topic_id)
    if first is None or not first.text:
        raise refusal(
            "The bot could not read this topic's first post. Paste the presentation on the admin "
            "page: “Create a sheet”, then “From a presentation”."
        )
    approved = approve(
        post.context, named.spelling, first.text, first.author_id, first.author, first.picture
    )
    names = NameCheck(post.context.db, reading.bracket.lexicon)
    sheets.refuse(names.clashes(approved.character))
    return [approved]


APPROVE = TagDefinition(
    keyword=phrase("approve"),
    title=phrase("Approving a presentation"),
    examples=(example("In its topic: the sheet, read from the first post", "[approve Tyra Voss]"),),
    required=(WHO,),
    optional=(),
    effect=_approve,
    roles=GM_ONLY,
    new_names_with=("",),
)


_OPENING = re.compile(rf"\[[^\[\]]{{0,80}}?\b(?:{'|'.join(APPROVE.keywords)})\b")


def approves(texts: Iterable[str]) -> bool:
    """Tell whether one of these tags, or lines of a post, has this keyword in a bracket."""
    return any(_OPENING.search(fold(text)) for text in texts if "[" in text)


def tags(_: Rulebook) -> Iterator[TagDefinition]:
    yield APPROVE
