from dataclasses import dataclass

import pytest

from forumbridge.game.commands.results import Result
from forumbridge.game.posts.resolving import PostRequest, resolve_post, tags_in
from forumbridge.game.tags.authors import Author, Role
from forumbridge.game.wording.replies import reply
from forumbridge.language import Language
from forumbridge.rulebook.reading import DEFAULT_RULEBOOK
from forumbridge.worker.replies.figures import figures_of
from forumbridge.worker.replies.printed_figures import printed_figures
from rules.rulebook import Rulebook


@dataclass(frozen=True)
class Sold(Result):
    item: str = "blaster"
    prices: tuple[int, ...] = (200, 50)
    buyer_id: int = 4
    roll_number: int = 9
    rulebook: Rulebook | None = None


def test_a_new_kind_of_result_counts_by_its_amounts_and_not_by_its_words_or_ids():
    assert figures_of([Sold()]) == figures_of([Sold("comlink", buyer_id=5, roll_number=1)])
    assert figures_of([Sold()]) == figures_of([Sold(rulebook=DEFAULT_RULEBOOK)])
    assert figures_of([Sold()]) != figures_of([Sold(prices=(200, 51))])


@pytest.mark.parametrize("language", Language)
def test_the_figures_are_read_alike_in_both_languages(new_table, language):
    text = '[jet Jax | Tir | "Dé 4 : Réussite"] [dégâts Mira | 6] [prêt Jax | 5000 | 10% | 3 jours]'
    request = PostRequest(7, 1, Author(2, "MJ", Role.GM), tags_in(text))
    results = resolve_post(new_table.campaign.game(), request).results
    (roll,) = new_table.rolls()
    assert printed_figures(reply(results, language).plain()) == [
        ("threshold", "−4"),
        ("die", str(roll["die"])),
        ("outcome", roll["outcome"].replace("_", " ")),
        ("loss", "6"),
        ("gain", "5000"),
        ("cost", "5500"),
    ]


@pytest.mark.parametrize("line", ["Dé 1 : Réussite critique", "Die 1: Critical success"])
def test_a_critical_is_read_in_its_two_words(line):
    assert printed_figures(line) == [("die", "1"), ("outcome", "critical success")]
