"""Damage and care that need no roll."""

from collections.abc import Sequence

from forumbridge.game.commands.results import HealthChanged
from forumbridge.game.commands.rolls import effects
from forumbridge.game.commands.writer import Books, Writing, hp_by
from forumbridge.game.limits import check_amount
from rules.sheet import Tally
from storage import blows
from storage.ledger import CommandKind


def wound(books: Books, ids: Sequence[int], amount: int, reason: str) -> list[HealthChanged]:
    check_amount(amount, low=0)
    writing = Writing(books, CommandKind.DAMAGE, reason)
    return [effects.apply(writing, effects.Effect(books.in_play(id_).id, -amount)) for id_ in ids]


def wound_raw(
    books: Books, key: str, ids: Sequence[int], amount: int, reason: str
) -> list[HealthChanged]:
    """Less each one's armour, which a Resistance roll under the same key may have doubled."""
    check_amount(amount, low=0)
    writing = Writing(books, CommandKind.DAMAGE, reason)
    dealt = [
        blows.add(books.db, key, id_, books.in_play(id_).sheet[Tally.AC], amount) for id_ in ids
    ]
    due = effects.effects_due(books.db, key)
    return [effects.apply(writing, due[cause], cause) for cause in map(effects.cause_of, dealt)]


def heal(books: Books, ids: Sequence[int], amount: int | None, reason: str) -> list[HealthChanged]:
    """With no amount, up to the maximum."""
    if amount is not None:
        check_amount(amount, low=0)
    writing = Writing(books, CommandKind.HEAL, reason)
    results = []
    for before in map(books.in_play, ids):
        asked = before.sheet.max_hp - before.sheet.hp if amount is None else amount
        after = writing.write(before, [hp_by(before.sheet, asked)])
        results.append(HealthChanged(before, after, asked, is_damage=False))
    return results
