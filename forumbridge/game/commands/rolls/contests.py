"""Who wins an opposed roll. It is never stored, so it follows a correction of either side."""

from collections.abc import Sequence

from forumbridge.game.commands.results import Contest
from rules.contests import Showing, wins
from storage.dice.rolls import Roll


def _showing(roll: Roll) -> Showing:
    return Showing(roll.present.outcome, roll.present.judged.margin or 0)


def _defence(place: int, of_post: Sequence[Roll]) -> Roll | None:
    """None if its roller was down, or if it is void."""
    return next((r for r in of_post if r.place == place and not r.present.void), None)


def prevails(roll: Roll, of_post: Sequence[Roll], target_id: int | None = None) -> bool:
    """Over this target if it opposes the roll itself, and else over all who do."""
    opposers = roll.present.terms.opposers
    own = [each for each in opposers if each.id == target_id]
    defences = (_defence(each.place, of_post) for each in own or opposers)
    return all(wins(_showing(roll), _showing(each) if each else None) for each in defences)


def contests_of(roll: Roll, of_post: Sequence[Roll]) -> tuple[Contest, ...]:
    """Those that this roll is a side of, and that everyone may know."""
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
