"""Gains, payments and transfers."""

from collections.abc import Sequence

from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import CreditsChanged, Transferred
from forumbridge.game.commands.writer import LedgerWriter, change_by
from forumbridge.game.errors import refusal
from forumbridge.game.limits import check_amount
from forumbridge.game.text.vocabulary import name_of
from forumbridge.language import Text
from rules.money import shares
from rules.sheet import Tally
from storage.sheets.characters import Character
from storage.sheets.ledger import CommandKind


def portions(amount: int, count: int, split: bool) -> list[int]:
    check_amount(abs(amount))
    return shares(amount, count) if split else [amount] * count


def _lack(money: Text) -> Text:
    """A rulebook does not give its money's gender, so only that of credits is known."""
    french = "Crédits insuffisants" if money.fr == "crédits" else "Fonds insuffisants"
    return Text(french, f"Not enough {money.en}")


def check_funds(character: Character, needed: int, sign: str = "") -> None:
    held = character.sheet[Tally.CREDITS]
    if needed > held:
        raise refusal(
            "{lack} : {name} en a {held}, et il en faut {needed}.",
            "{lack}: {name} has {held}, and this takes {needed}.",
            lack=_lack(name_of(Tally.CREDITS, character.sheet.rulebook)),
            name=character.name,
            held=held,
            needed=needed,
        ).about("amount", fix=f"{sign}{held}")


def change_credits(
    context: CommandContext, ids: Sequence[int], amount: int, split: bool, reason: str
) -> list[CreditsChanged]:
    context.require(Tally.CREDITS)
    writer = LedgerWriter(context, CommandKind.CREDITS, reason)
    results = []
    for id_, portion in zip(ids, portions(amount, len(ids), split), strict=True):
        character = context.with_sheet(id_)
        check_funds(character, -portion, sign="-")
        character = writer.write(character, [change_by(Tally.CREDITS, portion)])
        results.append(CreditsChanged(character, portion, writer.reason))
    return results


def transfer(
    context: CommandContext, payer_id: int, payee_id: int, amount: int, reason: str
) -> Transferred:
    context.require(Tally.CREDITS)
    check_amount(amount)
    if payer_id == payee_id:
        raise refusal(
            "Un transfert se fait entre deux personnages différents.",
            "A transfer is between two different characters.",
        ).about("payee_id")
    payer, payee = context.with_sheet(payer_id), context.with_sheet(payee_id)
    check_funds(payer, amount)
    writer = LedgerWriter(context, CommandKind.TRANSFER, reason)
    payer = writer.write(payer, [change_by(Tally.CREDITS, -amount)])
    payee = writer.write(payee, [change_by(Tally.CREDITS, amount)])
    return Transferred(payer, payee, amount, writer.reason)
