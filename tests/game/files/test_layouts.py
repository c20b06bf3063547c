"""Spreadsheets as people lay them out, and what the GM is told of them."""

import csv
import io

import pytest

from forumbridge.game.errors import GameError
from forumbridge.game.features.history import undo_line
from forumbridge.game.features.inventory import holdings
from forumbridge.game.files.sheet_file import Choices
from forumbridge.game.files.sheet_import import import_sheets
from rules.sheet import Tally
from storage import board_names
from storage.characters import Detail
from tests.game.campaign import PARTY, Campaign
from tests.support.speed import new_campaign

TURNED = "\n".join(map(";".join, zip(*csv.reader(io.StringIO(PARTY.decode())), strict=True)))


def sheets_from(data):
    return Campaign(new_campaign(), data).export()["characters"]


def load(campaign, text, **choices):
    summary = import_sheets(campaign.table, text.encode(), "MJ", Choices(**choices))
    return summary.created, [remark.en for remark in summary.remarks]


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "cp850"])
def test_the_party_reads_the_same_in_each_encoding_of_excel(encoding):
    assert sheets_from(PARTY.decode().encode(encoding)) == sheets_from(PARTY)


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "cp850"])
@pytest.mark.parametrize(
    "name", ["Kaël", "Zéphyr", "Chloé", "Éric", "Loïc", "Hélène", "François", "Jérôme"]
)
def test_a_small_file_is_read_right_or_the_preview_names_its_encoding(encoding, name):
    campaign = Campaign(new_campaign(), b"nom\nAna")
    data = f"nom,dextérité,crédits\n{name},1,5".encode(encoding)
    remarks = import_sheets(campaign.table, data, "MJ").remarks
    names = [sheet["name"] for sheet in campaign.export()["characters"]]
    assert name in names or any("check the accents" in remark.en for remark in remarks)


@pytest.mark.parametrize(
    "note", ["T’Raï…", "« œil » n°3, 5 €", "Šarik", "l’épée — brisée", "Muñoz"]
)
def test_windows_punctuation_is_not_taken_for_another_encoding(note):
    assert sheets_from(f"nom;crédits;note\nAna;1;{note}".encode("cp1252"))[0]["note"] == note


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("nom\nKaël\n".encode() + "Zoé".encode("cp1252"), "two encodings: .* row 3"),
        ("nom\nKa\ufffdl".encode(), "lost to a wrong encoding"),
    ],
)
def test_accents_that_are_already_spoilt_make_no_sheet(campaign, data, cause):
    with pytest.raises(GameError, match=cause):
        campaign.load(data)


@pytest.mark.parametrize(
    "text",
    [
        TURNED,
        "Saison 2\n\n" + TURNED,
        TURNED.removeprefix("nom"),
        PARTY.decode().removeprefix("nom"),
    ],
    ids=["in columns", "under a title", "in columns, blank corner", "blank corner"],
)
def test_characters_may_be_in_columns_and_the_corner_may_be_blank(text):
    assert sheets_from(text) == sheets_from(PARTY)


def test_with_characters_in_columns_a_cell_is_named_as_the_gm_sees_it(campaign):
    text = "nom,Ana,Bo,Total\nxp,1,lots,1"
    with pytest.raises(GameError, match=r"^Column C, row “xp”"):
        campaign.load(text)
    assert load(campaign, text, rows={"C": False})[0] == ("Ana",)


@pytest.mark.parametrize(
    "row",
    ["Anciens personnages,,", "Total groupe,30", "TOTAL :,1,2", "--- Hutts ---", ",,Réserve PNJ"],
)
def test_a_heading_or_a_total_is_left_out_and_named(campaign, row):
    created, remarks = load(campaign, f"nom,xp,pv\nAna,1,2\n{row}\nBo,3,4")
    assert created == ("Ana", "Bo")
    assert [remark[:6] for remark in remarks if "left out" in remark] == ["Row 3,"]


def test_a_name_alone_still_makes_a_sheet_and_the_gm_is_told(campaign):
    created, (remark,) = load(campaign, "nom,xp\nAna,1\nBo,\nMira,")
    assert created == ("Ana", "Bo")
    assert remark.startswith("Row 3, “Bo”: this name alone")


def test_a_character_named_like_a_total_can_be_kept_and_is_then_known(campaign):
    assert load(campaign, "nom,xp\nTotal,1", rows={"2": True}) == (("Total",), [])
    assert load(campaign, "nom,xp\nTotal,2") == ((), [])
    assert campaign.character("Total").sheet[Tally.XP] == 2


def test_a_sheet_sorted_above_the_headings_is_named(campaign):
    assert load(campaign, "Ana,1\nnom,xp\nZoé,2")[1] == [
        "What comes before the headings is left out: Row 1."
    ]


def test_computed_columns_that_disagree_with_the_rules_are_named(campaign):
    _, remarks = load(campaign, "nom,for,Niveau,PV max\nMira,4,1,50\nAna,0,7,45")
    assert [remark.partition(", and")[0] for remark in remarks] == [
        "Row 3, “Ana”: Level is 7 in the file, but the rules give 1",
        "Row 3, “Ana”: Max HP is 45 in the file, but the rules give 30",
    ]


def test_a_row_for_an_archived_sheet_is_named(campaign):
    assert load(campaign, "nom,archivé\nOro,VRAI") == ((), [])
    (remark,) = load(campaign, "nom,xp\nOro,5")[1]
    assert "stays archived" in remark


@pytest.mark.parametrize("cell", ["nyx", "12", "https://jeu.example/u12", "member.php?uid=12"])
def test_a_player_is_given_by_name_number_or_link(campaign, cell):
    board_names.note_account(campaign.db, 12, "Nyx")
    assert load(campaign, f"nom,Joueur\nMira,{cell}") == ((), [])
    assert campaign.character("Mira").owner_id == 12


def test_a_player_whose_account_is_unknown_or_doubtful_is_left_as_it_was(campaign):
    campaign.load("nom,joueur\nMira,5")
    for account_id in (12, 13):
        board_names.note_account(campaign.db, account_id, "Nyx")
    _, remarks = load(campaign, "nom,joueur\nMira,Nyx\nJax,Eos")
    assert ["does not know the account" in remark for remark in remarks] == [True, True]
    assert campaign.character("Mira").owner_id == 5


def test_a_file_with_no_known_heading_can_be_mapped_whole(campaign):
    text = "Ma table\nHéros;Santé;Classe\nMira;7;médecin"
    with pytest.raises(GameError, match="No “name” column"):
        campaign.load(text)
    load(campaign, text, columns={"heros": Detail.NAME, 2: Tally.HP, "Classe": None})
    assert campaign.hp("Mira") == 7


@pytest.mark.parametrize(
    "choices", [{"tab": "PNJ"}, {"columns": {"santé": None}}, {"rows": {"9": False}}], ids=str
)
def test_a_choice_about_what_the_file_lacks_is_refused(campaign, choices):
    with pytest.raises(GameError, match="This file has no"):
        load(campaign, "nom,xp\nAna,1", **choices)


def test_a_unit_is_dropped_only_where_it_cannot_change_the_number(campaign):
    campaign.load("nom;pv;crédits\nMira;12 PV;1 200,00 €")
    assert (campaign.hp("Mira"), campaign.character("Mira").sheet[Tally.CREDITS]) == (12, 1200)
    with pytest.raises(GameError, match="not a whole number"):
        campaign.load("nom;crédits\nMira;12 k")


def test_a_file_with_no_headings_loses_no_character(campaign):
    load(campaign, "Tala,12\nOrin,30", columns={1: Detail.NAME, 2: Tally.XP})
    assert [campaign.sheet(name)["xp"] for name in ("Tala", "Orin")] == [12, 30]


def test_cells_and_headings_are_read_as_gms_write_them(campaign):
    campaign.load(
        "nom,for,PV,Tir,Survie,Lancer,Pilotage,Argent,Classe d'armure\n"
        "Tala,1,28/35,8/18,12%,-,n/a,70,2"
    )
    keys = ("hp", "ranged_weapons", "survival", "throwing", "piloting", "credits", "ac")
    assert [campaign.sheet("Tala")[key] for key in keys] == [28, 8, 12, 0, 0, 70, 2]


def test_an_inventory_has_one_item_a_line(campaign):
    campaign.load(
        'nom,objets\nTala,"Fusil DL-44 (2d6, portée 30 m)\nGourde 1,5 L\n1 000 munitions"'
    )
    held = {item.name.fr: count for item, count in holdings(campaign.sheet("Tala"))}
    assert held == {"Fusil DL-44 (2d6, portée 30 m)": 1, "Gourde 1,5 L": 1, "munitions": 1000}


def test_an_import_is_undone_whole_and_the_mended_file_brings_its_sheets_back(campaign):
    campaign.load("nom,xp\nTala,5\nMira,70")
    campaign.on_page(undo_line, campaign.last_command())
    assert (campaign.character("Tala").archived, campaign.sheet("Mira")["xp"]) == (True, 0)
    campaign.load("nom,xp\nTala,50")
    assert (campaign.character("Tala").archived, campaign.sheet("Tala")["xp"]) == (False, 50)


def test_a_long_file_is_refused_before_its_end_is_read(campaign):
    unreadable_end = '"' + "x" * 200_000
    with pytest.raises(GameError, match="2,000"):
        campaign.load("nom\n" + "A\n" * 2_100 + unreadable_end)


def test_a_portrait_is_an_https_address_and_nothing_else(campaign):
    campaign.load("nom,portrait\nMira,https://pictures.example/mira.png")
    assert campaign.export()["characters"][1]["portrait_url"] == "https://pictures.example/mira.png"
    for address in ("http://a.example/a.png", "https://a.example/a.png[/img][b]", "javascript:a"):
        with pytest.raises(GameError, match="https://"):
            campaign.load(f"nom,portrait\nMira,{address}")
