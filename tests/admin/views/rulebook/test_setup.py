from tests.admin.views.test_setup import to_the_accounts
from tests.support.forum import GM_NAME


def test_set_up_starts_on_the_default_game_and_offers_the_others_before_the_sheets(newcomer, forum):
    page = to_the_accounts(newcomer, forum).submit("Add this account", account=GM_NAME)
    page = page.follow("Continue")
    assert page.value("name") == "default"
    assert "Your game: d20 under a threshold You roll a d20 under the skill's rank" in page.text
    page = page.submit("See this game", name="2d6").submit("Save")
    assert (page.path, page.value("name")) == ("/setup/sheets", "2d6")
    assert "Daring" in page.follow("Create a sheet").text
