"""Every sentence that a package's code and templates ask the catalogue for."""

import ast
from pathlib import Path

from jinja2 import Environment
from jinja2.ext import extract_from_ast

# By function: the place of its context, then those of its sentences. Two in a tuple are plurals.
PLACES = {
    **dict.fromkeys(("_", "gettext", "lazy_gettext", "phrase", "refusal", "wording"), (None, [0])),
    **dict.fromkeys(("pgettext", "lazy_pgettext", "phrase_for"), (0, [1])),
    **dict.fromkeys(("ngettext", "lazy_ngettext"), (None, [(0, 1)])),
    "example": (None, [0, 1]),
}


def _calls(path):
    source = path.read_text("utf-8")
    if path.suffix == ".html":
        environment = Environment(extensions=["jinja2.ext.do", "jinja2.ext.i18n"])
        environment.policies["ext.i18n.trimmed"] = True
        for _, name, found in extract_from_ast(environment.parse(source), tuple(PLACES)):
            yield name, forms_of(found)
        return
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            yield name, [x.value if isinstance(x, ast.Constant) else None for x in node.args]


def calls_in(package):
    paths = sorted(Path(package.__file__).parent.rglob("*"))
    return [call for path in paths if path.suffix in (".py", ".html") for call in _calls(path)]


def sentences_of(package):
    """Each with its context, in the order of the files."""
    found = {}
    for name, arguments in calls_in(package):
        context, places = PLACES.get(name, (None, []))
        for place in places:
            words = (
                tuple(arguments[x] for x in place) if isinstance(place, tuple) else arguments[place]
            )
            if all(forms_of(words)):
                found[None if context is None else arguments[context], words] = None
    return list(found)


def forms_of(message):
    return message if isinstance(message, tuple) else (message,)
