import json

import pytest

from forumbridge.folding import ATOM
from forumbridge.game.errors import GameError
from forumbridge.game.features import sheets
from forumbridge.game.features.sheets import SheetEdit
from forumbridge.game.files.sheet_export import sheets_csv
from forumbridge.game.posts import finding
from forumbridge.game.posts.judging import Verdict
from forumbridge.game.posts.resolving import brackets_found, player_tags, tags_in
from forumbridge.game.tags.authors import Author, Role
from tests.bench.play import HOSTILE_POSTS
from tests.game.campaign import TOPIC, Campaign
from tests.support.speed import new_campaign


@pytest.mark.parametrize("sign", "\0\ufffd\u202e\u2066\x1b\x9b\uffff")
def test_a_harmful_sign_is_neither_stored_nor_said_whichever_way_it_comes(campaign, sign):
    odd = f"a{sign}b"
    edit = SheetEdit(name=f"F{odd}", aliases=(f"G{odd}",), faction=odd, grade=odd, note=odd)
    campaign.on_page(sheets.create, edit)
    said = [
        campaign.play(f'[pnj P{odd} | pv 5] [jet Z{odd} Tir rang 3 "{odd}"] [xp Mira 5 "{odd}"]'),
        campaign.refusal(f"[jet Inconnu{odd} | Tir]"),
    ]
    for file in (f"nom,note\nI{odd},{odd}", f"nom,xp\nMira,{odd}"):
        try:
            campaign.load(file)
        except GameError as error:
            said.append(error.text.fr)
    assert sign not in "".join(said)
    assert json.dumps(sign).strip('"') not in json.dumps(campaign.export())
    copy = Campaign(new_campaign(), sheets_csv(campaign.db))
    assert sheets_csv(copy.db) == sheets_csv(campaign.db)


def test_a_name_like_a_formula_works_in_a_tag_or_is_refused_on_entry(campaign):
    campaign.load("nom\n=cmd")
    assert "Jet n° 1 · =cmd · Armes de Tir" in campaign.play("[jet =cmd | Tir]")
    with pytest.raises(GameError, match="Take out the = sign"):
        campaign.load("nom\n=1+a")
    assert tags_in('[roll ="d20"] [roll = Attaque] [roll =d20] [roll=Attaque]') == ()


@pytest.mark.parametrize("opening", ["[fiche ", "[fiche Mira "])
def test_a_players_junk_is_set_aside_unread(campaign, monkeypatch, opening):
    campaign.load("nom,joueur\nMira,9")
    queries = []
    campaign.db.conn.set_trace_callback(queries.append)
    tags = tags_in((opening + "- " * 240 + "]") * 100, campaign.db, TOPIC)
    assert (len(tags), player_tags(campaign.db, 9, tags)) == (100, ())
    assert ["FROM rulebooks" in query for query in queries] == [True]


def test_words_that_name_nobody_cost_no_look_up(campaign):
    def queries_for(words):
        queries = []
        campaign.db.conn.set_trace_callback(queries.append)
        campaign.post("[fiche Mira " + "- " * words + "]", author=Author(9, "Nyx", Role.PLAYER))
        return len(queries)

    campaign.load("nom,joueur\nMira,9")
    assert queries_for(30) == queries_for(2)


@pytest.mark.parametrize("name", HOSTILE_POSTS)
def test_the_words_judged_in_a_players_post_are_bounded(campaign, monkeypatch, name):
    judged = []
    monkeypatch.setattr(
        finding, "judge", lambda tag, *_, **__: judged.append(tag) or (Verdict.PROSE, None)
    )
    brackets_found(HOSTILE_POSTS[name], campaign.db, 7, is_trusted=False)
    assert len(ATOM.findall("".join(judged))) <= 250
