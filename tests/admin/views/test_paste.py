from tests.support.forum import TOPIC_ID

TAG = "[jet Kaël | Pilotage]"


def paste(admin, table, post, source=TAG):
    link = table.campaign.board.post_url(TOPIC_ID, post.id)
    return admin.get("/paste").submit("Run the post", link=link, source=source)


def test_a_pasted_post_gets_a_reply_to_copy_and_is_never_run_again(admin, table):
    post = table.gm_posts(TAG)
    reply = paste(admin, table, post).soup.textarea.get_text()
    assert "Pilotage" in reply
    page = paste(admin, table, post)
    assert page.soup.textarea.get_text() == reply
    assert "Already posted" in page.submit("Posted, or not needed").text
    table.poll()
    assert (len(table.rolls()), table.bot_replies(), table.alerts()) == (1, [], [])


def test_a_wrong_link_comes_back_with_the_text(admin, table):
    page = admin.get("/paste").submit("Run the post", link="la cantina", source=f"</textarea>{TAG}")
    assert "does not point to a post" in page.errors["link"]
    assert page.value("source") == f"</textarea>{TAG}"
    assert table.rolls() == []


def test_a_text_with_no_tag_is_refused(admin, table):
    assert "no tag" in paste(admin, table, table.gm_posts("Rien."), "Rien.").errors["source"]


def test_a_refused_post_can_be_mended_and_pasted_again(admin, table):
    post = table.gm_posts(TAG)
    assert "nothing was applied" in paste(admin, table, post, "[jet Kaël | Pilotge]").text
    assert "nothing was applied" not in paste(admin, table, post).text
    assert len(table.rolls()) == 1


def test_a_mended_paste_shows_only_its_result(admin, table):
    post = table.gm_posts(TAG)
    paste(admin, table, post, "[jet Kaël | Pilotge]")
    (reply,) = paste(admin, table, post).texts("textarea")
    assert "Seuil" in reply
