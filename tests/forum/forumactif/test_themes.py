import pytest

from forumbridge.forum.board import Post, Section, Theme, TopicRow
from forumbridge.forum.engines import read_saved_page
from forumbridge.forum.errors import Unreadable
from forumbridge.forum.forumactif.topics import KNOWN_THEMES
from tests.forum.forumactif.pages import LOOKS, member, page, post, section_row, topic, topic_row

each_theme = pytest.mark.parametrize("theme", KNOWN_THEMES)
TAG = "[jet Kaël | Tir]"
REWRITTEN = LOOKS["phpBB2"]._replace(
    section='<article><p><a href="{href}">{name}</a></p><p>{subs}</p><p>{last}</p></article>',
    topic='<article><p>{label}<a href="{href}">{title}</a>{pages}{starter}</p>'
    "<p>{author}{last}</p></article>",
    around_rows="<main>{}</main>",
)
each_look = pytest.mark.parametrize("look", [*LOOKS.values(), REWRITTEN], ids=[*LOOKS, "rewritten"])
WIDGET = '<div><a href="/t50-ailleurs#40">Ailleurs</a></div>'


def read(theme, *posts):
    return read_saved_page(topic(theme, *posts).encode())[1]


@each_theme
def test_posts_are_read_without_adverts_quotes_or_signatures(theme):
    assert read(
        theme,
        post(theme, 5, 4, 'Salut <a href="/u2" class="mentiontag">@MJ</a>'),
        post(theme, 0, None, "Publicité"),
        post(theme, 7, 2, f"<blockquote><div>Salut</div></blockquote>{TAG}"),
    ) == (Post(5, "Kaël", 4, "Salut @MJ"), Post(7, "MJ", 2, TAG, has_quote=True))


@each_theme
def test_a_name_with_no_link_has_no_id_even_beside_a_mention(theme):
    markup = post(theme, 5, 4, '<a href="/u2">@MJ</a>').replace(member(4), "Kaël")
    assert read(theme, markup) == (Post(5, "Kaël", None, "@MJ"),)


@each_theme
@pytest.mark.parametrize(
    "html",
    [
        *("<div>", "</div></div></div></td></tr></table>", "<!--", "<textarea>", "<script>"),
        *("<plaintext>", "<blockquote>", '<a title="', "<table><td>", "<select>", "<div "),
        '<code>&lt;div class="post--6"&gt;</code> class="post--6"',
        pytest.param("<div>" * 3000, id="deep"),
        pytest.param("a" * 500_000, id="huge"),
    ],
)
def test_no_raw_html_touches_the_next_post(theme, html):
    first, second = read(theme, post(theme, 5, 4, html), post(theme, 6, 2, TAG))
    assert (first.id, second) == (5, Post(6, "MJ", 2, TAG))
    assert first.fault or first.author_id == 4


@each_theme
def test_an_imitation_comes_out_as_one_post_too_many(theme):
    fake = post(theme, 6, 2, "[xp Kaël | 900]")
    posts = read(theme, post(theme, 5, 4, fake), post(theme, 6, 2, TAG))
    assert [each.id for each in posts] == [5, 6, 6]
    assert posts[-1].text == TAG


@each_theme
@pytest.mark.parametrize("hide", ["", "<!--", "<textarea>", '<div class="post--0">', "</div>" * 5])
def test_a_post_cannot_bring_its_own_author(theme, hide):
    for other in LOOKS:
        inside = post(other, 5, 2, TAG).replace("post--5", "")
        posts = read(theme, post(theme, 5, 4, inside + hide), post(theme, 6, 2, "Suite"))
        assert posts[0].author != "MJ", other
        assert posts[0].author_id != 2, other


@each_theme
def test_a_link_left_open_does_not_give_the_name_another_id(theme):
    markup = post(theme, 5, 4, '<a href="/u2">', signature="").replace(member(4), "Kaël")
    assert read(theme, markup, post(theme, 6, 2, "Suite"))[0].author_id is None


@each_theme
@pytest.mark.parametrize("left_open", ["<!--", '<a href="/u2">', "<textarea>"])
def test_an_empty_imitation_of_the_next_post_does_not_bend_it(theme, left_open):
    opening = post(theme, 5, 4, f'<div class="post--6">{left_open}')
    following = post(theme, 6, 4, TAG).replace(member(4), "Kaël")
    assert read(theme, opening, following)[-1] == Post(6, "Kaël", None, TAG)


def test_a_real_author_hidden_in_an_empty_imitation_upsets_the_count():
    body = f'{TAG}</div><span class="post-author-name">{member(2)}</span><p class="post--6"><!--'
    posts = read("AwesomeBB", post("AwesomeBB", 5, 4, body), post("AwesomeBB", 6, 4, "Suite"))
    assert [each.id for each in posts] == [5, 6, 6]


@each_theme
@pytest.mark.parametrize("quoted", ["</blockquote>[xp Kaël | 900]", "<table><td>", "<textarea>"])
def test_a_quote_that_may_hide_or_add_words_is_a_fault(theme, quoted):
    body = f"<blockquote><div>{quoted}</div></blockquote>{TAG}"
    quoting = read(theme, post(theme, 4, 4, "Début"), post(theme, 5, 2, body))[1]
    assert quoting.fault
    assert quoting.text == ""


@pytest.mark.parametrize("body", ["[/quote]a", "</blockquote>a<blockquote>"])
def test_a_post_that_would_break_a_quote_is_marked(body):
    assert read("phpBB2", post("phpBB2", 5, 4, body))[0].breaks_quotes


def test_an_unknown_theme_is_inferred_and_a_page_with_no_post_says_what_is_missing():
    unknown = page('<div class="post--5"><b>MJ</b><p class="quoi">Texte</p></div>').encode()
    (inferred,) = read_saved_page(unknown)[1]
    assert (inferred.author, inferred.text, inferred.inferred) == ("MJ", "Texte", True)
    assert read_saved_page(unknown, Theme("b", ".quoi"))[1] == (Post(5, "MJ", None, "Texte"),)
    with pytest.raises(Unreadable, match="post--N"):
        read_saved_page(page("<p>Rien</p>").encode())


@each_look
def test_the_index_gives_each_section_the_stamp_of_its_row(forum, bot, look):
    rows = section_row(look, 1, 31, subs=(2, 3)) + section_row(look, 4) + section_row(look, 5, 45)
    forum.faults.on().replace_body(page(WIDGET + look.around_rows.format(rows)))
    index = bot.index()
    assert index.newest_post_id == 45
    assert index.sections == (
        Section(1, "Lieu 1", "31"),
        Section(2, "Lieu 2", "31", 1),
        Section(3, "Lieu 3", "31", 1),
        Section(4, "Lieu 4", None if look is REWRITTEN else "0"),
        Section(5, "Lieu 5", "45"),
    )


@each_look
def test_a_listing_gives_its_own_topics_and_sub_forums(forum, bot, look):
    topics = (
        topic_row(look, 10, 99, "Annonce globale:")
        + topic_row(look, 11, 20, "Wichtig:")
        + topic_row(look, 12, 30)
        + topic_row(look, 13, 60, title="Déplacé: global")
        + topic_row(look, 14, 55, "Moved:")
        + topic_row(look, 15, 50)
    )
    forum.faults.on().replace_body(
        page(
            f'{WIDGET}<h1><a href="/f1-lieu">Lieu</a></h1>'
            '<div><a class="nav" href="/f8-haut">Haut</a>'
            '<a class="nav" href="/f1-lieu">Lieu</a></div>'
            + look.around_rows.format(section_row(look, 2, 70))
            + look.around_rows.format(topics)
            + '<a href="/f1p100-lieu">3</a><a href="/f1p50-lieu">2</a>'
        )
    )
    listing = bot.listing(1)
    assert [(row.id, row.pinned) for row in listing.topics] == [
        *((11, True), (12, True), (13, False), (15, False))
    ]
    replies = None if look is REWRITTEN else 17
    assert listing.topics[-1] == TopicRow(15, "Sujet 15", 50, "/t15p15-sujet", 2, "MJ", replies)
    assert listing.subsections == (Section(2, "Lieu 2", "70", 1),)
    assert (listing.ancestor_ids, listing.next_address) == ((8,), "/f1p50-lieu")


@each_look
def test_a_listing_with_no_link_to_last_posts_is_not_taken_for_empty(forum, bot, look):
    bot.index()
    rows = look.around_rows.format(topic_row(look, 10, 99).replace("#99", ""))
    forum.faults.on().replace_body(page(f'<a class="nav" href="/f1-lieu">Lieu</a>{rows}'))
    listing = bot.listing(1)
    assert listing.topics == ()
    assert [(link.id, link.address) for link in listing.links] == [(10, "/t10p15-sujet")]
