from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forumbridge.forum.board import Form
from forumbridge.forum.errors import Unreadable
from forumbridge.forum.http.forms import encode, fill, read_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.site import Site
from forumbridge.forum.http.tokens import mask_tokens
from forumbridge.forum.markup.bbcode import own_words, read_source
from forumbridge.forum.markup.nodes import parse_page
from forumbridge.forum.markup.tree import PastBounds, matches, parse_tree, select
from forumbridge.forum.posts.learning import parse_soup, read_words

SITE = Site("https://board.example")


@pytest.mark.parametrize(
    "page",
    [
        Page("é€".encode("cp1252"), content_type="text/html; charset=ISO-8859-1"),
        Page('<meta charset="windows-1252">é€'.encode("cp1252")),
        Page('<meta charset="latin1">é€'.encode(), content_type="text/html;charset=utf-8"),
        Page("é€".encode("utf-8-sig"), content_type="text/html; charset=latin1"),
        Page("é€".encode(), content_type="text/html; charset=hex"),
        Page("é€".encode("cp1252")),
    ],
)
def test_a_page_is_decoded_as_a_browser_does(page):
    assert page.text.endswith("é€")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("[jet <b>Ka</b>ël]<br>a\n b<p>c</p>d", "[jet Kaël]\na b\nc\nd"),
        ("a<blockquote>x<blockquote>y</blockquote>z</blockquote>b", "a\nb"),
        ('<dl class="codebox quote"><dd>x</dd></dl><code>y</code>b', "b"),
        (
            '<dl class="hidecode"><dd>Répondez pour voir</dd></dl>'
            '<p style="display: none">y</p><p hidden>z</p>',
            "",
        ),
        ('a<div class="signature_div">x</div><!-- y --><script>z</script>', "a"),
        (
            '<dl class="codebox spoiler"><dt>Spoiler:</dt>'
            '<dd><div class="spoiler_content" style="display:none">a</div></dd></dl>',
            "a",
        ),
        ('[jet<img alt="Razz" longdesc=":P">ilotage]', "[jet:Pilotage]"),
        (
            '[dégâts Kaël | 1<img alt="Smile" longdesc="2">] <img longdesc="2">',
            "[dégâts Kaël | 1\ufffc]",
        ),
        ('Il dit <img longdesc="7">jet Kaël]', "Il dit \ufffcjet Kaël]"),
        ('<div onclick="x()">Voir</div><div style="display: none">a</div>', "Voir\na"),
        ('a<div class="paraphe" id="sig12">x</div>', "a"),
        ('<img alt="[xp Mira | 500] photo"><img alt="[fiche:Mira]">', ""),
        ("&#" + "9" * 5000 + ";", "\ufffd"),
    ],
)
def test_own_words_from_html(html, text):
    assert read_words(parse_soup(html)).text == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("[b][jet [color=#f00]Kaël[/color] | Tir][/b]", "[jet Kaël | Tir]"),
        ('[quote="A [B]"]x[quote]y[/quote]z[/QUOTE]a', "a"),
        ("[quote]x[code][/quote][/code]y[/quote]a", "a"),
        ("[code][quote][/code]a[hide]x[/hide]", "a\nx"),
        ("[spoiler=Titre]a[/spoiler]\r\nb", "a\nb"),
        ('[HRP] [roll="d20"] [soins Kaël | 3]', '[HRP] [roll="d20"] [soins Kaël | 3]'),
        (
            '<div class="rp">a<blockquote>x</blockquote></div><Kaël rit> 1 < 2',
            "a\n<Kaël rit> 1 < 2",
        ),
        ("[quote]</blockquote>x<!--[/quote]a", "a"),
        ("a[quote]x[quote]y[/quote]z", "a"),
        ("[img]https://board.example/a.png[/img]&#91;a&#93;", "[a]"),
    ],
)
def test_own_words_from_bbcode(source, text):
    assert own_words(source) == text


@pytest.mark.parametrize("source", ["[/quote]a", "a[quote]", "[code]a", "</blockquote>a"])
def test_what_would_break_a_quote_is_noticed(source):
    assert read_source(source).breaks_quotes
    assert not read_source("[quote]a[/quote]<blockquote>b</blockquote>").breaks_quotes


@pytest.mark.parametrize(
    "markup",
    [
        "<div>" * 3000,
        "<b><div></b>" * 3000,
        "<span><div></span>" * 300,
        "<br>" * 40_000,
        "<p " + " ".join(f"a{n}" for n in range(9000)) + ">",
        "a" * 400_001,
        "</p " + " ".join(f"a{n}" for n in range(20_000)) + ">",
        "<p>" + "".join(f"<b a={n}>" for n in range(190)) + "<p>a" * 20_000,
        '<textarea><a b="</textarea>' + "<b a=1>" * 9000 + '">' + "<p>a" * 9000,
    ],
    ids=[
        "deep",
        "misnested",
        "short and misnested",
        "many",
        "attributes",
        "large",
        "end tag",
        "copied",
        "hidden",
    ],
)
def test_markup_past_the_bounds_is_refused(markup):
    with pytest.raises(PastBounds):
        parse_soup(markup)


def test_unclosed_list_items_and_cells_are_not_depth():
    assert parse_soup("<ul>" + "<li>item" * 1200 + "</ul><table>" + "<tr><td>a" * 500).li


def test_a_selector_that_only_beautiful_soup_knows_still_works():
    root = parse_tree("<template><p>x</p></template><p>un</p><p>deux</p>")
    assert [each.text() for each in matches(root, "p:-soup-contains(deux)")] == ["deux"]


def test_a_wrong_selector_is_named():
    with pytest.raises(Unreadable, match="not a valid CSS selector"):
        select(parse_soup(""), "div >>> [")


SCRAPS = [
    "<div>",
    "</div>",
    "<!--",
    "-->",
    '<a x="',
    "<table>",
    "<td>",
    "<b>",
    "</b>",
    "<textarea>",
]
SCRAPS += ["[quote]", "[/quote]", "[code]", "<svg>", "<select>", "<", "&#", "a", "\0", "<frameset>"]


@given(st.lists(st.sampled_from(SCRAPS) | st.text(max_size=3), max_size=40).map("".join))
def test_no_markup_crashes_the_readers(markup):
    assert isinstance(parse_page(markup).text, str)
    with suppress(PastBounds):
        assert isinstance(read_words(parse_soup(markup)).text + own_words(markup), str)


def test_a_form_is_sent_back_as_a_browser_would():
    form = parse_page(
        '<form action="post?a=1&copy=2&amp;b=3"><input type=hidden name="auth[]" value="1">'
        '<input name="auth[]" value=\'2&amp;\'><!-- <input name="sid"> --><input name=off disabled>'
        '<input type="checkbox" name="no"><input type="checkbox" name="yes" checked>'
        '<select name="s"><option value="a">A<option selected>B</select>'
        '<textarea name="message">\n<b>&lt;</textarea>'
        '<input type="submit" name="preview" value="P"><input type="submit" name="post" value="Go">'
    ).find("form")
    assert read_form(form, Page(b"", "/t1-a"), SITE, "post") == Form(
        "/post?a=1&copy=2&b=3",
        (
            *(("auth[]", "1"), ("auth[]", "2&"), ("yes", "on")),
            *(("s", "B"), ("message", "<b><"), ("post", "Go")),
        ),
    )


def test_a_form_aimed_at_another_host_is_refused():
    form = parse_page('<form action="https://other.example/login">').find("form")
    with pytest.raises(Unreadable, match="another site"):
        read_form(form, Page(b""), SITE, "login")


def test_a_form_is_encoded_in_its_pages_charset():
    form = fill(Form("/", (("m", "old"),), "cp1252"), {"m": "é\n🎲"})
    assert encode(form) == b"m=%E9%0D%0A%26%23127922%3B"


def test_tokens_are_masked_and_the_rest_is_kept():
    page = (
        '<a href="/login?logout=1&amp;tid=SECRET1&amp;key=SECRET2">é</a>'
        '<input value="SECRET3" name="auth[]"><input name=form_token value=SECRET4>'
        '<script>var my_post_key = "SECRET5"; f("0123456789abcdef0123456789abcdef")</script>'
        '<a href="showthread.php?tid=12"><input name="lt" value="34">'
    ).encode("cp1252")
    masked = mask_tokens(page)
    assert b"SECRET" not in masked
    assert b"0123456789abcdef" not in masked
    assert b'\xe9</a><input value="MASKED"' in masked
    assert masked.endswith(b'?tid=12"><input name="lt" value="34">')
