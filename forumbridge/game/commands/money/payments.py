"""Gains, payments and transfers."""

from collections.abc import Sequence

from forumbridge.game.commands.results import CreditsChanged, Transferred
from forumbridge.game.commands.writer import Books, Writing, by
from forumbridge.game.errors import GameError
from forumbridge.game.limits import check_amount
from forumbridge.game.text.phrases import phrase
from forumbridge.language import Text
from rules.money import shares
from rules.sheet import Tally
from storage.characters import Character
from storage.ledger import CommandKind


def portions(amount: int, count: int, split: bool) -> list[int]:
    check_amount(abs(amount))
    return shares(amount, count) if split else [amount] * count


def check_funds(character: Character, needed: int, sign: str = "") -> None:
    held = character.sheet[Tally.CREDITS]
    if needed > held:
        raise GameError(
            phrase(
                "Crédits insuffisants : {name} en a {held}, et il en faut {needed}.",
                "Not enough credits: {name} has {held}, and this takes {needed}.",
                name=character.name,
                held=held,
                needed=needed,
            ),
            "amount",
            f"{sign}{held}",
        )


def change_credits(
    books: Books, ids: Sequence[int], amount: int, split: bool, reason: str
) -> list[CreditsChanged]:
    writing = Writing(books, CommandKind.CREDITS, reason)
    results = []
    for id_, portion in zip(ids, portions(amount, len(ids), split), strict=True):
        character = books.with_sheet(id_)
        check_funds(character, -portion, sign="-")
        character = writing.write(character, [by(Tally.CREDITS, portion)])
        results.append(CreditsChanged(character, portion, writing.reason))
    return results


def transfer(books: Books, payer_id: int, payee_id: int, amount: int, reason: str) -> Transferred:
    check_amount(amount)
    if payer_id == payee_id:
        raise GameError(
            Text(
                "Un transfert se fait entre deux personnages différents.",
                "A transfer is between two different characters.",
            ),
            "payee_id",
        )
    payer, payee = books.with_sheet(payer_id), books.with_sheet(payee_id)
    check_funds(payer, amount)
    writing = Writing(books, CommandKind.TRANSFER, reason)
    payer = writing.write(payer, [by(Tally.CREDITS, -amount)])
    payee = writing.write(payee, [by(Tally.CREDITS, amount)])
    return Transferred(payer, payee, amount, writing.reason)
