"""French and English, after the browser's language. The source strings are the English."""

from functools import cache
from io import BytesIO
from pathlib import Path

import wtforms
from babel.messages.mofile import write_mo
from babel.support import NullTranslations, Translations
from flask import Flask, request
from flask_babel import Babel, Domain, get_locale

from forumbridge.language import Language, Text
from forumbridge.phrases import bound
from forumbridge.translations import french_catalogue
from rules.rulebook import Label


def install(app: Flask) -> None:
    babel = Babel(app, locale_selector=_browser_language)
    babel.domain_instance = _InMemory()
    app.jinja_env.policies["ext.i18n.trimmed"] = True
    app.jinja_env.filters["say"] = say
    app.jinja_env.globals["language"] = language
    french()


def language() -> Language:
    return Language(get_locale().language)


def say(text: Text | Label) -> str:
    """Pick the reader's half of a sentence from the layers below.

    In a template, write ``text | say``.
    """
    if language() is Language.FR:
        return bound(text.fr)
    return text.en


@cache
def french() -> NullTranslations:
    """Merge WTForms' catalogue and ours. They are compiled here, so that there is no build step."""
    merged = Translations.load(Path(wtforms.__file__).with_name("locale"), ["fr"], "wtforms")
    assert isinstance(merged, Translations)
    ours, compiled = french_catalogue(), BytesIO()
    for each in ours:
        forms = each.string or ""
        each.string = bound(forms) if isinstance(forms, str) else tuple(map(bound, forms))
    write_mo(compiled, ours)
    merged.merge(Translations(BytesIO(compiled.getvalue())))
    return merged


class _InMemory(Domain):  # type: ignore[misc]
    def get_translations(self) -> NullTranslations:
        is_french = request and language() is Language.FR
        return french() if is_french else NullTranslations()


def _browser_language() -> str:
    wanted = [tag.lower().partition("-")[0] for tag, weight in request.accept_languages if weight]
    spoken = [tag for tag in wanted if tag in tuple(Language)]
    if spoken:
        return spoken[0]
    # Someone who asks only for German is likelier to read English.
    return Language.EN.value if set(wanted) - {"*"} else Language.FR.value
