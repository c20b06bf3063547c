import re
from pathlib import Path

import pytest
import wtforms
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po

import forumbridge.admin
from forumbridge.admin.web.translation import CATALOGUES, french
from tests.support.admin import AdminClient

KEYWORDS = DEFAULT_KEYWORDS | {
    f"lazy_{name}": DEFAULT_KEYWORDS[name] for name in ("gettext", "ngettext", "pgettext")
}
JINJA = {"trimmed": "true", "extensions": "jinja2.ext.do", "silent": "false"}


def strings_of(package):
    found = extract_from_dir(
        Path(package.__file__).parent,
        [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")],
        {"**.html": JINJA},
        KEYWORDS,
    )
    return {(context, message) for _file, _line, message, _comments, context in found}


def entries():
    for path in sorted(CATALOGUES.glob("*.po")):
        with path.open("rb") as file:
            yield from (m for m in read_po(file, locale="fr", abort_invalid=True) if m.id)


def forms_of(message):
    return message if isinstance(message, tuple) else (message,)


def test_every_string_is_translated():
    done = {(m.context, m.id) for m in entries() if all(forms_of(m.string)) and not m.fuzzy}
    assert strings_of(forumbridge.admin) - done == set()


def test_every_translation_is_used():
    used = strings_of(forumbridge.admin) | strings_of(wtforms)
    assert {(m.context, m.id) for m in entries()} - used == set()


def test_no_two_catalogues_translate_one_string_differently():
    first = {}
    clashes = [m.id for m in entries() if first.setdefault((m.context, m.id), m.string) != m.string]
    assert clashes == []


def test_translations_keep_their_placeholders():
    def placeholders(message):
        return set(re.findall(r"%\(\w+\)\w|%", forms_of(message)[-1]))

    assert [m.id for m in entries() if placeholders(m.id) != placeholders(m.string)] == []


def test_the_messages_of_wtforms_are_translated():
    messages = [forms_of(message)[0] for _context, message in strings_of(wtforms)]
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
