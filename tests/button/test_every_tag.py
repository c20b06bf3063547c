"""Seeded taps at random: each tag that the button writes reads whole."""

import pytest

from forumbridge.button.script import board_script
from forumbridge.game.catalogue import catalogue_of
from forumbridge.game.names.roster import Roster
from forumbridge.game.posts.resolving import preview_draft, tags_in
from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.rulebook.presets import NAMES, preset_text
from tests.support.dice_button import visit
from tests.support.forum import TOPIC_ID

TAP_AT_RANDOM = """root => {
  let seed = 1;
  const any = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
  const tags = new Set();
  for (let turn = 0; turn < 70; turn++) {
    const tabs = root.querySelectorAll(".tabs button");
    any([...tabs, tabs[0], tabs[0], tabs[0]]).click();
    for (let taps = 0; taps < 12; taps++) {
      const row = any(root.querySelectorAll("fieldset, .composer > div:not(.tabs) > button"));
      (any(row.querySelectorAll("button[aria-pressed=false]")) || row).click();
      tags.add(root.querySelector("output").value);
    }
  }
  return [...tags].filter(Boolean);
}"""
# What the rules may still say to a tag that is well written.
RULINGS = (
    *("points: going from", "and the most is", "must be a number from", "Not enough"),
    *("does not have", "in their inventory", "No request of", "nothing of the kind"),
    *("A secret roll", "No PC has taken part"),
)


@pytest.mark.parametrize(
    ("game", "language"), [("", "fr"), ("", "en"), *((x, "fr") for x in NAMES[1:])]
)
def test_every_tag_that_it_writes_runs_or_is_refused_only_by_the_rules(table, page, game, language):
    if game:
        adopt_rulebook(table.campaign.game(), "MJ", preset_text(game))
    table.set("language", language)
    table.board.settings.script = board_script(table.campaign.config, table.campaign.board)
    table.gm_posts("[pnj Loup x2 | pv 9]" if table.campaign.game().rulebook.hp else "[pnj Loup x2]")
    table.gm_posts("[avis de recherche Jax 50]")
    table.poll()
    tags = visit(page, table).open().root.evaluate(TAP_AT_RANDOM)
    game, causes = table.campaign.game(), {}
    for tag in tags:
        assert tags_in(tag, table.db, TOPIC_ID) == (tag,)
        best, *_ = catalogue_of(game.rulebook).candidates(tag, Roster(table.db, TOPIC_ID))
        assert best.reading.is_whole, tag
        causes |= {each.en: tag for each in preview_draft(game, tag, TOPIC_ID).causes}
    assert len(tags) > 60
    assert not (odd := [x for x in causes.items() if not any(w in x[0] for w in RULINGS)]), odd
