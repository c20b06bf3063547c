"""A price on a head, and its payment: ``avis de recherche`` and ``capture``."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from forumbridge.folding import key_of
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.features import money
from forumbridge.game.features.money import AMOUNT, CreditsChanged, in_their_money
from forumbridge.game.limits import check_amount
from forumbridge.game.results import Lines, Result, heading, remark, strong
from forumbridge.game.tags import who
from forumbridge.game.tags.definition import RunningPost, TagDefinition, example
from forumbridge.game.tags.fields import NOTE, WHO, Field, Named, names_field
from forumbridge.game.tags.reading import Reading
from forumbridge.game.writer import LedgerWriter, change_by
from forumbridge.phrases import labelled, phrase
from rules.rulebook import Rulebook
from rules.sheet import WANTED
from storage import characters, ledger
from storage.characters import Character
from storage.database import Database
from storage.ledger import CommandKind

WANTED_TITLE = phrase("Wanted")


@dataclass(frozen=True)
class PriceSet(Result):
    character: Character
    reason: str

    def lines(self) -> Lines:
        character, price = self.character, self.character.sheet[WANTED]
        if not price:
            text = phrase("There is no longer a price on {name}'s head.", name=character.name)
            return [[text], *remark(self.reason)]
        return [heading(WANTED_TITLE), *self.notice()]

    def notice(self) -> Lines:
        price = in_their_money(self.character, self.character.sheet[WANTED])
        return [[strong(self.character.name), labelled("", price)], *remark(self.reason)]

    def figures(self) -> Iterable[object]:
        return [self.character.sheet[WANTED]]


@dataclass(frozen=True)
class Captured(Result):
    name: str
    payments: tuple[CreditsChanged, ...]
    reason: str

    def lines(self) -> Lines:
        title = heading(phrase("{name} is captured", name=self.name))
        paid = (replace(each, reason="", is_a_bounty=True) for each in self.payments)
        return [title, *remark(self.reason), *(parts for each in paid for parts in each.lines())]

    def figures(self) -> Iterable[object]:
        return self.payments


def notices(db: Database) -> list[PriceSet]:
    """Return each price that stands, with its reason."""
    found = ((x, ledger.last_change(db, x.id, WANTED)) for x in characters.wanted(db))
    return [
        PriceSet(x, last.reason if last and last.kind is CommandKind.WANTED else "")
        for x, last in found
    ]


def _wanted_as(db: Database, name: str) -> Character | None:
    """An NPC is often wanted in one topic, and declared anew in the one where it is caught."""
    return next(
        (x for x in reversed(characters.wanted(db)) if key_of(x.name) == key_of(name)), None
    )


def _head(post: RunningPost, named: Named) -> Character:
    db = post.context.db
    if named.bearers is None and (elsewhere := _wanted_as(db, named.spelling)):
        return elsewhere
    character = post.context.in_play(who.only_one(post, [named]))
    return character if character.sheet[WANTED] else _wanted_as(db, character.name) or character


def _no_price(head: Character) -> GameError:
    return refusal("There is no price on {name}'s head.", name=head.name)


def _set_price(post: RunningPost, reading: Reading, field: Field[Named] = WHO) -> list[Result]:
    price, results = reading.get(AMOUNT) or 0, list[Result]()
    check_amount(price, low=0)
    writer = LedgerWriter(post.context, CommandKind.WANTED, reading.note)
    for head in (_head(post, named) for named in reading.names(field)):
        if not (price or head.sheet[WANTED]):
            raise _no_price(head)
        results.append(
            PriceSet(
                writer.write(head, [change_by(WANTED, price - head.sheet[WANTED])]), writer.reason
            )
        )
    return results


def _capture(post: RunningPost, reading: Reading) -> list[Result]:
    head, hunters = _head(post, reading.names()[0]), who.everyone(post, reading.names(_HUNTERS))
    if len(reading.names()) > 1:
        raise refusal("A tag captures one character.")
    if not (price := head.sheet[WANTED]):
        raise _no_price(head)
    if head.id in hunters:
        raise refusal("{name} cannot collect their own bounty.", name=head.name)
    writer = LedgerWriter(post.context, CommandKind.CAPTURE, reading.note)
    writer.write(head, [change_by(WANTED, -price)])
    return [
        Captured(head.name, tuple(money.pay_out(writer, hunters, price, split=True)), writer.reason)
    ]


_HUNTERS = names_field("hunter_ids", phrase("who captures, after “by”"), "by")
_HEAD = names_field("target_id", WHO.label, "on")
_WANTED = TagDefinition(
    keyword=phrase("wanted"),
    other_keywords=("mise à prix",),
    title=WANTED_TITLE,
    examples=(
        example("Put a price on a head; 0 lifts it", '[wanted Mira | 3000 | "dead or alive"]'),
    ),
    required=(WHO, AMOUNT),
    optional=(NOTE,),
    effect=_set_price,
)
_CAPTURE = TagDefinition(
    keyword=phrase("capture"),
    other_keywords=("capturer",),
    title=phrase("Capture"),
    examples=(
        example(
            "Put a price on a head, then pay it to those who caught it",
            "[wanted Mira | 3000] [capture Mira | by Kaël]",
        ),
    ),
    required=(WHO, _HUNTERS),
    optional=(NOTE,),
    effect=_capture,
    new_names_with=(_HUNTERS.name,),
    is_in_place=lambda reading: (
        reading.has(_HUNTERS) and bool(characters.wanted(reading.bracket.roster.db))
    ),
)


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    if rulebook.money:
        on_a_head = replace(
            _WANTED,
            other_keywords=(),
            keyword=phrase("bounty"),
            examples=(),
            required=(_HEAD, AMOUNT),
            effect=partial(_set_price, field=_HEAD),
        )
        yield from (_WANTED, on_a_head, _CAPTURE)
