import pytest

from forumbridge.game.errors import GameError
from forumbridge.game.features import sheets
from forumbridge.game.features.sheets import SheetEdit
from forumbridge.game.files.sheet_export import sheets_csv
from forumbridge.game.tags.authors import Author, Role
from storage import topics
from storage.database import transaction
from tests.game.campaign import TOPIC, Campaign
from tests.support.speed import new_campaign


def edit(campaign, who, **values):
    character = campaign.character(who)
    return campaign.on_page(sheets.edit_sheet, character.id, character.version, SheetEdit(**values))


def refusals_of(campaign, name):
    """By each way to give a sheet a name."""
    before, texts = campaign.export(), []
    for attempt in (
        lambda: campaign.on_page(sheets.create, SheetEdit(name=name)),
        lambda: edit(campaign, "Jax", name=name),
        lambda: edit(campaign, "Jax", aliases=(name,)),
        lambda: campaign.load(f"nom\n{name}"),
        lambda: campaign.load(f"nom,alias\nJax,{name}"),
    ):
        with pytest.raises(GameError) as refused:
            attempt()
        texts.append(refused.value.text.en)
    assert campaign.export() == before
    return texts


def name_topic(campaign, title):
    with transaction(campaign.db):
        topics.save(campaign.db, topics.Topic(TOPIC, title, 0, 0))


@pytest.mark.parametrize("archived", [False, True])
def test_no_sheet_takes_the_first_name_of_another(campaign, archived):
    edit(campaign, "Kaël", archived=archived)
    for text in refusals_of(campaign, "kael"):
        assert "already means Kaël Dorn" in text and "such as a surname" in text


@pytest.mark.parametrize("name", ["Wampa", "Trooper", "Trooper 2"])
def test_no_sheet_takes_the_name_of_an_npc_in_play(campaign, name):
    name_topic(campaign, "Hoth")
    campaign.play("[pnj Wampa | pv 9] [pnj Trooper x2 | pv 9]")
    for text in refusals_of(campaign, name):
        assert "an NPC declared in topic no. 7, “Hoth”" in text


def test_a_sheet_that_adds_a_word_leaves_the_npc_its_name(campaign):
    campaign.play("[pnj Wampa | pv 9]")
    campaign.load("nom\nWampa des glaces")
    assert "Wampa perd 9 PV : hors de combat" in campaign.play("[dégâts Wampa | 9]")


def test_no_npc_takes_the_name_of_a_sheet_even_by_an_undo(campaign):
    assert "désigne déjà Kaël Dorn" in campaign.refusal("[pnj Kaël | pv 9]")
    campaign.play("[pnj Wampa | pv 9]")
    campaign.undo()
    undone = campaign.last_command()
    campaign.load("nom\nWampa")
    with pytest.raises(GameError, match="already means Wampa"):
        campaign.undo(undone)


@pytest.mark.parametrize("leaving", [{"archived": True}, {"name": "Dash"}])
@pytest.mark.parametrize("newcomer_first", [True, False])
def test_a_first_name_is_not_inherited_until_the_gm_says_so(campaign, leaving, newcomer_first):
    steps = [
        lambda: campaign.load("nom\nKaël Voss"),
        lambda: edit(campaign, "Kaël Dorn", **leaving),
    ]
    for step in steps if newcomer_first else reversed(steps):
        step()
    reply = campaign.refusal("[jet Kaël | Tir]")
    assert "Kaël Voss" in reply and "donnez cet alias" in reply
    edit(campaign, "Kaël Voss", aliases=("Kaël",))
    assert "Kaël Voss" in campaign.play("[jet Kaël | Tir]")


def test_a_name_given_up_does_not_fall_to_a_first_name(campaign):
    campaign.load("nom\nDoc Brown")
    assert "Mira" in campaign.play("[jet Doc | Tir]")
    edit(campaign, "Mira", aliases=())
    assert "Précisez : Mira, Doc Brown" in campaign.refusal("[jet Doc | Tir]")


def test_a_shared_first_name_goes_back_to_its_first_bearer_and_is_in_doubt_again_later(campaign):
    campaign.load("nom\nKaël Voss")
    edit(campaign, "Kaël Voss", archived=True)
    assert "Kaël Dorn" in campaign.play("[jet Kaël | Tir]")
    edit(campaign, "Kaël Voss", archived=False)
    assert "plusieurs personnages" in campaign.refusal("[jet Kaël | Tir]")


def test_a_party_with_a_name_that_is_also_a_first_name_exports_and_imports_whole(campaign):
    campaign.load("nom\nAna Bel\nAna\nZoé\nZoé Lys")
    copy = Campaign(new_campaign(), sheets_csv(campaign.db))
    assert copy.export()["characters"] == campaign.export()["characters"]
    assert not copy.load(sheets_csv(campaign.db)).updated


@pytest.mark.parametrize("tag", ["[jet Kaël | Tir]", "[jet Mira | Tir | sur Kaël]", "[xp Kaël 5]"])
def test_the_first_name_of_an_archived_sheet_says_so(campaign, tag):
    edit(campaign, "Kaël", archived=True)
    reply = campaign.refusal(tag)
    assert "La fiche de Kaël Dorn est archivée" in reply
    assert "Créez" not in reply and "Il manque" not in reply


@pytest.mark.parametrize(
    "tag", ["[dégâts Wampa | 3]", "[jet Kaël | Tir | sur Trooper 2]", "[soins Trooper x2 | 1]"]
)
def test_an_npc_of_another_topic_is_refused_with_that_topic(campaign, tag):
    name_topic(campaign, "Hoth")
    campaign.play("[pnj Wampa | pv 9] [pnj Trooper x2 | pv 9]")
    assert "PNJ déclaré dans le sujet n° 7, « Hoth »" in campaign.refusal(tag, topic=8)


def test_a_player_learns_nothing_of_the_npcs_of_other_topics(campaign):
    campaign.play("[pnj Wampa | pv 9]")
    edit(campaign, "Mira", owner_id=9)
    player = Author(9, "Nyx", Role.PLAYER)
    assert "sujet n°" not in campaign.refusal("[fiche Mira, Wampa]", topic=8, author=player)
