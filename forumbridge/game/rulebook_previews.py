"""What a new rulebook would do to the sheets, and each of its checks as it would be rolled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from forumbridge.folding import key_of
from forumbridge.game.features.inventory import holdings
from forumbridge.game.features.rolls.rolling import Rolled, cast
from forumbridge.game.features.rolls.wording import odds_by_outcome
from forumbridge.game.game import Game
from forumbridge.game.names.ownership import topic_called
from forumbridge.game.replies import reply
from forumbridge.game.rulebook_changes import (
    adopt_rulebook,
    check_rulebook,
    concerned,
    fights_ended_by,
    spellings_in,
)
from forumbridge.game.vocabulary import label_of
from forumbridge.language import Text
from forumbridge.message import Message
from forumbridge.phrases import Value, joined, phrase, quoted
from forumbridge.rulebook.faults import Fault, RulebookError
from rules.checks import odds, percent
from rules.dice.chances import WORK
from rules.gauges import level_of
from rules.rulebook import Ability, Check, Rulebook
from rules.sheet import Sheet, Tally, stats_of
from storage import names
from storage.characters import Character
from storage.database import Database, dry_run
from storage.origins import Origin, Source
from storage.roll_terms import Terms
from storage.rolls import Event, Roll, Version

# Past this many checks, they share the effort that these would have had.
_CHECKS_IN_FULL = 10
_THRESHOLD = 10  # for a check that leaves it to the GM
_HIGHEST_MEANT = 100  # a maximum above it says nothing of what is usual


@dataclass(frozen=True)
class CheckPreview:
    check: Check
    situation: Text  # what the odds suppose, such as "Pilotage 9, moyenne"; it may be empty
    outcomes: tuple[tuple[Text, int], ...]  # the name and the percentage of each row
    success_percent: int | None  # None for a plain table
    estimated: bool
    sample: Message


def check_previews(game: Game, rulebook: Rulebook) -> Iterator[CheckPreview]:
    work = WORK * _CHECKS_IN_FULL // max(_CHECKS_IN_FULL, len(rulebook.checks))
    for check in rulebook.checks.values():
        terms = _terms(rulebook, check)
        names = {"tie_succeeds": int(game.house_rules.tie_succeeds), **terms.names}
        found = odds(check, names, terms.threshold, work)
        yield CheckPreview(
            check,
            _situation(terms),
            tuple(odds_by_outcome(check, found)),
            percent(found.success) if check.can_succeed else None,
            found.estimated,
            reply([_sample(game, terms)], game.language),
        )


def _average(ability: Ability) -> int:
    return max(1, ability.max // 2) if ability.max <= _HIGHEST_MEANT else 2


def _terms(rulebook: Rulebook, check: Check) -> Terms:
    used, abilities = check.uses(), [*rulebook.skills.values(), *rulebook.attributes.values()]
    fitting = [each for each in abilities if each.check and "rank" in used]
    ability = max(fitting, key=lambda each: each.check == check.key, default=None)
    attribute = ability.attribute if ability and "attribute" in used else None
    values = {each.key: _average(each) for each in abilities if each.key in (*used, attribute)}
    return Terms(
        character_id=None,
        character="Kaël",
        skill=ability.key if ability else None,
        rank=_average(ability) if ability else 0,
        rank_given=False,
        difficulty=rulebook.default_difficulty if "difficulty" in used else None,
        bonus=0,
        penalty=0,
        modifier=0,
        target_id=None,
        target="",
        target_ac=0,
        damage=None,
        raw=False,
        note="",
        secret=False,
        rulebook=rulebook,
        check_key=check.key,
        attribute=attribute,
        given_threshold=_THRESHOLD if check.needs_threshold else None,
        values=(*values.items(), ("level", 1)),
    )


def _situation(terms: Terms) -> Text:
    rulebook = terms.rulebook
    values = [*([(terms.skill, terms.rank)] if terms.skill else []), *terms.values[:-1]]
    parts: list[Value] = [joined(" ", [rulebook.abilities[key].name, n]) for key, n in values]
    if terms.difficulty:
        parts.append(rulebook.difficulties[terms.difficulty].name)
    if terms.given_threshold is not None:
        parts.append(phrase("threshold {n}", n=terms.given_threshold))
    return joined(", ", parts)


def sample_results(game: Game) -> list[Rolled]:
    """Return two rolls of the campaign's first check."""
    terms = _terms(game.rulebook, game.rulebook.first_check)
    return [_sample(game, terms), _sample(game, replace(terms, character="Mira"), 2, die=20)]


def _sample(game: Game, terms: Terms, number: int = 1, die: int = 7) -> Rolled:
    """Make a roll with dice that fall the same each time."""
    staged = replace(
        game,
        dice=lambda key, place: die,
        other_dice=lambda key, place, purpose, draw: (3 + 4 * draw.number) % draw.sides + 1,
    )
    origin = Origin(game.now, "", Source.PAGE)
    version = cast(staged, "", 0, Version(origin, Event.ROLLED, "", terms, None, False, False), ())
    return Rolled((), Roll(number, "", 0, version.judged.die, (version,)))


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
        """Return a reply of the first check. Each of ``checks`` has its own."""
        return self.checks[0].sample if self.checks else None


def preview_rulebook(game: Game, text: str) -> RulebookPreview:
    """It never raises for a wrong text, casts none of the campaign's dice and stores nothing."""
    try:
        rulebook = check_rulebook(text)
    except RulebookError as error:
        return RulebookPreview(error.faults)
    db, before = game.db, concerned(game.db)
    warnings = (*_borne_words(db, rulebook), *_ended_fights(db, rulebook))
    with dry_run(db):
        adopt_rulebook(game, "", text)
        changes = (
            (old, tuple(_changes(old.sheet, new.sheet)))
            for old, new in zip(before, concerned(db), strict=True)
        )
        affected = tuple(Affected(*each) for each in changes if each[1] and not each[0].archived)
    return RulebookPreview(
        rulebook=rulebook,
        warnings=warnings,
        checks=tuple(check_previews(game, rulebook)),
        affected=affected,
        is_in_force=rulebook.text == game.rulebook.text,
    )


def _borne_words(db: Database, rulebook: Rulebook) -> Iterator[Fault]:
    for path, key, spelling in spellings_in(rulebook):
        if not path.startswith("npcs.") and names.matching(db, None, [key_of(spelling)]):
            text = phrase(
                "{word} is also a character's name: a tag may take one for the other.",
                word=quoted(spelling),
            )
            yield Fault(f"{path}.{key}", text)


def _ended_fights(db: Database, rulebook: Rulebook) -> Iterator[Fault]:
    for topic_id in fights_ended_by(db, rulebook):
        text = phrase(
            "The fight and the named states end in {topic}.", topic=topic_called(db, topic_id)
        )
        yield Fault("fight", text)


def _changes(old: Sheet, new: Sheet) -> Iterator[Text]:
    rulebook = new.rulebook
    if old.rulebook.levels and rulebook.levels and old.level != new.level:
        yield phrase("level {a} → {b}", a=old.level, b=new.level)
    for gauge in rulebook.gauges:
        levels = dict.fromkeys(level_of(x, gauge) for x in (old, new) if gauge in x.rulebook.gauges)
        if len(levels) > 1 or (gauge not in old.rulebook.gauges and new.has(gauge)):
            shown = joined(" → ", [f"{value}/{most}" for value, most in levels])
            yield joined(" ", [label_of(gauge, rulebook), shown])
    for item, _ in holdings(old):
        if item.key in old.rulebook.items.keys() - rulebook.items.keys():
            yield phrase("keeps “{x}”, which no longer does anything", x=item.name)
    if rulebook.armour and old.rulebook.armour and old.ac != new.ac:
        yield joined(" ", [label_of(Tally.AC, rulebook), old.ac, "→", new.ac])
    for key, ability in rulebook.abilities.items():
        if new[key] > ability.max:
            yield phrase(
                "{name} stays at {value}, above the maximum of {most}",
                name=ability.name,
                value=new[key],
                most=ability.max,
            )
    kept = {x for x in stats_of(rulebook) if (x in rulebook.gauges) == (x in old.rulebook.gauges)}
    if dropped := [stat for stat in stats_of(old.rulebook) if old[stat] and stat not in kept]:
        yield phrase(
            "no longer shown, but kept: {values}",
            values=joined(", ", [label_of(stat, old.rulebook) for stat in dropped]),
        )
