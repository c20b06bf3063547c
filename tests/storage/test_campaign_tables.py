import sqlite3

import pytest

from rules.rulebook import Outcome
from storage import characters, ledger, loans, roll_log, rolls
from storage.database import transaction
from storage.roll_log import RollFilter
from tests.game.campaign import NOW, TOPIC, Campaign, with_the_party

ROUND = "[jet Kaël | Tir | sur Mira | brut 1] [soins Mira | 1] [prêt Jax | 5 | 0% | 1 jour]"
APPEND_ONLY = {"rolls": "number", "roll_versions": "id", "commands": "id", "ledger": "id"}


@pytest.mark.parametrize(("table", "key"), APPEND_ONLY.items())
def test_rolls_and_ledger_can_only_grow_and_without_gaps(db, table, key):
    Campaign(db).play(ROUND, 2)
    others = ", ".join(column.name for column in db[table].columns[1:])
    for sql in (
        f"UPDATE {table} SET {key} = {key}",
        f"DELETE FROM {table}",
        f"INSERT OR REPLACE INTO {table} SELECT * FROM {table} LIMIT 1",
        f"INSERT INTO {table} SELECT 9999, {others} FROM {table} LIMIT 1",
        # After a restore, a roll takes the number that the board shows.
    )[: 3 if table == "rolls" else 4]:
        with pytest.raises(sqlite3.IntegrityError, match=r"append-only|without gaps"):
            db.execute(sql)


def test_a_refused_post_leaves_no_gap_in_the_roll_numbers(db):
    campaign = Campaign(db)
    campaign.refusal("[jet Kaël | Tir] [jet Miro | Tir]")
    assert "Jet n° 1 " in campaign.play("[jet Kaël | Tir]")


def test_the_party_comes_fifty_to_a_page_by_name(db):
    Campaign(db, "nom\nZed\nÉmile\n" + "\n".join(f"Clone {n:03}" for n in range(50)))
    first, second = characters.party(db), characters.party(db, 2)
    assert (len(first.characters), first.has_more, second.has_more) == (50, True, False)
    assert [character.name for character in second.characters] == ["Émile", "Zed"]
    assert len(characters.choices(db)) == 52


def test_the_log_is_paged_and_filtered_as_its_rolls_now_stand(db):
    campaign = Campaign(db)
    campaign.play("[jet Kaël | Tir]" * 60)
    campaign.play("[jet Mira | Vigilance] [corriger 3 | Pilotage]", topic=8)

    def numbers(before=None, **wanted):
        return [roll.number for roll in roll_log.gm_page(db, RollFilter(**wanted), before).rolls]

    assert numbers() == list(range(61, 11, -1))
    assert numbers(roll_log.gm_page(db, RollFilter()).next_before) == list(range(11, 0, -1))
    assert numbers(outcome=Outcome.FAILURE) == [61, 3]
    assert numbers(skill="piloting", character_id=campaign.id("Kaël")) == [3]
    assert numbers(topic_id=8) == [61]
    assert [version.event for version in rolls.get(db, 3).versions] == ["rolled", "corrected"]
    assert roll_log.face_counts(db, 20)[10] == 61


def test_a_history_is_paged_by_command(db):
    campaign = Campaign(db)
    campaign.play("[xp Mira, Jax | 100]" * 60)
    first = ledger.history(db, campaign.id("Mira"))
    second = ledger.history(db, campaign.id("Mira"), first.next_before)
    assert (len(first.items), len(second.items), second.next_before) == (50, 11, None)


def test_a_number_too_large_for_sqlite_finds_nothing(db):
    assert {find(db, 10**30) for find in (rolls.get, characters.get, loans.get)} == {None}


def steps_taken(db, action):
    """SQLite's own count of its work, which no busy machine can disturb."""
    steps = []
    db.conn.set_progress_handler(lambda: steps.append(1), 1)
    action()
    db.conn.set_progress_handler(None, 1)
    return len(steps)


def grown(sheets, posts):
    campaign = with_the_party()
    campaign.load("nom\n" + "\n".join(f"Clone {n}" for n in range(sheets)))
    # A new name is sought among the words of all the names, which is the one scan that grows.
    campaign.play("[pnj T x2 | pv 3]")
    with transaction(campaign.db):
        for _ in range(posts):
            campaign.play("[jet Kaël | Tir | sur Mira | brut 1] [soins Mira | 1]" * 6, *[2] * 6)
    return campaign


def test_no_post_or_page_costs_more_as_the_campaign_grows():
    def costs(campaign):
        db, kael, mira = campaign.db, campaign.id("Kaël"), campaign.id("Mira")
        filters = [
            RollFilter(),
            RollFilter(character_id=mira),
            RollFilter(skill="survival"),
            RollFilter(outcome=Outcome.FAILURE),
            RollFilter(topic_id=TOPIC),
            RollFilter(character_id=kael, outcome=Outcome.FAILURE),
        ]
        actions = [
            lambda: campaign.play(ROUND + "[dégâts T | 1] [fiche Jax] [annuler 5]", 2),
            lambda: campaign.undo(ledger.history(db, mira).items[0].command.id),
            lambda: characters.party(db),
            lambda: ledger.history(db, mira),
            lambda: ledger.history(db, mira, before=campaign.id("Clone 0") + 600),
            lambda: loans.overdue(db, NOW),
            lambda: roll_log.face_counts(db, 20),
            *(lambda wanted=wanted: roll_log.public_page(db, wanted) for wanted in filters),
            lambda: roll_log.gm_page(db, RollFilter(), before=55),
        ]
        return [steps_taken(db, action) for action in actions]

    small, large = costs(grown(60, 10)), costs(grown(300, 60))
    assert [n for n, cost in enumerate(large) if cost > 1.1 * small[n]] == []
