"""What every engine promises about reading a board. tests/live runs it on a real one."""

import pytest

from forumbridge.forum.board import PostLink
from forumbridge.forum.engines import detect_engine
from forumbridge.forum.errors import Gone, ShutOut

UNUSED_ID = 8_000_000


def stamps_over(stage):
    """The stamps that the index gives for the section and for those above it."""
    wanted = {stage.section_id, *stage.board.listing(stage.section_id).ancestor_ids}
    sections = stage.board.index().sections
    return {each.id: each.stamp for each in sections if each.id in wanted and each.stamp}


def test_the_engine_is_detected_from_the_address(stage):
    assert detect_engine(stage.url) == stage.engine


def test_the_bot_logs_in_and_knows_its_account(stage):
    assert stage.board.me() == stage.bot


def test_a_wrong_password_shuts_the_bot_out_and_the_right_one_still_works(stage):
    with pytest.raises(ShutOut, match="password"):
        stage.restart(password="not the password", session_file=None).index()
    assert stage.restart(session_file=None).me() == stage.bot


def test_an_expired_login_is_renewed(stage):
    topic_id = stage.open_topic()
    stage.board.index()
    stage.expire_login()
    assert stage.last_page(topic_id).posts
    assert stage.board.me() == stage.bot
    assert stage.session_file.read_text().count('00000000"') == 0


def test_a_section_is_listed_by_the_one_above_it(stage):
    above = stage.board.listing(stage.section_id).ancestor_ids
    assert stage.section_id not in above
    sections = stage.board.listing(above[-1]).subsections if above else stage.board.index().sections
    assert next(each.name for each in sections if each.id == stage.section_id)


def test_a_new_post_changes_the_stamps_and_nothing_else_does(stage):
    topic_id = stage.open_topic()
    before = stamps_over(stage)
    stage.last_page(topic_id)
    stage.wait()
    assert stamps_over(stage) == before != {}
    post_id = stage.post(stage.gm, topic_id, "Du nouveau.")
    assert stage.board.index().newest_post_id == post_id
    after = stamps_over(stage)
    assert all(after[section_id] != stamp for section_id, stamp in before.items())


def test_a_listing_tells_each_topic_s_last_post(stage):
    topic_id = stage.open_topic("L'été & <l'hiver>")
    post_id = stage.post(stage.gm, topic_id, "Le dernier mot.")
    row = stage.row(topic_id)
    assert (row.title, row.last_post_id, row.replies) == ("L'été & <l'hiver>", post_id, 1)
    assert (row.last_author_id, row.last_author, row.pinned) == (stage.gm.id, stage.gm.name, False)


def test_posts_are_found_over_several_pages_from_the_last_backwards(stage):
    topic_id, written = stage.open_topic(), {}
    while stage.last_page(topic_id).previous_address is None or len(written) < 21:
        text = f"Message numéro {len(written)}."
        written[stage.fill(topic_id, text)] = text
    page = stage.board.topic_page(topic_id, stage.row(topic_id).last_address)
    assert page.last_address is None
    assert page.offset + len(page.posts) == len(written) + 1
    assert stage.board.topic_page(topic_id, page.address).posts == page.posts
    posts = page.posts
    while page.previous_address:
        page = stage.board.topic_page(topic_id, page.previous_address)
        assert page.last_address
        posts = page.posts + posts
    assert [(post.id, post.text) for post in posts[1:]] == list(written.items())
    assert page.offset == 0


def test_quotes_code_and_signatures_are_not_the_author_s_words(stage):
    topic_id = stage.open_topic()
    stage.sign(stage.player, "[jet Signature | Survie]")
    typed = '[quote="MJ"][jet Cité | Survie][/quote]Avant [code][jet Code | Survie][/code]après'
    post_id = stage.post(stage.player, topic_id, typed)
    post = stage.last_page(topic_id).posts[-1]
    assert (post.id, post.author, post.author_id) == (post_id, stage.player.name, stage.player.id)
    assert post.text.split() == ["Avant", "après"]
    assert (post.has_quote, post.breaks_quotes, post.fault) == (True, False, None)


def test_a_post_that_closes_a_quote_it_never_opened_is_marked(stage):
    topic_id = stage.open_topic()
    stage.post(stage.player, topic_id, "Voyez [/quote][xp Kaël | 900]")
    assert stage.last_page(topic_id).posts[-1].breaks_quotes


def test_a_tag_is_read_through_formatting_accents_and_emoji(stage):
    topic_id = stage.open_topic()
    stage.post(stage.gm, topic_id, "Œil 🎲\n[jet [b]Kaël[/b] | Mêlée] [jet:Pilotage pour Kaël]")
    text = stage.last_page(topic_id).posts[-1].text
    assert text == "Œil 🎲\n[jet Kaël | Mêlée] [jet:Pilotage pour Kaël]"


def test_the_board_vouches_for_a_post_in_its_own_topic_only(stage):
    topic_id, other_id = stage.open_topic(), stage.open_topic("Ailleurs")
    post_id = stage.post(stage.gm, topic_id, "[quote]Non.[/quote][jet Kaël | Pilotage]")
    stage.post(stage.player, topic_id, "Et ensuite ?")
    post = stage.board.original(topic_id, post_id)
    assert (post.id, post.author, post.text) == (post_id, stage.gm.name, "[jet Kaël | Pilotage]")
    assert post.author_id in (stage.gm.id, None)
    assert stage.board.original(other_id, post_id) is None
    assert stage.board.original(topic_id, UNUSED_ID) is None


def test_accounts_are_found_by_id_and_by_their_whole_name(stage):
    assert stage.board.account(stage.gm.id) == stage.gm
    assert stage.board.find_account(stage.player.name) == stage.player
    assert stage.board.account(UNUSED_ID) is None
    assert stage.board.find_account(stage.player.name[:-1]) is None


def test_a_missing_topic_or_section_is_gone_and_not_empty(stage):
    with pytest.raises(Gone):
        stage.board.topic_page(UNUSED_ID)
    with pytest.raises(Gone):
        stage.board.listing(UNUSED_ID)


def test_a_link_to_a_post_is_read_back_on_this_board_only(stage):
    link = stage.board.post_url(12, 345)
    assert stage.board.parse_link(link) in (PostLink(345, 12), PostLink(345, None))
    assert stage.board.parse_link(link.replace("://", "://other.")) is None
    assert stage.board.parse_link(stage.board.private_message_url(2)) is None
