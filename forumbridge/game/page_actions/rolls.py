"""Rolling from the page, and correcting, voiding or revealing any roll."""

import secrets

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import RollAmended, Rolled
from forumbridge.game.commands.rolls import amending, rolling
from forumbridge.game.commands.rolls.rolling import RollOrder
from forumbridge.game.commands.writer import clean_reason
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.game import Game
from forumbridge.game.page_actions.notices import Notice, acting_as, notice
from forumbridge.game.text.vocabulary import name_of
from forumbridge.game.wording.rolls import unconscious
from rules.sheet import Tally


def _about_roll(game: Game, result: Rolled | RollAmended) -> Notice:
    origin = result.roll.origin
    message = notice(game, [result]).message
    return Notice(message, origin.topic_id, origin.post_id, result.roll.number)


def roll(game: Game, by: str, order: RollOrder, topic_id: int | None = None) -> Notice:
    """Not for a dry run: each call casts a new die. ``builder.odds`` is its preview."""
    with acting_as(game, by, topic_id) as context:
        terms = rolling.checked_terms(context, order)
        if rolling.is_unconscious(context, order.character_id):
            raise GameError(
                unconscious(terms.character, name_of(Tally.HP, terms.rulebook)), "character_id"
            )
        return _about_roll(game, rolling.roll(context, terms, f"page-{secrets.token_hex(16)}", 0))


def _required(reason: str) -> str:
    if not clean_reason(reason):
        raise refusal(
            "Donnez un motif : les joueurs le liront.", "Give a reason: the players will read it."
        ).about("reason")
    return reason


def _check_fresh(context: CommandContext, number: int, versions_seen: int | None) -> None:
    if versions_seen not in (None, len(amending.unvoided_roll(context, number).versions)):
        raise refusal(
            "Ce jet a changé entre-temps. Vérifiez-le, puis recommencez.",
            "This roll has changed in the meantime. Check it, then try again.",
        ).about("version")


def correct_roll(
    game: Game,
    by: str,
    number: int,
    order: RollOrder,
    reason: str,
    versions_seen: int | None = None,
) -> Notice:
    """``order`` is ``order_of(roll.present.terms)`` with the GM's changes.

    ``versions_seen`` is ``len(roll.versions)`` when the form was opened.
    """
    with acting_as(game, by) as context:
        _check_fresh(context, number, versions_seen)
        return _about_roll(game, amending.correct(context, number, order, _required(reason)))


def void_roll(game: Game, by: str, number: int, reason: str) -> Notice:
    with acting_as(game, by) as context:
        return _about_roll(game, amending.void(context, number, _required(reason)))


def reveal_roll(game: Game, by: str, number: int, reason: str = "") -> Notice:
    with acting_as(game, by) as context:
        return _about_roll(game, amending.reveal(context, number, reason))
