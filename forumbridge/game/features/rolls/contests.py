"""Who wins an opposed roll. It is never stored, so it follows a correction of either side."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from forumbridge.game.results import Lines, strong
from forumbridge.language import Text
from forumbridge.phrases import phrase
from rules.checks import Showing, wins
from rules.rulebook import Outcome
from storage import rolls
from storage.database import Database
from storage.rolls import Roll


def _showing(roll: Roll) -> Showing:
    """Of two checks that have no success, the better total wins."""
    version, check = roll.present, roll.present.terms.check
    outcome = version.outcome if check and check.can_succeed else Outcome.SUCCESS
    return Showing(outcome, version.judged.margin or 0)


@dataclass(frozen=True)
class Contest:
    """When both sides fail, it is neither won nor lost."""

    attacker: str
    defender: str
    won: bool
    lost: bool
    tied: bool


def _defence(place: int, of_post: Sequence[Roll]) -> Roll | None:
    """Find the opposing roll. There is none if its roller was down, or if it is void."""
    return next((r for r in of_post if r.place == place and not r.present.void), None)


def prevails(roll: Roll, of_post: Sequence[Roll], target_id: int | None = None) -> bool:
    """Tell whether the roll beats this target if it opposes, or else all who oppose it."""
    opposers = roll.present.terms.opposers
    own = [each for each in opposers if each.id == target_id]
    defences = (_defence(each.place, of_post) for each in own or opposers)
    return all(wins(_showing(roll), _showing(each) if each else None) for each in defences)


def contests_of(roll: Roll, of_post: Sequence[Roll]) -> tuple[Contest, ...]:
    """Return the contests that this roll is a side of, and that everyone may know of."""
    return tuple(
        _contest(attack, defence)
        for attack in of_post
        for opposer in attack.present.terms.opposers
        for defence in of_post
        if defence.place == opposer.place and roll.number in (attack.number, defence.number)
        if not (attack.present.void or attack.present.hidden or defence.present.hidden)
    )


def _contest(attack: Roll, defence: Roll) -> Contest:
    ours, theirs = _showing(attack), None if defence.present.void else _showing(defence)
    won = wins(ours, theirs)
    return Contest(
        attack.present.terms.character,
        defence.present.terms.character,
        won,
        lost=not won and theirs is not None and theirs.succeeded,
        tied=ours.succeeded and ours == theirs,
    )


def _winner(contest: Contest) -> Text:
    names = {"a": contest.attacker, "b": contest.defender}
    if contest.won:
        return phrase("{a} beats {b}.", **names)
    if contest.tied:
        return phrase("A tie: {b} holds off {a}.", **names)
    if contest.lost:
        return phrase("{b} beats {a}.", **names)
    return phrase("{a} does not beat {b}.", **names)


def contest_lines(contests: Iterable[Contest]) -> Lines:
    return [[strong(_winner(contest))] for contest in contests]


def contest_figures(contests: Iterable[Contest]) -> Iterable[object]:
    return [(each.won, each.lost, each.tied) for each in contests]


def beaten_by(db: Database, roll: Roll) -> list[int]:
    """Return the numbers of the opposing rolls that everyone knows this one did not beat."""
    version = roll.present
    if not (version.terms.opposers and _showing(roll).succeeded):
        return []
    of_post = rolls.with_key(db, roll.key)
    defences = (_defence(each.place, of_post) for each in version.terms.opposers)
    known = (each for each in defences if each and (version.hidden or not each.present.hidden))
    return [each.number for each in known if not wins(_showing(roll), _showing(each))]
