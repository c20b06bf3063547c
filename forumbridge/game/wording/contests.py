"""Who won an opposed roll, and what a roll used up."""

from collections.abc import Iterable

from forumbridge.game.commands.results import Contest, Contested, ItemSpent
from forumbridge.game.text.phrases import phrase
from forumbridge.game.wording.health import effect_lines
from forumbridge.game.wording.lines import Lines, lines_of, quiet, strong
from forumbridge.language import Text


def _winner(contest: Contest) -> Text:
    names = {"a": contest.attacker, "b": contest.defender}
    if contest.won:
        return phrase("{a} l'emporte sur {b}.", "{a} beats {b}.", **names)
    if contest.tied:
        return phrase("Égalité : {b} résiste à {a}.", "A tie: {b} holds off {a}.", **names)
    if contest.lost:
        return phrase("{b} l'emporte sur {a}.", "{b} beats {a}.", **names)
    return phrase("{a} ne l'emporte pas sur {b}.", "{a} does not beat {b}.", **names)


def contest_lines(contests: Iterable[Contest]) -> Lines:
    return [[strong(_winner(contest))] for contest in contests]


@lines_of.register
def _contested(result: Contested) -> Lines:
    return contest_lines(result.contests) + effect_lines(result.effects)


def spending_lines(items: Iterable[ItemSpent]) -> Lines:
    return [[quiet(_spending(spent))] for spent in items]


def _spending(spent: ItemSpent) -> Text:
    name, item = spent.holder.name, spent.item
    if spent.given_back:
        return phrase("{name} récupère 1 × {x}.", "{name} gets 1 × {x} back.", name=name, x=item)
    return phrase("{name} dépense 1 × {x}.", "{name} spends 1 × {x}.", name=name, x=item)
