"""Gains, payments and transfers: ``crédits``, ``prime`` and ``transfert``."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from forumbridge.game.context import CommandContext
from forumbridge.game.errors import refusal
from forumbridge.game.limits import check_amount
from forumbridge.game.results import Lines, Part, Result, quiet, remark
from forumbridge.game.tags import who
from forumbridge.game.tags.definition import RunningPost, TagDefinition, example
from forumbridge.game.tags.fields import DIRECTION, NOTE, SPLIT, WHO, amount_field, names_field
from forumbridge.game.tags.reading import Reading, directed
from forumbridge.game.vocabulary import name_of
from forumbridge.game.writer import LedgerWriter, change_by
from forumbridge.language import Text
from forumbridge.phrases import as_text, capitalised, counted, joined, labelled, phrase
from rules.money import shares
from rules.rulebook import Rulebook
from rules.sheet import Tally
from storage.characters import Character, CharacterKind
from storage.ledger import CommandKind


@dataclass(frozen=True)
class CreditsChanged(Result):
    character: Character
    amount: int
    reason: str
    is_a_bounty: bool = False

    is_a_row = True

    def lines(self) -> Lines:
        name, amount = self.character.name, in_their_money(self.character, abs(self.amount))
        if self.amount < 0:
            text = phrase("{name} pays {amount}", name=name, amount=amount)
        elif self.is_a_bounty:
            text = phrase("{name} gets {amount} as a bonus", name=name, amount=amount)
        else:
            text = phrase("{name} gets {amount}", name=name, amount=amount)
        return [[text, *balance_after(self.character)], *remark(self.reason)]

    def figures(self) -> Iterable[object]:
        return [self.amount]


@dataclass(frozen=True)
class Transferred(Result):
    payer: Character
    payee: Character
    amount: int
    reason: str

    def lines(self) -> Lines:
        text = phrase(
            "{payer} pays {amount} to {payee}",
            payer=self.payer.name,
            payee=self.payee.name,
            amount=in_their_money(self.payer, self.amount),
        )
        sides = [
            joined(" ", [c.name, c.sheet[Tally.CREDITS]])
            for c in (self.payer, self.payee)
            if c.kind is CharacterKind.PC
        ]
        balances: Lines = [[labelled(phrase("Balances"), joined(" · ", sides))]]
        return [[text], *remark(self.reason), *(balances if sides else [])]

    def figures(self) -> Iterable[object]:
        return [self.amount]


def amount_of_money(amount: int, rulebook: Rulebook) -> Text:
    """Write an amount with the money's name.

    A rulebook gives the plural, so a single one drops its "s".
    """
    name = name_of(Tally.CREDITS, rulebook)
    one = Text(re.sub(r"^(\S{2,})s\b", r"\1", name.fr), re.sub(r"(?<=\w\w)s$", "", name.en))
    return counted(amount, one, name)


def in_their_money(character: Character, amount: int) -> Text:
    return amount_of_money(amount, character.sheet.rulebook)


def balance(character: Character) -> Text:
    return labelled(phrase("Balance"), in_their_money(character, character.sheet[Tally.CREDITS]))


def balance_lines(character: Character) -> Lines:
    """An NPC's purse is not told."""
    return [[balance(character)]] if character.kind is CharacterKind.PC else []


def balance_after(character: Character) -> list[Part]:
    """Return the balance, to end a line with."""
    return [quiet(joined(" · ", ["", balance(character)]))] if balance_lines(character) else []


def portions(amount: int, count: int, split: bool) -> list[int]:
    check_amount(abs(amount))
    return shares(amount, count) if split else [amount] * count


def _lack(money: Text) -> Text:
    """A rulebook does not give its money's gender, so only that of credits is known."""
    if money.fr == "crédits":
        return phrase("Not enough credits")
    return phrase("Not enough {money}", money=money)


def check_funds(character: Character, needed: int) -> None:
    held = character.sheet[Tally.CREDITS]
    if needed > held and character.kind is CharacterKind.NPC:
        raise refusal("{name} cannot pay.", name=character.name).about("amount")
    if needed > held:
        raise refusal(
            "{lack}: {name} has {held}, and this takes {needed}.",
            lack=_lack(name_of(Tally.CREDITS, character.sheet.rulebook)),
            name=character.name,
            held=held,
            needed=needed,
        ).about("amount")


def change_credits(
    context: CommandContext, ids: Sequence[int], amount: int, split: bool, reason: str
) -> list[CreditsChanged]:
    context.require(Tally.CREDITS)
    return pay_out(LedgerWriter(context, CommandKind.CREDITS, reason), ids, amount, split)


def pay_out(
    writer: LedgerWriter, ids: Sequence[int], amount: int, split: bool
) -> list[CreditsChanged]:
    context, results = writer.context, []
    for id_, portion in zip(ids, portions(amount, len(ids), split), strict=True):
        character = context.with_sheet(id_)
        check_funds(character, -portion)
        character = writer.write(character, [change_by(Tally.CREDITS, portion)])
        results.append(CreditsChanged(character, portion, writer.reason))
    return results


def transfer(
    context: CommandContext, payer_id: int, payee_id: int, amount: int, reason: str
) -> Transferred:
    context.require(Tally.CREDITS)
    check_amount(amount)
    if payer_id == payee_id:
        raise refusal("A transfer is between two different characters.").about("payee_id")
    payer, payee = context.with_sheet(payer_id), context.with_sheet(payee_id)
    check_funds(payer, amount)
    writer = LedgerWriter(context, CommandKind.TRANSFER, reason)
    payer = writer.write(payer, [change_by(Tally.CREDITS, -amount)])
    payee = writer.write(payee, [change_by(Tally.CREDITS, amount)])
    return Transferred(payer, payee, amount, writer.reason)


AMOUNT = amount_field("money")
PAYEE = names_field("payee_id", phrase("who gets it"), "to|for", "", is_a_list=False)
TRANSFER_WORDS = ("transférer", "transfère", "donner", "donne", "don", "give", "gives")


def _credits(
    post: RunningPost, reading: Reading, needs_a_sign: bool = True
) -> list[CreditsChanged]:
    ids, split = who.everyone(post, reading.names()), bool(reading.get(SPLIT))
    amount, piece = directed(reading, reading.one(AMOUNT)), reading.pieces_of(AMOUNT)[0]
    if needs_a_sign and not (piece.get("signed") or split or reading.has(DIRECTION)):
        error = refusal("Is this a gain or a payment?")
        raise error.either(f"+{piece.text}", f"-{piece.text}").at(piece.span)
    return [*change_credits(post.context, ids, amount, split, reading.note)]


def _bounty(post: RunningPost, reading: Reading) -> list[Result]:
    check_amount(reading.given["amount"])
    return [replace(x, is_a_bounty=True) for x in _credits(post, reading, needs_a_sign=False)]


def _transfer(post: RunningPost, reading: Reading) -> list[Result]:
    payer, payee = (who.only_one(post, reading.names(field)) for field in (WHO, PAYEE))
    return [transfer(post.context, payer, payee, reading.given["amount"], reading.note)]


BOUNTY = TagDefinition(
    keyword=phrase("bounty"),
    title=phrase("Bounty"),
    examples=(example("A gain", "[bounty Kaël | 2000]"),),
    required=(WHO, AMOUNT),
    optional=(SPLIT, NOTE),
    effect=_bounty,
)


TRANSFER = TagDefinition(
    keyword=phrase("transfer"),
    other_keywords=(
        *TRANSFER_WORDS,
        "virement",
        "verse",
        "payer",
        "paie",
        "paye",
        "paiement",
        "pays",
    ),
    title=phrase("Transfer"),
    examples=(
        example("From one character to another", '[transfer Kaël | to Mira | 500 | "ransom"]'),
    ),
    required=(WHO, PAYEE, AMOUNT),
    optional=(NOTE,),
    effect=_transfer,
    has_one_name=True,
)


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    if rulebook.money is None:
        return
    name = as_text(rulebook.money.name)
    credits = TagDefinition(
        keyword=name,
        other_keywords=(
            "crédits",
            "créditer",
            "cr",
            "argent",
            "money",
            "paie",
            "paye",
            *rulebook.money.words,
        ),
        title=capitalised(name),
        examples=(
            example("A gain, with its reason", '[{x} Kaël | +1,000 | "bounty"]', x=name),
            example("A payment", "[{x} Kaël | -250]", x=name),
        ),
        required=(WHO, AMOUNT),
        optional=(SPLIT, DIRECTION, NOTE),
        names_a_value=True,
        effect=_credits,
    )
    yield from (credits, BOUNTY, TRANSFER)
