"""Rolling from the page, and correcting, voiding or revealing any roll."""

import secrets

from forumbridge.game.commands.results import RollAmended, Rolled
from forumbridge.game.commands.rolls import amending, rolling
from forumbridge.game.commands.rolls.rolling import RollOrder
from forumbridge.game.commands.writer import Books, clean_reason
from forumbridge.game.errors import GameError
from forumbridge.game.game import Table
from forumbridge.game.page_actions.notices import Notice, notice, opened
from forumbridge.game.wording.rolls import unconscious
from forumbridge.language import Text


def _about_roll(table: Table, result: Rolled | RollAmended) -> Notice:
    origin = result.roll.origin
    message = notice(table, [result]).message
    return Notice(message, origin.topic_id, origin.post_id, result.roll.number)


def roll(table: Table, by: str, order: RollOrder, topic_id: int | None = None) -> Notice:
    """Not to be rehearsed: each call casts a new die. ``builder.odds`` is its preview."""
    with opened(table, by, topic_id) as books:
        terms = rolling.plan(books, order).terms
        if rolling.is_unconscious(books, order.character_id):
            raise GameError(unconscious(terms.character), "character_id")
        return _about_roll(table, rolling.roll(books, terms, f"page-{secrets.token_hex(16)}", 0))


def _required(reason: str) -> str:
    if not clean_reason(reason):
        text = Text(
            "Donnez un motif : les joueurs le liront.", "Give a reason: the players will read it."
        )
        raise GameError(text, "reason")
    return reason


def _check_fresh(books: Books, number: int, versions_seen: int | None) -> None:
    if versions_seen not in (None, len(amending.standing_roll(books, number).versions)):
        text = Text(
            "Ce jet a changé entre-temps. Vérifiez-le, puis recommencez.",
            "This roll has changed in the meantime. Check it, then try again.",
        )
        raise GameError(text, "version")


def correct_roll(
    table: Table,
    by: str,
    number: int,
    order: RollOrder,
    reason: str,
    versions_seen: int | None = None,
) -> Notice:
    """``order`` is ``order_of(roll.present.terms)`` with the GM's changes.

    ``versions_seen`` is ``len(roll.versions)`` when the form was opened.
    """
    with opened(table, by) as books:
        _check_fresh(books, number, versions_seen)
        return _about_roll(table, amending.correct(books, number, order, _required(reason)))


def void_roll(table: Table, by: str, number: int, reason: str) -> Notice:
    with opened(table, by) as books:
        return _about_roll(table, amending.void(books, number, _required(reason)))


def reveal_roll(table: Table, by: str, number: int, reason: str = "") -> Notice:
    with opened(table, by) as books:
        return _about_roll(table, amending.reveal(books, number, reason))
