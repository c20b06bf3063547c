import pytest

from forumbridge.game.posts.resolving import PostRequest, resolve_post, tags_in
from forumbridge.game.replies import reply
from forumbridge.game.tags.authors import Author, Role
from forumbridge.language import Language
from forumbridge.worker.jobs.replay import printed_figures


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
