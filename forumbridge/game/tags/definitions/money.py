"""``crédits``, ``transfert``, ``prime``, ``prêt`` and ``remboursement``."""

import re
from collections.abc import Iterator
from dataclasses import replace

from forumbridge.game.commands.money import lending, payments
from forumbridge.game.commands.results import Result
from forumbridge.game.errors import refusal
from forumbridge.game.limits import check_amount
from forumbridge.game.tags import who
from forumbridge.game.tags.grammar import fields
from forumbridge.game.tags.grammar.field import NOTHING, Field, NameField, any_of
from forumbridge.game.tags.grammar.fields import (
    AMOUNT,
    ARROW,
    DAYS,
    NOTE,
    NUMBER,
    SPLIT,
    THOUSANDS,
    WHO,
    number_in,
)
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.game.tags.tag import TagDefinition, example
from forumbridge.game.text.folding import fold
from forumbridge.game.text.phrases import as_text, capitalised
from forumbridge.language import Text
from rules.rulebook import Rulebook
from storage.sheets import loans

PAYEE = NameField(
    "payee_id", Text("vers", "to"), "vers|to|aux?|a", ("vers", "to", "à"), second_prefix=ARROW
)
RATE = Field(
    "rate_percent",
    Text("taux", "rate"),
    rf"(?:a |at )?{NUMBER} ?%",
    number_in,
    (),
    Text("0%", "0%"),
)
_DAYS_IN = {"semaines?|sem|weeks?": 7, "mois|months?": 30, "ans?|annees?|years?": 365}


def _days(typed: str) -> int:
    count = number_in(typed) if re.search("[0-9]", typed) else 1
    units = (days for unit, days in _DAYS_IN.items() if re.search(f"(?:{unit})$", fold(typed)))
    return count * next(units, 1)


TERM = Field(
    "days",
    Text("durée", "term"),
    rf"(?:sur |over )?{NUMBER} ?{DAYS}",
    _days,
    sample=Text("30 jours", "30 days"),
    second_pattern=rf"(?:sur |over )?(?:{NUMBER} ?|(?:une?|one|a) )(?:{DAYS}|{'|'.join(_DAYS_IN)})",
)
REPAID = Field(
    "amount",
    AMOUNT.label,
    AMOUNT.pattern,
    lambda typed: None if typed[0].isalpha() else number_in(typed),
    ("tout", "all"),
    AMOUNT.sample,
    second_pattern=f"{AMOUNT.second_pattern}|tout|all|everything",
)


def _credits(post: RunningPost, reading: Reading) -> list[Result]:
    ids, split = who.everyone(post, reading.names()), bool(reading.get(SPLIT))
    amount = reading.given["amount"]
    return [*payments.change_credits(post.context, ids, amount, split, reading.note)]


def _bounty(post: RunningPost, reading: Reading) -> list[Result]:
    check_amount(reading.given["amount"])
    return _credits(post, reading)


def _transfer(post: RunningPost, reading: Reading) -> list[Result]:
    payer, payee = (who.only_one(post, reading.names(field)) for field in (WHO, PAYEE))
    return [payments.transfer(post.context, payer, payee, reading.given["amount"], reading.note)]


def _lend(post: RunningPost, reading: Reading) -> list[Result]:
    borrower = who.only_one(post, reading.names())
    amount, rate, days = reading.given["amount"], reading.one(RATE), reading.one(TERM)
    return [lending.lend(post.context, borrower, amount, rate, days, reading.note)]


def _repay(post: RunningPost, reading: Reading) -> list[Result]:
    borrower = who.only_one(post, reading.names())
    amount = reading.given["amount"]
    if amount is None:
        amount = sum(loan.owed for loan in loans.open_loans(post.context.db, borrower))
        if not amount:
            name = post.context.character(borrower).name
            raise refusal("{name} n'a pas de dette.", "{name} has no debt.", name=name)
    return [lending.repay(post.context, borrower, amount, reading.note)]


BOUNTY = TagDefinition(
    keyword=Text("prime", "bounty"),
    title=Text("Prime", "Bounty"),
    examples=(example("Un gain", "A gain", "[prime Kaël | 2000]", "[bounty Kaël | 2000]"),),
    required=(WHO, AMOUNT),
    optional=(SPLIT, NOTE),
    effect=_bounty,
)


TRANSFER = TagDefinition(
    keyword=Text("transfert", "transfer"),
    other_keywords=("transférer",),
    title=Text("Transfert", "Transfer"),
    examples=(
        example(
            "D'un personnage à un autre",
            "From one character to another",
            '[transfert Kaël | vers Mira | 500 | "rançon"]',
            '[transfer Kaël | to Mira | 500 | "ransom"]',
        ),
    ),
    required=(WHO, PAYEE, AMOUNT),
    optional=(NOTE,),
    effect=_transfer,
)

LOAN = TagDefinition(
    keyword=Text("prêt", "loan"),
    other_keywords=("prêter", "lend"),
    title=Text("Prêt", "Loan"),
    examples=(
        example(
            "Versé aussitôt, à rendre avec ses intérêts",
            "Paid out at once, to be repaid with interest",
            "[prêt Kaël | 5000 | 10% | 30 jours]",
            "[loan Kaël | 5000 | 10% | 30 days]",
        ),
    ),
    required=(WHO, AMOUNT, RATE, TERM),
    optional=(NOTE,),
    effect=_lend,
)

REPAY = TagDefinition(
    keyword=Text("remboursement", "repay"),
    other_keywords=("rembourser", "repayment"),
    title=Text("Remboursement", "Repayment"),
    examples=(
        example(
            "Le prêt le plus ancien d'abord",
            "The oldest loan first",
            "[remboursement Kaël | 2000]",
            "[repay Kaël | 2000]",
        ),
    ),
    required=(WHO, REPAID),
    optional=(NOTE,),
    effect=_repay,
)


def _in_money(definition: TagDefinition, names: tuple[str, ...]) -> TagDefinition:
    """Its amount may be followed by the money's name."""
    pattern = rf"(?:{THOUSANDS}|{NUMBER}) ?{any_of(names)}"
    required = tuple(
        replace(field, second_pattern=f"{pattern}|{field.second_pattern or NOTHING}")
        if isinstance(field, Field) and field.name == "amount"
        else field
        for field in definition.required
    )
    return replace(definition, required=required)


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    if rulebook.money is None:
        return
    name = as_text(rulebook.money.name)
    credits = TagDefinition(
        keyword=name,
        other_keywords=("crédits", "credits", "créditer"),
        title=capitalised(name),
        examples=(
            example(
                "Un gain, avec son motif",
                "A gain, with its reason",
                '[{x} Kaël | +1 000 | "prime"]',
                '[{x} Kaël | +1,000 | "bounty"]',
                x=name,
            ),
            example("Une dépense", "A payment", "[{x} Kaël | -250]", "[{x} Kaël | -250]", x=name),
        ),
        required=(WHO, fields.SIGNED_AMOUNT),
        optional=(SPLIT, NOTE),
        effect=_credits,
    )
    for definition in (credits, BOUNTY, TRANSFER, LOAN, REPAY):
        yield _in_money(definition, rulebook.money.spellings)
