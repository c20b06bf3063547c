from hypothesis import given
from hypothesis import strategies as st

from forumbridge.forum.markup.render import Markup, render, render_for_a_person, split
from forumbridge.message import Message, Span, Style, line


def escape(text):
    return text.replace("[", "&#91;").replace("@", "&#64;")


spans = st.builds(Span, st.text("aé[🎲 ", max_size=300), st.sampled_from(Style))
lines = st.lists(spans, min_size=1, max_size=4).map(tuple)
blocks = st.lists(lines, min_size=1, max_size=4).map(tuple)


@given(st.lists(blocks, min_size=1, max_size=6).map(tuple).map(Message), st.integers(350, 3000))
def test_the_parts_of_a_message_each_fit_and_lose_no_letter(message, max_bytes):
    parts = split(message, Markup(escape), max_bytes)
    assert all(len(render(part, Markup(escape)).encode()) <= max_bytes for part in parts)
    joined = "".join(part.plain() for part in parts)
    assert joined.replace("\n", "") == message.plain().replace("\n", "")


def test_text_is_escaped_and_emphasis_is_not():
    message = Message(((line(Span("[b]", Style.STRONG), " @{0}"),),))
    assert render(message, Markup(escape)) == "[b]&#91;b][/b] &#64;{0}"
    assert render_for_a_person(message, Markup(escape)) == "[b]⟦b⟧[/b] ＠{0}"


def test_a_part_holds_no_more_pictures_than_the_board_takes():
    block = ((Span("https://pictures.example/a.png", Style.PICTURE),),)
    parts = split(Message((block,) * 25), Markup(str), 60_000, max_pictures=10)
    assert [len(part.blocks) for part in parts] == [10, 10, 5]
