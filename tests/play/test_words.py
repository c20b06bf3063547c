"""The ways in which a GM types, from the topic to the reply."""

from dataclasses import replace
from datetime import datetime

import pytest

from forumbridge.alert_kinds import AlertKind
from forumbridge.folding import MUTED
from forumbridge.forum.markup.bbcode import own_words
from forumbridge.forum.markup.tree import parse_tree
from forumbridge.forum.markup.words import words_in
from forumbridge.game.posts.resolving import tags_in
from storage import inbox
from storage.database import transaction
from tests.support.forum import PLAYER_ID

ROLL = "[jet Kaël | Pilotage]"
PROSE = (
    "[Crédits : avatar par Nyx] [PNJ] Capitaine Vora [Prêt au décollage] [Fiche technique] "
    "[Transfert de données : 45 %] [Dégâts de la coque : 40 %] [Initiative du Sénat] [Fiche] "
    "[Tour de Kaël] [De retour | Coruscant] [PNJ important] [Inventaire] [Loan sharks ahead] "
    "[url=https://example.org][fiche Mira][/url] [strike][xp Mira 50][/strike]"
)


def replies_to(table, *posts):
    before = len(table.bot_replies())
    for post in posts:
        table.gm_posts(post)
    for _ in posts:
        table.poll(minutes=1)
    return [" ".join(reply.split()) for reply in table.bot_replies()[before:]]


def edit(table, post, source):
    table.board.edit_post(post.id, source)
    table.poll(reread_recent=True, minutes=2)


def test_skills_difficulties_and_names_are_read_as_people_say_them(table):
    table.import_sheets(b"nom,type\nLieutenant Drax,PNJ")
    words = ("esquive", "corps à corps", "perception", "piratage", "escalade")
    (reply,) = replies_to(
        table,
        "".join(f"[jet Dorn | {word} | normal]" for word in words)
        + "[pnj Trooper x2 | pv 20] [jet @Mira | Tir | diff | sur le trooper 1]"
        + "[jet Troopers | Tir] [roll Drax | perception] [jet tous | Vigilance] [xp tous 100]",
    )
    rolls = [(roll["character"], roll["skill"]) for roll in table.rolls()]
    skills = ("Acrobatie", "Armes de Mêlée", "Vigilance", "Informatique", "Athlétisme")
    assert rolls == [
        *(("Kaël Dorn", skill) for skill in skills),
        *((name, "Armes de Tir") for name in ("Mira", "Trooper 1", "Trooper 2")),
        *((name, "Vigilance") for name in ("Lieutenant Drax", "Kaël Dorn", "Mira")),
    ], reply
    assert [table.sheet(name)["xp"] for name in ("Kaël Dorn", "Mira", "Jax")] == [220, 100, 1000]


@pytest.mark.parametrize(
    "post",
    [
        "[xp Kaël, Mira | 200 | mission Karsa] [prime Jax 2000] [crédits Jax +2k] "
        "[crédits Jax +500 cr] [prêt Jax 5000 10% 1 mois] [rembourser Jax 500] "
        "[remboursement Jax tout] [prêt Jax 100 0% 4 semaines]",
        "[xp Kaël, Mira | 200 | mission Karsa] [bounty Jax 2000] [credits Jax +2k] "
        "[credits Jax +500 cr] [lend Jax 5000 10% 1 month] [repayment Jax 500] "
        "[repay Jax all] [loan Jax 100 0% 4 weeks]",
    ],
    ids=["fr", "en"],
)
def test_amounts_terms_verbs_and_reasons_are_read(table, post):
    (reply,) = replies_to(table, post)
    assert "mission Karsa" in reply
    assert table.sheet("Jax")["credits"] == 50 + 4500 + 5000 - 5500 + 100
    terms = table.db.execute("SELECT due_at, at FROM loans JOIN commands c ON c.id = command_id")
    assert [
        (datetime.fromisoformat(due) - datetime.fromisoformat(at)).days
        for due, at in terms.fetchall()
    ] == [30, 28]


def test_prose_gets_no_reply_and_blocks_no_tag(table):
    (reply,) = replies_to(table, PROSE, PROSE + ROLL + "[HRP : Kaël, à toi]")
    assert (len(table.rolls()), table.sheet("Mira")["xp"], table.alerts()) == (1, 0, [])
    assert "Mira" not in reply


def test_an_unknown_name_a_misspelt_keyword_and_everyone_too_soon_are_refused(table):
    (reply,) = replies_to(table, "[xp tous 100] [xp Zorba 50] [degas Kaël 12]")
    for cause in ("il n'y en a pas encore", "Zorba", "Vouliez-vous dire dégâts"):
        assert cause in reply


def test_what_is_not_run_is_listed_in_the_reply_and_is_no_alert(table):
    table.gm_posts("[PV Kaël : 35]")
    (reply,) = replies_to(table, f"[bouclier Kaël | actif] [HRP : Kaël | absent] {ROLL}")
    assert "Laissé de côté" in reply
    assert ("bouclier Kaël | actif" in reply, "absent" in reply) == (True, False)
    assert table.alerts() == []


def test_a_player_need_not_name_their_one_character(table):
    table.import_sheets(f"nom,joueur\nKaël Dorn,{PLAYER_ID}".encode())
    table.player_posts("[fiche] [inventaire] [progression Pilotage +1]")
    table.poll()
    (reply,) = table.bot_replies()
    assert ("niveau 2" in reply, "de 8 à 9" in reply, table.alerts()) == (True, True, [])


def test_a_post_that_the_release_resolved_keeps_its_reading(table):
    struck, prose = "[jet Mira | Tir]", "[grade Kaël | Sergent]"
    post = table.gm_posts(f"{struck} {ROLL}")
    table.poll()
    # As version 1.0.0 read and stored the source below.
    source, text = f"{prose} [strike]{struck}[/strike] {ROLL}", f"{prose} {struck} {ROLL}"
    with transaction(table.db):
        stored = inbox.get(table.db, post.id)
        inbox.save(table.db, replace(stored, text=text, ran_text=text, ran_before_upgrade=True))
    edit(table, post, source)
    assert (len(table.bot_replies()), table.alerts()) == (1, [])
    edit(table, post, source + "[jet Jax | Tir]")
    assert (len(table.rolls()), table.sheet("Kaël Dorn")["grade"] != "Sergent") == (3, True)
    assert (len(table.bot_replies()), table.alerts()) == (2, [])


def test_striking_out_a_tag_that_has_run_is_an_edit(table):
    post = table.gm_posts(ROLL)
    table.poll()
    edit(table, post, f"[strike]{ROLL}[/strike]")
    assert [alert.kind for alert in table.alerts()] == [AlertKind.POST_EDITED]


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("[s]{}[/s]", "<s>{}</s>"),
        ("[strike]a [b]{}[/b]\nb[/strike]", "<strike>a <b>{}</b><br>b</strike>"),
        ("<del>{}</del>", '<span style="text-decoration: line-through">{}</span>'),
        ("[url=/t1]{}[/url]", '<a href="/t1">{}</a>'),
        ("[[url=/t1]Fiche Kaël[/url]]", '[ <a href="/t1">Fiche Kaël</a> ]'),
    ],
)
def test_a_stroke_or_a_link_mutes_a_bracket_in_the_source_as_on_the_page(source, html):
    kept = '[xp {}Mira{} 5 "voir {}[1]{}"]'
    source = source.format(ROLL) + "[s]" + kept.format(*["[url=/u3]", "[/url]"] * 2)
    html = html.format(ROLL) + kept.format(*['<a href="/u3">', "</a>"] * 2)
    for text in (own_words(source), words_in(parse_tree(html)).text):
        assert tags_in(text) == (kept.format("", "", "", ""),)
        assert "Kaël" in text.replace(MUTED, "")
