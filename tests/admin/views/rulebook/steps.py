"""What the tests of the rulebook's forms share."""

from forumbridge.game.rulebook_changes import adopt_rulebook
from storage import rulebooks

SAVED = "Saved. The bot plays by these rules from now on."


def book(table):
    return rulebooks.current(table.db)


def versions(table):
    return len(rulebooks.history(table.db, 100))


def adopt(table, text):
    adopt_rulebook(table.campaign.game(), "test", text)


def save(page, **typed):
    """Through the preview."""
    page = page.submit("Preview", **typed)
    assert page.errors == {}
    page = page.submit("Save")
    assert SAVED in page.text
    return page


def faces(*rows):
    return {f"face{n}-{key}": value for n, row in enumerate(rows) for key, value in row.items()}
