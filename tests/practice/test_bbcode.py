import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from forumbridge.language import Language
from forumbridge.practice.bbcode import MAX_DEPTH, Renderer
from tests.support.forum import small_board


def render(source, raw_html=False):
    return Renderer(Language.FR, raw_html, small_board().account_named).render(source)


def shown(source):
    return BeautifulSoup(render(source), "html.parser")


@pytest.mark.parametrize(
    ("source", "selector", "text"),
    [
        ("[B]a[i]b[/i][/b]", "strong > i", "b"),
        ("[u]a[/u]", "u", "a"),
        ("[color=#f00]a[/color]", 'span[style="color: #f00"]', "a"),
        ("[size=18]a[/size]", 'span[style^="font-size: 18px"]', "a"),
        ("[center]a[/center]", "div[align=center]", "a"),
        ("[url=/t1-]a[/url]", 'a[href="/t1-"]', "a"),
        ("[url]https://example.org/?a&b[/url]", 'a[href$="?a&b"]', "https://example.org/?a&b"),
        ('[quote="[MJ] Zoé"]a[/quote]', "blockquote > div > cite", "[MJ] Zoé a écrit:"),
        ("[quote][quote]a[/quote]b[/quote]", "blockquote blockquote", "a"),
        ("[code][b]a[/b] :) <i>[/code]", "dl.codebox code", "[b]a[/b] :) <i>"),
        ("[spoiler]a[/spoiler]", "dl.codebox.spoiler .spoiler_content", "a"),
        ("[spoiler={x}]a[/spoiler]", "dl.spoiler dt", "{x}:"),
        ("[hide]a[/hide]", "dl.hidecode", "a"),
        ('[roll="d20"][/roll]', "strong", "Lancer de dés"),
        ("(rang 8)", 'img[longdesc="6"][alt="Cool"]', ""),
        ("[img]/static/die.svg[/img]", 'img[src="/static/die.svg"]', ""),
        ("[table][tr][td]a[/td][/tr][/table]", "table > tr > td", "a"),
        ("a[hr]b", "hr", ""),
        ("salut @mira !", 'a.mentiontag[href="/u5"]', "@Mira"),
        ('@"Kaël"', 'a.mentiontag[href="/u4"]', "@Kaël"),
    ],
)
def test_bbcode_gets_forumactifs_markup(source, selector, text):
    assert shown(source).select_one(selector).text == text


@pytest.mark.parametrize(
    "source",
    [
        "[jet Kaël | Armes de Tir | difficile | +2]",
        "[b]never closed",
        "never opened[/quote]",
        "[code]never closed",
        "<script>alert(1)</script> &amp;",
        "[url=javascript:alert(1)]a[/url]",
        "[url]javascript:alert(1)[/url]",
        "[img]javascript:alert(1)[/img]",
        '[img]/a" onerror="b[/img]',
        '[color=red" onclick="a]a[/color]',
        "@nobody mj@Mira (rang 18)",
    ],
)
def test_anything_else_shows_as_typed(source):
    assert (shown(source).text, shown(source).find()) == (source, None)


def test_a_numeric_entity_shows_its_character_and_starts_nothing():
    page = shown('&#91;b]a&#91;/b] &#91;roll="d20"] &#64;Mira &#58;) &#60;i>')
    assert (page.text, page.find()) == ('[b]a[/b] [roll="d20"] @Mira :) <i>', None)


def test_raw_html_passes_unbalanced_where_it_is_allowed_but_not_in_code():
    html = render("</div><div>[code]<p>[/code]", raw_html=True)
    assert html.startswith("</div><div><dl")
    assert "&lt;p&gt;" in html


def test_the_forums_die_reads_the_same_each_time():
    assert len({render('[roll="d100"]') for _ in range(5)}) == 1


def test_nesting_is_bounded():
    assert render("[b]" * 5000 + "[/b]" * 5000).count("<strong>") == MAX_DEPTH


PIECES = (
    '[b] [/b] [quote] [quote=< [/quote] [code] [/code] [url] [url=/ [/url] ] " <div> </div> :) '
    "[table] [/table] [tr] [/tr] [td] [/td] [img]/ [/img]"
)


@given(st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=3)).map("".join))
def test_no_post_reaches_outside_its_own_element(source):
    page = BeautifulSoup(f"<div>{render(source)}</div><hr>", "html5lib")
    assert [child.name for child in page.body.children] == ["div", "hr"]
