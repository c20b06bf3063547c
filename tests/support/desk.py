"""Playing at a table with chosen dice, for the tests of the game's pages."""

from dataclasses import replace

from forumbridge.game.posts.resolving import PostRequest, resolve_post, tags_in
from forumbridge.game.tags.authors import Author, Role
from storage import characters
from storage.ledger import last_command_id
from storage.rolls import last_number
from tests.support.forum import GM_ID, GM_NAME, TOPIC_ID


def play(table, text, die=10, post_id=None):
    """As if the GM had posted ``text`` in the open topic, and every die fell on ``die``."""
    game = replace(table.campaign.game(), dice=lambda _key, _place: die)
    post_id = post_id or 1000 + last_number(table.db) + last_command_id(table.db)
    author = Author(GM_ID, GM_NAME, Role.GM)
    request = PostRequest(post_id, TOPIC_ID, author, tags_in(text, table.db, TOPIC_ID))
    resolution = resolve_post(game, request)
    assert not resolution.refused, resolution.message.plain()


def id_of(table, name):
    everyone = characters.all_sheets(table.db) + characters.all_topic_npcs(table.db)
    return next(character.id for character in everyone if character.name == name)


def sheet_url(table, name, page=""):
    return f"/sheets/{id_of(table, name)}{page}"


def add_sheets(table, count, prefix="Figurant"):
    table.import_sheets("\n".join(["nom", *(f"{prefix} {n}" for n in range(count))]).encode())
