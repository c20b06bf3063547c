"""The sheet that an address names, and where to go once sheets are made."""

from flask import abort, url_for

from forumbridge.admin.views.settings import store
from forumbridge.admin.web import context
from storage.sheets import characters
from storage.sheets.characters import Character


def character_or_404(character_id: int) -> Character:
    return characters.get(context.database(), character_id) or abort(404)


def sheet_or_404(character_id: int) -> Character:
    """The NPC of a topic has only hit points and a history."""
    character = character_or_404(character_id)
    return character if character.topic_id is None else abort(404)


def set_up_or(destination: str) -> str:
    return url_for("setup.sheets") if store.is_setting_up() else destination
