"""Properties of random campaigns, in a topic of the present and one apart."""

from collections import Counter
from contextlib import suppress
from functools import cache
from random import Random

import pytest
from sqlite_utils import Database

from forumbridge.game.errors import GameError
from forumbridge.game.features.history import undo_line
from forumbridge.game.page import consequences_of
from forumbridge.game.posts.resolving import preview_draft
from forumbridge.game.rulebook_previews import preview_rulebook
from storage import characters, deeds, ledger
from storage.database import dry_run
from tests.game.campaign import TOPIC, Campaign, with_the_party
from tests.game.crossing import CAST, HEROES, OPENING, OTHER_RULES, RULES, any_tag

PAST = 8


@cache
def _model():
    campaign = with_the_party()
    campaign.adopt(RULES)
    campaign.load(CAST)
    campaign.play(OPENING, post_id=1)
    campaign.play("[sujet à part]" + OPENING, topic=PAST, post_id=2)
    return campaign.db


def started():
    db = Database(memory=True, execute_plugins=False)
    _model().conn.backup(db.conn)
    return Campaign(db, party=None)


def any_step(chance):
    """Return what to do to a campaign, with its dice."""
    tag, topic, faces = (
        any_tag(chance),
        chance.choice([TOPIC, PAST]),
        chance.sample(range(1, 21), 4),
    )
    rules, asker, kind = chance.choice(OTHER_RULES), chance.choice(HEROES), chance.random()

    def step(campaign):
        if kind < 0.07:
            return campaign.adopt(rules)
        if kind < 0.17:
            campaign.asks(asker, "[achat medpac]", topic)
            return campaign.post(f"[accepter {asker}]", topic=topic)
        return campaign.post(tag, *faces, topic=topic)

    step.tag = "rules" if kind < 0.07 else "[accepter]" if kind < 0.17 else tag
    return step


def figures(campaign):
    """Every sheet, as each of the two topics sees it."""
    everyone = characters.all_sheets(campaign.db) + characters.all_topic_npcs(campaign.db)
    seen = {(x.id, at): x.seen_from(at).sheet for x in everyone for at in (0, PAST)}
    return {
        (*where, key): sheet[key]
        for where, sheet in seen.items()
        for key in (*sheet.gauges, *(each for each in sheet.values if "@" not in each))
        if sheet[key]
    }


def rulings(campaign, skipped):
    """Who rolled what against what, whatever its number."""
    rolls = (each for each in campaign.export()["rolls"] if each["number"] not in skipped)
    return [(each["character"], each["skill"], each["outcome"]) for each in rolls]


def test_undoing_any_tag_gives_the_sheets_that_would_have_been_without_it():
    compared = Counter()
    for seed in range(45):
        chance = Random(seed)
        steps = [any_step(chance) for _ in range(14)]
        # A later tag that amends or undoes an earlier one would name another without it.
        steps = [x for x in steps if not x.tag.startswith(("[corriger", "[annuler"))]
        tags = [x.tag for x in steps]
        gone = chance.choice([x for x in steps if x.tag != "rules" and tags.count(x.tag) == 1])
        undone, never = started(), started()
        for step in steps:
            marks = deeds.marks_now(undone.db)
            step(undone)
            if step is gone:
                first, last = marks, deeds.marks_now(undone.db)
            else:
                step(never)
        rolled = range(first.roll + 1, last.roll + 1)
        # Later rolls stay as they fell, so only those that fall the same can be compared.
        if first == last or rulings(undone, rolled) != rulings(never, ()):
            continue
        kinds = {
            n: ledger.get_command(undone.db, n).kind for n in range(last.command, first.command, -1)
        }
        try:
            for number in reversed(rolled):
                undone.play(f"[annuler {number}]")
            for command in (n for n in kinds if kinds[n] not in ("roll", "side_story")):
                undone.undo(command)
        except GameError:
            continue
        assert figures(undone) == figures(never), (seed, gone.tag, tags)
        compared[gone.tag.split()[0]] += 1
    assert compared.total() > 25 and len(compared) > 6, compared


@pytest.mark.parametrize("seed", range(4))
def test_a_preview_equals_what_is_then_done(seed):
    chance, campaign = Random(seed), started()
    for _ in range(25):
        any_step(chance)(campaign)
        before, tag = figures(campaign), any_tag(chance)
        draft = preview_draft(campaign.table, tag, TOPIC)
        assert figures(campaign) == before
        done = campaign.post(tag)
        assert (draft.refused, draft.causes) == (done.refused, done.causes)
        assert done.dice_used or draft.message == done.message

        def undo(line=campaign.last_command() - chance.randrange(5)):  # noqa: B008
            return consequences_of(campaign.db, lambda: campaign.on_page(undo_line, line))

        with suppress(GameError):
            with dry_run(campaign.db):
                shown = undo()
            assert undo() == shown
    rules, before = OTHER_RULES[seed % 2], figures(campaign)
    named = {each.character.id for each in preview_rulebook(campaign.table, rules).affected}
    campaign.adopt(rules)
    assert {key[0] for key, _ in figures(campaign).items() ^ before.items()} <= named
