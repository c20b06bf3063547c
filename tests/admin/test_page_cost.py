from forumbridge.admin.web import context
from storage.database import connect
from tests.support.desk import add_sheets, play

SHEET_PAGES = ["", "/points", "/loans", "/history", "/texts", "/edit", "/transfer"]
PAGES = [
    "/party",
    *(f"/sheets/1{page}" for page in SHEET_PAGES),
    "/rolls",
    "/rolls?character_id=1&outcome=success",
    "/rolls/1",
    "/rolls/1/correct",
    "/rolls/new",
    "/builder",
    "/builder/draft",
    "/public/",
    "/public/sheet?name=Mira",
    "/public/rolls",
    "/public/dice",
    "/export.csv",
]
ROUND = (
    "[jet Kaël | Tir] [xp Kaël | 1] [transfert Kaël | vers Mira | 1] [prêt Kaël | 5 | 1% | 9 jours]"
)


def test_no_page_asks_more_of_the_database_as_the_campaign_grows(table, admin, monkeypatch):
    statements = []

    def traced(path):
        db = connect(path)
        db.conn.set_trace_callback(statements.append)
        return db

    def cost(url):
        statements.clear()
        assert admin.http.get(url).status_code == 200
        assert statements
        return len(statements)

    monkeypatch.setattr(context, "connect", traced)
    table.set("admin.public_pages", True)
    play(table, ROUND)
    small = {url: cost(url) for url in PAGES}
    add_sheets(table, 60)
    for _post in range(3):
        play(table, ROUND * 20)
    assert {url: cost(url) for url in PAGES} == small
