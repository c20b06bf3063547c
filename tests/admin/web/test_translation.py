import pytest
import wtforms

from forumbridge.admin.web.translation import french
from tests.support.admin import AdminClient
from tests.support.sentences import forms_of, sentences_of


def test_the_messages_of_wtforms_are_translated():
    messages = [forms_of(message)[0] for _context, message in sentences_of(wtforms)]
    assert len(messages) > 20
    assert [m for m in messages if french().ngettext(m, m, 1) == french().gettext(m) == m] == []


@pytest.mark.parametrize(
    ("header", "language", "required"),
    [
        ("", "fr", "Ce champ est requis."),
        ("*", "fr", "Ce champ est requis."),
        ("fr-CA,en;q=0.8", "fr", "Ce champ est requis."),
        ("de,en-GB;q=0.9,fr;q=0.5", "en", "This field is required."),
        ("de", "en", "This field is required."),
    ],
)
def test_the_page_speaks_the_language_of_the_browser(app, header, language, required):
    page = AdminClient(app, header).log_in("")
    assert page.soup.html["lang"] == language
    assert page.errors == {"password": required}
