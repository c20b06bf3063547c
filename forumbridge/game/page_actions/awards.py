"""XP, credits, wounds and care, for one character or several."""

from collections.abc import Sequence
from dataclasses import replace

from forumbridge.game.commands.money import payments
from forumbridge.game.commands.sheets import growth, health
from forumbridge.game.commands.writer import distinct
from forumbridge.game.game import Game
from forumbridge.game.page_actions.notices import Notice, acting_as, notice
from forumbridge.game.wording.lines import message_of
from forumbridge.game.wording.recap import Award, recap


def _with_recap(game: Game, awards: Sequence[Award]) -> Notice:
    return replace(notice(game, awards), recap=message_of([recap(awards)], game.language))


def award_xp(
    game: Game, by: str, ids: Sequence[int], amount: int, reason: str = "", *, split: bool = False
) -> Notice:
    """A negative amount takes XP back."""
    with acting_as(game, by) as context:
        return _with_recap(game, growth.award_xp(context, distinct(ids), amount, split, reason))


def award_credits(
    game: Game, by: str, ids: Sequence[int], amount: int, reason: str = "", *, split: bool = False
) -> Notice:
    """A negative amount is a payment."""
    with acting_as(game, by) as context:
        return _with_recap(
            game, payments.change_credits(context, distinct(ids), amount, split, reason)
        )


def transfer(
    game: Game, by: str, payer_id: int, payee_id: int, amount: int, reason: str = ""
) -> Notice:
    with acting_as(game, by) as context:
        return notice(game, [payments.transfer(context, payer_id, payee_id, amount, reason)])


def heal(game: Game, by: str, ids: Sequence[int], amount: int | None, reason: str = "") -> Notice:
    """With no amount, in full."""
    with acting_as(game, by) as context:
        return _with_recap(game, health.heal(context, distinct(ids), amount, reason))


def wound(game: Game, by: str, ids: Sequence[int], amount: int, reason: str = "") -> Notice:
    with acting_as(game, by) as context:
        return _with_recap(game, health.wound(context, distinct(ids), amount, reason))
