"""Reads a form from a page, and encodes it, as a browser would."""

import re
from dataclasses import replace
from urllib.parse import urlencode

from forumbridge.forum.board import Form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.site import Site
from forumbridge.forum.markup.nodes import Node
from forumbridge.phrases import phrase

_CONTROLS = ("input", "button", "select", "textarea")


def find_form(root: Node, field: str) -> Node | None:
    """Return the first form that has a control of that name."""
    return next((form for form in root.find_all("form") if control(form, field)), None)


def control(form: Node, name: str) -> Node | None:
    return next((each for each in _controls(form) if each.get("name") == name), None)


def read_form(form: Node, page: Page, site: Site, button: str) -> Form:
    """Return what a click on the button named ``button`` would send."""
    action = site.address(form.get("action"), page.address)
    if action is None:
        raise page.unreadable(
            phrase("Its form is aimed at another site than the board. Check the board's address.")
        )
    fields = list(values_in(form))
    buttons = (each for each in _controls(form) if _is_button(each))
    if pressed := next((each for each in buttons if each.get("name") == button), None):
        fields.append((button, pressed.get("value") or button))
    return Form(action, tuple(fields), page.charset)


def values_in(node: Node) -> tuple[tuple[str, str], ...]:
    """Return what the controls inside it would send, buttons aside."""
    return tuple(
        (each.get("name"), value)
        for each in _controls(node)
        if not _is_button(each) and (value := _value(each)) is not None
    )


def field(form: Form, name: str) -> str | None:
    """Return the value that the board will take: the last of that name."""
    return dict(form.fields).get(name)


def fill(form: Form, values: dict[str, str | None]) -> Form:
    """Return the form with these fields set or added. None takes a field out."""
    kept = [(name, value) for name, value in form.fields if name not in values]
    given = [(name, value) for name, value in values.items() if value is not None]
    return replace(form, fields=(*kept, *given))


def encode(form: Form) -> bytes:
    """What the charset lacks goes as a numeric entity, which boards store and show intact."""
    fields = [(name, re.sub(r"\r\n?|\n", "\r\n", value)) for name, value in form.fields]
    return urlencode(fields, encoding=form.charset, errors="xmlcharrefreplace").encode("ascii")


def _controls(form: Node) -> list[Node]:
    return [
        node
        for node in form.find_all()
        if node.name in _CONTROLS and node.get("name") and not node.has("disabled")
    ]


def _is_button(node: Node) -> bool:
    kind = node.get("type").lower()
    return node.name == "button" or kind in ("submit", "button", "image", "reset")


def _value(node: Node) -> str | None:
    if node.name == "textarea":
        return node.raw_text
    if node.name == "select":
        options = list(node.find_all("option"))
        chosen = [each for each in options if each.has("selected")] or options[:1]
        return _value_or(chosen[-1], chosen[-1].text) if chosen else None
    kind = node.get("type").lower()
    if kind in ("checkbox", "radio"):
        return _value_or(node, "on") if node.has("checked") else None
    return None if kind == "file" else node.get("value")


def _value_or(node: Node, otherwise: str) -> str:
    return node.get("value") if node.has("value") else otherwise
