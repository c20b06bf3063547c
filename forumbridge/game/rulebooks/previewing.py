"""What a new rulebook would do, for the GM to see before adopting it."""

from collections.abc import Iterator
from dataclasses import dataclass

from forumbridge.game.game import Game
from forumbridge.game.rulebooks.adopting import concerned, gauge_moves
from forumbridge.game.rulebooks.checking import check_rulebook, spellings_in
from forumbridge.game.rulebooks.samples import CheckPreview, check_previews
from forumbridge.game.text.folding import key_of
from forumbridge.game.text.phrases import joined, phrase, quoted
from forumbridge.game.text.vocabulary import label_of
from forumbridge.language import Text
from forumbridge.message import Message
from forumbridge.rulebook.faults import Fault, RulebookError
from rules.rulebook import Rulebook
from rules.sheet import stats_of
from storage.database import Database, dry_run
from storage.sheets import names
from storage.sheets.characters import Character


@dataclass(frozen=True)
class Affected:
    character: Character
    changes: tuple[Text, ...]


@dataclass(frozen=True)
class RulebookPreview:
    """With faults, it has nothing else."""

    faults: tuple[Fault, ...] = ()
    rulebook: Rulebook | None = None
    warnings: tuple[Fault, ...] = ()  # they stop nothing
    checks: tuple[CheckPreview, ...] = ()
    affected: tuple[Affected, ...] = ()
    is_in_force: bool = False

    @property
    def sample(self) -> Message | None:
        """A reply of the first check. Each of ``checks`` has its own."""
        return self.checks[0].sample if self.checks else None


def preview_rulebook(game: Game, text: str) -> RulebookPreview:
    """It never raises for a wrong text, casts none of the campaign's dice and stores nothing."""
    try:
        rulebook = check_rulebook(text)
    except RulebookError as error:
        return RulebookPreview(error.faults)
    with dry_run(game.db):
        changes = ((c, tuple(_changes(game.db, c, rulebook))) for c in concerned(game.db))
        affected = tuple(Affected(*each) for each in changes if each[1] and not each[0].archived)
    return RulebookPreview(
        rulebook=rulebook,
        warnings=tuple(_borne_words(game.db, rulebook)),
        checks=tuple(check_previews(game, rulebook)),
        affected=affected,
        is_in_force=rulebook.text == game.rulebook.text,
    )


def _borne_words(db: Database, rulebook: Rulebook) -> Iterator[Fault]:
    for path, key, spelling in spellings_in(rulebook):
        if not path.startswith("npcs.") and names.matching(db, None, [key_of(spelling)]):
            text = phrase(
                "{word} est aussi le nom d'un personnage : une balise peut les confondre.",
                "{word} is also a character's name: a tag may take one for the other.",
                word=quoted(spelling),
            )
            yield Fault(f"{path}.{key}", text)


def _changes(db: Database, character: Character, rulebook: Rulebook) -> Iterator[Text]:
    old, new = character.sheet, character.sheet.under(rulebook)
    if old.rulebook.levels and rulebook.levels and old.level != new.level:
        yield phrase("niveau {a} → {b}", "level {a} → {b}", a=old.level, b=new.level)
    for gauge, level, step in gauge_moves(db, character, rulebook):
        levels = [level, step.taken_from(level)][0 if level.maximum else 1 :]
        shown = joined(" → ", [f"{value}/{most}" for value, most in levels])
        yield joined(" ", [label_of(gauge, rulebook), shown])
    for key, ability in rulebook.abilities.items():
        if old[key] > ability.max:
            yield phrase(
                "{name} reste à {value}, au-dessus du maximum de {most}",
                "{name} stays at {value}, above the maximum of {most}",
                name=ability.name,
                value=old[key],
                most=ability.max,
            )
    kept = set(stats_of(rulebook))
    if dropped := [stat for stat in stats_of(old.rulebook) if old[stat] and stat not in kept]:
        yield phrase(
            "n'apparaît plus, mais reste enregistré : {values}",
            "no longer shown, but kept: {values}",
            values=joined(", ", [label_of(stat, old.rulebook) for stat in dropped]),
        )
