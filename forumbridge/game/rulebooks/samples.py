"""Each check of a rulebook as an average character would roll it: its odds, and a reply."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from forumbridge.game.commands.results import Rolled
from forumbridge.game.commands.rolls.rolling import cast
from forumbridge.game.game import Game
from forumbridge.game.text.phrases import Value, joined, phrase
from forumbridge.game.wording.replies import reply
from forumbridge.game.wording.rolls import odds_by_outcome
from forumbridge.language import Text
from forumbridge.message import Message
from rules.checks import odds, percent
from rules.dice.chances import WORK
from rules.rulebook import Ability, Check, Rulebook
from storage.dice.roll_terms import Terms
from storage.dice.rolls import Event, Roll, Version
from storage.origins import Origin, Source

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
        parts.append(phrase("seuil {n}", "threshold {n}", n=terms.given_threshold))
    return joined(", ", parts)


def sample_results(game: Game) -> list[Rolled]:
    """Two rolls of the campaign's first check."""
    terms = _terms(game.rulebook, game.rulebook.first_check)
    return [_sample(game, terms), _sample(game, replace(terms, character="Mira"), 2, die=20)]


def _sample(game: Game, terms: Terms, number: int = 1, die: int = 7) -> Rolled:
    """With dice that fall the same each time."""
    staged = replace(
        game,
        dice=lambda key, place: die,
        other_dice=lambda key, place, purpose, draw: (3 + 4 * draw.number) % draw.sides + 1,
    )
    origin = Origin(game.now, "", Source.PAGE)
    version = cast(staged, "", 0, Version(origin, Event.ROLLED, "", terms, None, False, False), ())
    return Rolled((), Roll(number, "", 0, version.judged.die, (version,)))
