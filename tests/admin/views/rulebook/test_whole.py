import pytest

from forumbridge.rulebook.presets import NAMES, preset_text
from tests.admin.views.rulebook.steps import SAVED, adopt, book, save, versions

FILE = "/rulebook/file"
STRANGERS = """\
# Les dés de Zoé
format = 1
name = "<script>alert(1)</script>"

[checks.duel]
name = "<b>Duel</b> {0} %s"
dice = "1d2"
outcomes = [
  { when = "die = 1", name = "<img src=x>", picture = "https://pictures.invalid/a.png" },
  { name = "Paré", text = "</textarea><b>", picture = "https://pictures.invalid/b.png" },
]
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_that_is_sent_comes_back_the_same(admin, encoding):
    save(admin.get(FILE), upload=STRANGERS.replace("\n", "\r\n").encode(encoding))
    download = admin.get(FILE).follow("Download my rules")
    assert download.html == STRANGERS
    assert "attachment" in download.response.headers["Content-Disposition"]


def test_a_strangers_names_stay_text_and_their_pictures_are_not_loaded(admin):
    preview = admin.get(FILE).submit("Preview", upload=STRANGERS.encode())
    pages = [preview, preview.submit("Save")]
    urls = ("change/checks.duel", "word", "earlier", "file")
    for page in (*pages, *(admin.get(f"/rulebook/{url}") for url in urls)):
        assert "<b>Duel</b> {0} %s" in page.text
        assert not page.soup.select("main :is(script, img, b)")
        assert "https:" not in page.response.headers["Content-Security-Policy"]
    assert pages[1].link("picture at pictures.invalid") == "https://pictures.invalid/a.png"


@pytest.mark.parametrize("way", ["text", "upload"])
def test_a_wrong_file_names_each_key_at_fault_and_is_kept_to_be_mended(table, admin, way):
    wrong = STRANGERS.replace("1d2", "1d").replace("format", "formt")
    page = admin.get(FILE).submit("Preview", **{way: wrong if way == "text" else wrong.encode()})
    assert sorted(page.texts(".faults code")) == ["checks.duel.dice", "format", "formt"]
    assert (page.value("text"), versions(table)) == (wrong, 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "no text"), (b"PK\3\4\0\0", "no text"), (b"#" * 300_000, "256 KB")],
    ids=["empty", "binary", "large"],
)
def test_what_is_no_rulebook_is_refused_beside_the_file(admin, content, cause):
    assert cause in admin.get(FILE).submit("Preview", upload=content).errors["upload"]


def test_odds_that_are_estimated_say_so(admin):
    slow = STRANGERS.replace("1d2", "100d1000kh50").replace("die = 1", "die > 37000")
    assert "odds are estimated" in admin.get(FILE).submit("Preview", text=slow).text
    assert "estimated" not in admin.get(FILE).submit("Preview", text=STRANGERS).text


def test_a_stale_file_says_what_it_would_undo_and_keeps_what_was_typed(table, admin):
    typed = preset_text("default").replace("value = 5", "value = 6")
    stale = admin.get(FILE).submit("Preview", text=typed)
    save(admin.get("/rulebook/add/skills"), name="Ruse")
    page = stale.submit("Save")
    assert "Saving would undo those changes" in page.text
    assert "removed Ruse" in page.text
    assert (page.value("text"), versions(table)) == (typed, 2)


@pytest.mark.parametrize("name", NAMES[1:])
def test_a_preset_is_previewed_then_adopted(table, admin, name):
    page = admin.get("/rulebook/presets").submit("See this game", name=name)
    assert "Kaël Dorn" in page.texts(".affected")[0]
    assert versions(table) == 1
    assert SAVED in page.submit("Save").text
    assert book(table).text == preset_text(name)


def test_the_rules_that_a_preset_replaced_can_be_brought_back(table, admin):
    save(admin.get("/rulebook/add/skills"), name="Ruse")
    mine = book(table).text
    adopt(table, preset_text("faces"))
    admin.get("/rulebook/earlier").follow("Go back to before this change").submit("Save")
    assert book(table).text == mine


@pytest.mark.parametrize("url", ["preset?name=../x", "earlier/0", "add/levels", "add/money"])
def test_an_unknown_address_is_not_found(admin, url):
    assert admin.get(f"/rulebook/{url}").status == 404
