from datetime import timedelta

import pytest

from forumbridge.game.errors import GameError, StaleSheet
from forumbridge.game.features import growth, health, money, sheets
from forumbridge.game.features import loans as lending
from forumbridge.game.features.history import history_line
from forumbridge.game.features.sheets import NO_OWNER, SheetEdit
from forumbridge.game.posts.resolving import player_tags, preview_draft
from forumbridge.rulebook.loading import DEFAULT_RULEBOOK
from rules.sheet import Tally
from storage import ledger, loans
from storage.database import dry_run
from tests.game.campaign import NOW, TOPIC


def edit(campaign, who, **values):
    character = campaign.character(who)
    change = SheetEdit(**values)
    return campaign.on_page(sheets.edit_sheet, character.id, character.version, change)


def test_a_stale_form_does_not_overwrite_what_the_bot_did(campaign):
    opened = campaign.character("Mira")
    campaign.play("[dégâts Mira | 5]")
    with pytest.raises(StaleSheet):
        campaign.on_page(
            sheets.edit_sheet, opened.id, opened.version, SheetEdit(stats={Tally.HP: 40})
        )
    assert campaign.hp("Mira") == 35


def test_every_bad_field_of_a_form_is_named(campaign):
    bad = SheetEdit(name="", stats={Tally.HP: 31, "piloting": 19, Tally.CREDITS: -1})
    with pytest.raises(GameError) as refused:
        campaign.on_page(sheets.create, bad)
    assert [cause.field for cause in refused.value.causes] == ["name", "hp", "piloting", "credits"]


@pytest.mark.parametrize(
    "name",
    [
        *("MIRA", "doc", "T’rai", "Pilotage", "Très facile", "Secret", "Rang 3", "Et"),
        *(
            "Mira 2",
            "Kaël Facile",
            "Mira et Jax",
            "Sur Jax",
            "Garde x2",
            "A|B",
            "A, B",
            "[b]",
            "42",
        ),
    ],
)
def test_a_name_that_a_tag_could_misread_is_refused_everywhere(campaign, name):
    before = campaign.export()
    attempts = [
        lambda: campaign.on_page(sheets.create, SheetEdit(name=name)),
        lambda: edit(campaign, "Oro", name=name),
        lambda: edit(campaign, "Oro", aliases=(name,)),
        lambda: campaign.load(f'nom\nMira\nT\'Raï\n"{name}"'),
    ]
    for attempt in attempts:
        with pytest.raises(GameError):
            attempt()
    assert campaign.export() == before


def test_a_name_that_would_make_an_older_one_ambiguous_is_refused(campaign):
    campaign.load("nom\nGarde 1\nGarde 2")
    for name in ("Garde", "Garde Royal"):
        with pytest.raises(GameError, match="ambiguous"):
            campaign.load(f"nom\n{name}")


def test_a_renamed_sheet_answers_to_its_new_name_only(campaign):
    edit(campaign, "Jax", name="Jax Pavan", aliases=("Le Borgne",))
    campaign.play("[jet le borgne | Tir] [jet Jax | Tir]")
    edit(campaign, "Jax", name="Dash")
    campaign.refusal("[jet Jax | Tir]")


def test_an_archived_sheet_leaves_the_game_and_can_come_back(campaign):
    edit(campaign, "Mira", owner_id=9, archived=True)
    assert "archivée" in campaign.refusal("[jet Mira | Tir]")
    assert player_tags(campaign.db, 9, ["[fiche Mira]"]) == ()
    edit(campaign, "Mira", archived=False)
    assert player_tags(campaign.db, 9, ["[fiche Mira]"]) == ("[fiche Mira]",)
    assert edit(campaign, "Mira", owner_id=NO_OWNER).owner_id is None


def test_the_note_of_the_gm_is_in_no_message(campaign):
    mira = edit(campaign, "Mira", note="traîtresse", faction="Rebelles", grade="Major")
    shown = campaign.told(sheets.shown(campaign.table, mira))
    assert "Rebelles · Major" in shown
    assert "traîtresse" not in shown + campaign.undo()


def test_awards_reach_several_and_one_failure_stops_all(campaign):
    ids = [campaign.id("Mira"), campaign.id("Jax")]
    campaign.on_page(growth.award_xp, ids, 101, True, "")
    campaign.on_page(health.wound, ids, 10, "")
    campaign.on_page(health.heal, ids[1:], None, "")
    with pytest.raises(GameError, match="Jax has 50"):
        campaign.on_page(money.change_credits, ids, -60, False, "")
    campaign.on_page(money.transfer, *ids, 1, "")
    stats = (Tally.XP, Tally.HP, Tally.CREDITS)
    found = [[campaign.sheet(name)[stat] for stat in stats] for name in ("Mira", "Jax")]
    assert found == [[51, 30, 999], [1050, 35, 51]]


def test_a_dry_run_shows_the_consequences_and_keeps_none(campaign):
    before = campaign.export()
    with dry_run(campaign.db):
        awards = campaign.on_page(growth.award_xp, [campaign.id("Mira")], 100, False, "")
    assert "niveau 2" in campaign.told(*awards)
    assert campaign.export() == before


def test_points_are_spent_at_the_cost_shown(campaign):
    offers = {o.ability: o for o in growth.training_offers(campaign.character("Kaël"))}
    assert (offers["piloting"].cost, offers["piloting"].affordable) == (3, True)
    assert not offers["for"].affordable
    campaign.on_page(growth.train, campaign.id("Kaël"), "piloting", 1)
    assert campaign.sheet("Kaël")[Tally.SKILL_POINTS] == 7


def test_a_loan_falls_due_and_is_extended_or_written_off(campaign):
    campaign.play("[prêt Jax | 100 | 10% | 3 jours]", post_id=12)
    campaign.on_page(lending.lend, campaign.id("Jax"), 200, 0, 4, "")
    campaign.on_page(lending.repay, campaign.id("Jax"), 100, "")
    assert loans.overdue(campaign.db, NOW + timedelta(days=3)) == []
    campaign.now += timedelta(days=10)
    first, second = loans.overdue(campaign.db, campaign.now)
    assert (first.character, first.owed, first.post_id, first.topic_id) == ("Jax", 10, 12, TOPIC)
    assert (second.owed, second.post_id, second.topic_id) == (200, None, None)
    assert campaign.on_page(lending.extend, first.id, 2, "").loan.topic_id == TOPIC
    assert loans.get(campaign.db, first.id).due_at == campaign.now + timedelta(days=2)
    campaign.on_page(lending.write_off, second.id, "")
    assert loans.overdue(campaign.db, campaign.now) == []
    campaign.undo()
    assert loans.overdue(campaign.db, campaign.now) == [second]


def test_undo_gives_back_what_was_applied_not_what_was_asked(campaign):
    campaign.play("[dégâts Jax | 50]")
    damage = campaign.last_command()
    campaign.undo()
    assert campaign.hp("Jax") == 8
    with pytest.raises(GameError, match="already undone"):
        campaign.undo(damage)
    campaign.undo()
    assert campaign.hp("Jax") == 0


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("[transfert Mira | vers Jax | 100]", "[crédits Jax | -60]"),
        ("[prêt Mira | 100 | 0% | 1 jour]", "[remboursement Mira | 1]"),
    ],
)
def test_undo_is_refused_whole_if_credits_or_a_debt_would_go_negative(campaign, first, then):
    campaign.play(first)
    command = campaign.last_command()
    campaign.play(then)
    before = campaign.export()
    with pytest.raises(GameError, match="would be left at"):
        campaign.undo(command)
    assert campaign.export() == before


def test_undoing_old_xp_takes_back_the_level_that_it_later_helped_to_reach(campaign):
    campaign.play("[xp Mira | 50]")
    award = campaign.last_command()
    campaign.play("[xp Mira | 50] [progression Mira | Tir | +2]")
    campaign.undo(award)
    sheet = campaign.sheet("Mira")
    assert (sheet.level, sheet[Tally.SKILL_POINTS], sheet["ranged_weapons"]) == (1, -2, 2)


def test_undoing_a_creation_archives_and_a_name_taken_since_is_not_given_back(campaign):
    campaign.on_page(sheets.create, SheetEdit(name="Lando"))
    campaign.undo()
    assert campaign.character("Lando").archived
    edit(campaign, "Jax", name="Dash")
    renaming = campaign.last_command()
    campaign.load("nom\nJax")
    with pytest.raises(GameError, match="already means"):
        campaign.undo(renaming)


def test_history_is_worded_in_both_languages(campaign):
    campaign.play("[transfert Mira | vers Jax | 5] [jet Kaël | Tir | sur Jax | dégâts 12]", 2)
    campaign.undo()
    items = ledger.history(campaign.db, campaign.id("Jax")).items
    lines = [history_line(item, DEFAULT_RULEBOOK) for item in items]
    assert [item.undone for item in items] == [False, True, False, False]
    assert lines[1].title.fr == "Jet n° 1 · Effet"
    assert [change.en for change in lines[1].changes] == ["HP −8 (instead of −12)"]
    assert (lines[2].title.en, lines[2].changes[0].fr) == ("Transfer from Mira", "Crédits +5")
    assert lines[3].changes[0].en == "Name: — → “Jax”"


def test_a_draft_casts_no_die_and_stores_nothing(campaign):
    before = campaign.export()
    draft = "[pnj Wampa | pv 9] [dégâts Kaël | 18] [jet Kaël | Tir | sur Wampa | dégâts 3]"
    preview = preview_draft(campaign.table, draft)
    assert "Seuil 9 (rang 11, blessé −2)\n40 % de chances" in preview.message.plain()
    assert preview_draft(campaign.table, "[jet Miro | Tir]").refused
    assert (campaign.cast, campaign.export()) == ([], before)
