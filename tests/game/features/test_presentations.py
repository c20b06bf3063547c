"""A presentation is read however it is decorated, and never guessed at."""

import pytest

from forumbridge.forum.markup.bbcode import words_with_frames
from forumbridge.forum.markup.tree import parse_tree
from forumbridge.forum.markup.words import words_in
from forumbridge.game.features.presentations import blank_presentation, read_presentation
from forumbridge.language import Language
from forumbridge.rulebook.loading import DEFAULT_RULEBOOK


def read(text):
    result = read_presentation(text, DEFAULT_RULEBOOK)
    return {each.key: each.value for each in result.found}, result.doubtful + result.unread


@pytest.mark.parametrize(
    "text",
    [
        "Dex : 2\nPilotage ... 8/18",
        "★ DEXTÉRITÉ ➜ +2 ★\r\n• pilotage [8 / 18]",
        "- Dex - 2\n- Pilotage-----8",
        "1. Dex = 2 pts\n2. Pilotage (Dex) : rang 8 sur 18",
        "Mes valeurs : Dex 2, Pilotage 8.",
        "Dex 2 Pilotage 8",
        "ᴅᴇx ▬ ２\n𝐏𝐢𝐥𝐨𝐭𝐚𝐠𝐞\u00a0: 8 (ancienne contrebandière)",
        "D E X : 2\n8 en Pilotage",
        "Dex\n2\n\nPilotage :\n8/18",
        "Dex\nPilotage\n2\n8",
        "Dex\tPilotage\n2\t8",
        "Dexterity: 2\nPiloting (8)",
        '"Dex";"2"\n_Pilotage_: **8** — son point fort',
        "2 en Dex, 8 en Pilotage",
        "(2) Dex (8) Pilotage",
        "Dex / Pilotage : 2 / 8",
        "Dextérité | 2 (+3)\nPilotage : 8%",
        "Dex | 2 | -1\nPilotage : 8",
        "DEX PILOTAGE\n2 8",
        "Dex : ●●○○○\nPilotage : 8",
    ],
)
def test_decoration_does_not_matter(text):
    assert read(text) == ({"dex": 2, "piloting": 8}, [])


@pytest.mark.parametrize(
    "line",
    [
        "Âge : 24",
        "Il a la force de 10 hommes.",
        "She flew for 10",
        "Survie : 3 ans dans le désert",
        "Pilotage : 5 + 3",
        "Pilotage : 5 → 8",
        "Pilotage : 2,5",
        "Pilotge : 8",
        "Pilotage : " + "9" * 5000,
    ],
    ids=lambda line: line[:30],
)
def test_any_other_number_is_reported_and_not_read(line):
    assert read(line) == ({}, [line])


def test_a_line_that_is_half_read_is_reported():
    assert read("Âge : 24 | Dex : 2") == ({"dex": 2}, ["Âge : 24 | Dex : 2"])


def test_a_table_whose_cells_do_not_pair_up_is_not_read():
    assert read("Dex\nFor\nSag\n2\n1") == ({}, ["Dex For Sag 2 1"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Tyra Voss\nPilotage : 19", "Pilotage va de 0 à 18"),
        ("Tyra Voss\nDex : -1", "« Dex : -1 »"),
        ("Tyra Voss\nTir : 5\nArmes de tir : 8", "deux valeurs en Armes de Tir"),
        ("Tyra Vossa\nDex : 2", "ne figure pas dans la présentation"),
        ("", "Collez la présentation"),
    ],
)
def test_a_wrong_presentation_refuses_the_post(campaign, text, cause):
    campaign.present(text)
    assert cause in campaign.refusal("[valider Tyra Voss]")


def test_a_second_approval_leaves_the_sheet_alone(campaign):
    campaign.present("Nom : VOSS\nPrénom : Tyra\nFor : 2")
    assert "40/40 PV" in campaign.play("[valider tyra voss] [objet Tyra | comlink]")
    assert campaign.character("Tyra").name == "Tyra Voss"
    assert "Tyra Voss" in campaign.refusal("[valider Tyra Voss]")
    assert "Tyra Voss" in campaign.refusal("[valider Tyra]")


@pytest.mark.parametrize(
    "line",
    [
        "Vigilance, Survie : 4",
        "Tir / Mêlée : 8/18",
        "Acrobatie : 5 (rangs) + 3 (mod. DEX) = +8",
        "Pilotage : expert",
        "Pilotge : 8",
        "Pilotage de vaisseaux : 8",
        "Pilotage : 5 (+3)",
        "6 en tir au blaster",
    ],
)
def test_a_line_that_names_a_skill_and_is_not_read_makes_no_sheet(campaign, line):
    campaign.present(f"Tyra Voss\nDex : 2\n{line}")
    assert f"« {line} »" in campaign.refusal("[valider Tyra Voss]")


def test_a_story_stops_no_sheet_and_credits_and_faction_are_shown(campaign):
    story = "Elle a la force de 10 hommes, et doit sa survie à 3 ans passés sur Hoth."
    campaign.present(f"Tyra Voss\n{story}\nCrédits : 1 750\n★ Faction : Alliance ★\nDex : 2")
    reply = campaign.play("[valider Tyra Voss]")
    assert "1 750 crédits" in reply and "Alliance" in reply


def test_a_quote_may_frame_the_skills():
    assert read(words_with_frames("Dex : 2[quote]Pilotage : 8[/quote]"))[0] == {
        "dex": 2,
        "piloting": 8,
    }
    assert (
        words_in(parse_tree("Dex : 2<blockquote>Tir : <b>8</b></blockquote>")).framed == "Tir : 8"
    )


@pytest.mark.parametrize("language", Language)
def test_the_blank_presentation_reads_back_once_filled_in(language):
    blank = blank_presentation(DEFAULT_RULEBOOK, language).partition("\n\n")[2]
    filled = words_with_frames(blank.replace(": ", ": 3"))
    assert read(filled) == (dict.fromkeys(DEFAULT_RULEBOOK.abilities, 3), [])
    assert read(words_with_frames(blank)) == ({}, [])
