"""One value of a sheet, changed by its name: a gauge, the armour, the grade or the faction."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from forumbridge.game.context import CommandContext
from forumbridge.game.errors import refusal
from forumbridge.game.features import gauges, health, sheets
from forumbridge.game.features.gauges import GaugeChanged, WithEffects, gauges_moved, replayed
from forumbridge.game.features.health import rolled_for_all
from forumbridge.game.features.sheets import SheetEdit, armour_of
from forumbridge.game.limits import check_amount
from forumbridge.game.results import Lines, Part, Result, moves_between, quiet, remark, strong
from forumbridge.game.tags import fields, who
from forumbridge.game.tags.definition import Example, RunningPost, TagDefinition, example
from forumbridge.game.tags.fields import DIRECTION, NOTE, THE_AMOUNT, WHO, Piece, free_text
from forumbridge.game.tags.numbers import dice_in
from forumbridge.game.tags.reading import Reading, directed
from forumbridge.game.vocabulary import label_of, lacks, name_of
from forumbridge.game.writer import LedgerWriter, change_by, clean_reason
from forumbridge.language import Text
from forumbridge.phrases import as_text, capitalised, joined, labelled, phrase, quoted
from rules.gauges import Move, Step
from rules.rulebook import HP, Rulebook, Thing
from rules.sheet import Stat, Tally, grant_of
from storage.characters import Character, CharacterKind, Detail
from storage.ledger import CommandKind, Field
from storage.roll_terms import Purpose


@dataclass(frozen=True)
class ValueSet(WithEffects):
    before: Character
    after: Character
    field: Field
    reason: str

    def lines(self) -> Lines:
        before, after = self.before, self.after
        old: str | int
        new: str | int
        parts: list[Part]
        if isinstance(self.field, Detail):
            old, new = getattr(before, self.field), getattr(after, self.field)
            news = phrase("joins the faction")
            if self.field is Detail.GRADE:
                news = phrase("now holds the grade")
            parts = [labelled(joined(" ", [after.name, news]), ""), strong(new)]
        else:
            old, new = before.sheet.ac, after.sheet.ac
            parts = [labelled(after.name, armour_of(after.sheet))]
            if after.kind is CharacterKind.NPC:
                changed = phrase("{x} changed", x=label_of(Tally.AC, after.sheet.rulebook))
                return [[labelled(after.name, changed)], *remark(self.reason)]
        if old not in ("", new):
            parts.append(quiet(phrase(" (was {x})", x=old)))
        return [parts, *remark(self.reason)]

    def figures(self) -> Iterable[object]:
        return moves_between(self.before, self.after), self.effects, self.field


@dataclass(frozen=True)
class GaugeGranted(Result):
    character: Character
    gauge: Stat

    def lines(self) -> Lines:
        character, sheet = self.character, self.character.sheet
        gauge = name_of(self.gauge, sheet.rulebook)
        text = phrase("{name} now has {x}", name=character.name, x=gauge)
        if character.kind is CharacterKind.NPC:
            return [[text]]
        return [[labelled(text, f"{sheet[self.gauge]}/{sheet.maximum(self.gauge)}")]]

    def figures(self) -> Iterable[object]:
        return [self.character.sheet[self.gauge]]


def _grant(writer: LedgerWriter, character: Character, gauge: Stat, step: Step) -> GaugeGranted:
    """The first value that the GM gives is where the gauge starts."""
    if step.amount < 0:
        raise lacks(character, gauge)
    character = writer.write_and_follow(writer.entered(character), [change_by(grant_of(gauge), 1)])
    return GaugeGranted(writer.move(character, gauge, Step(Move.SET, step.amount)), gauge)


def move_gauge(
    context: CommandContext,
    ids: Sequence[int],
    gauge: Stat,
    step: Step,
    reason: str,
    batched: Collection[int] = (),
) -> Sequence[Result]:
    """Move a gauge between 0 and its maximum.

    Hit points that are added or taken are care or damage.
    """
    context.require(gauge)
    if gauge == Tally.HP and step.move is Move.ADD:
        command = health.wound if step.amount < 0 else health.heal
        return command(context, ids, abs(step.amount), reason, batched)
    check_amount(abs(step.amount) if step.move is Move.ADD else step.amount, low=0)
    writer, results = LedgerWriter(context, CommandKind.EDIT, reason), list[Result]()
    for before in map(context.in_play, ids):
        if not before.sheet.has(gauge):
            results.append(_grant(writer, before, gauge, step))
            continue
        after = writer.move(before, gauge, step)
        if step.move is Move.ADD:
            results.append(GaugeChanged(before, after, step.amount, step.amount < 0, gauge=gauge))
        else:
            results.append(replayed(before, after, gauge))
    return results


def _edit(
    context: CommandContext, before: Character, field: Field, edit: SheetEdit, reason: str
) -> ValueSet:
    after = sheets.update(context, before, edit, reason)[0]
    return ValueSet(gauges_moved(before, after), before, after, field, clean_reason(reason))


def change_armour(context: CommandContext, character_id: int, step: Step, reason: str) -> ValueSet:
    """Change the sheet's own armour, to which that of its items adds."""
    context.require(Tally.AC)
    before = context.in_play(character_id)
    value = step.amount + (before.sheet[Tally.AC] if step.move is Move.ADD else 0)
    return _edit(context, before, Tally.AC, SheetEdit(stats={Tally.AC: value}), reason)


def set_allegiance(
    context: CommandContext, character_id: int, detail: Detail, text: str, reason: str
) -> ValueSet:
    edit = SheetEdit(grade=text) if detail is Detail.GRADE else SheetEdit(faction=text)
    return _edit(context, context.in_play(character_id), detail, edit, reason)


_STEP: fields.Field[Piece] = fields.Field(
    "amount",
    THE_AMOUNT,
    ("equals|at? number|signed|dice|signed_dice points? of? gauge|armour?",),
    lambda piece: piece,
)


def _step(reading: Reading, sets_by_default: bool = False) -> Step:
    piece = reading.one(_STEP)
    if not piece.get("number", "signed"):
        raise refusal("This value takes no dice.")
    if piece.get("signed") or reading.has(DIRECTION):
        return Step(Move.ADD, directed(reading, piece.number))
    if piece.get("equals") or sets_by_default:
        return Step(Move.SET, piece.number)
    error = refusal("Is the value to become {n}, to gain {n}, or to lose {n}?", n=piece.number)
    written = piece.text[
        piece.text.index(next(w.text for w in piece.words if "number" in w.senses)) :
    ]
    raise error.either(f"= {written}", f"+{written}", f"-{written}").at(piece.span)


def _roll_gauge(post: RunningPost, reading: Reading, gauge: str, signed: str) -> list[Result]:
    sign, dice = signed[0], signed[1:].strip()
    if gauge != HP:
        raise refusal("This gauge takes no dice. Roll them with “dice”, then write the number.")
    if sign == "-" and re.search("[+-]", dice):
        raise refusal(
            "{typed} can be read in two ways. Write these dice in a “damage” tag.",
            typed=quoted(signed),
        )
    purpose = Purpose.DAMAGE if sign == "-" else Purpose.CARE
    return rolled_for_all(post, reading, purpose, dice_in(dice, post.rulebook))


def _move_gauge(post: RunningPost, reading: Reading, gauge: str) -> list[Result]:
    piece = reading.one(_STEP)
    if piece.get("gauge") not in (None, gauge):
        raise refusal("A tag changes only one gauge.")
    if dice := piece.get("signed_dice"):
        return _roll_gauge(post, reading, gauge, dice)
    if dice := piece.get("dice"):
        if not reading.has(DIRECTION):
            error = refusal("Are they added or taken?")
            raise error.either(f"+{piece.text}", f"-{piece.text}").at(piece.span)
        return _roll_gauge(post, reading, gauge, ("+" if directed(reading, 1) > 0 else "-") + dice)
    ids, batched = who.everyone(post, reading.names()), who.in_batches(post, reading.names())
    moved = move_gauge(post.context, ids, gauge, _step(reading), reading.note, batched)
    return [*moved] or [*gauges.without_fallen(post, reading.names())[1]]


def _change_armour(post: RunningPost, reading: Reading) -> list[Result]:
    ids = who.everyone(post, reading.names())
    return [
        change_armour(post.context, i, _step(reading, sets_by_default=True), reading.note)
        for i in ids
    ]


def _set(post: RunningPost, reading: Reading, detail: Detail) -> list[Result]:
    return [
        set_allegiance(post.context, id_, detail, reading.given[detail], reading.note)
        for id_ in who.everyone(post, reading.names())
    ]


_LABELS = {Detail.GRADE: phrase("the grade"), Detail.FACTION: phrase("the faction")}


def _allegiance(detail: Detail, purpose: Text, sample: Text, *others: str) -> TagDefinition:
    keyword = as_text(detail.value)
    tag = joined("", ["[", keyword, " Kaël | ", sample, "]"])
    return TagDefinition(
        keyword=keyword,
        other_keywords=others,
        title=capitalised(keyword),
        examples=(Example(purpose, tag),),
        required=(WHO, free_text(detail, _LABELS[detail])),
        optional=(NOTE,),
        effect=partial(_set, detail=detail),
    )


GRADE = _allegiance(Detail.GRADE, phrase("A promotion"), phrase("Sergeant"), "promotion", "promu")
FACTION = _allegiance(Detail.FACTION, phrase("A change of sides"), as_text("Alliance"))


def _keyword(thing: Thing) -> Text:
    return Text(thing.name.fr.lower(), thing.name.en.lower())


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    yield from (GRADE, FACTION)
    for key, gauge in rulebook.gauges.items():
        name = _keyword(gauge)
        yield TagDefinition(
            keyword=name,
            other_keywords=gauge.words,
            title=capitalised(gauge.name),
            examples=(
                example("Take some", "[{x} Kaël -5]", x=name),
                example("Set it", "[{x} Kaël = 3]", x=name),
            ),
            required=(WHO, _STEP),
            optional=(DIRECTION, NOTE),
            names_a_value=True,
            effect=partial(_move_gauge, gauge=key),
        )
    if armour := rulebook.armour:
        name = _keyword(armour)
        yield TagDefinition(
            keyword=name,
            other_keywords=(*armour.words, "armure", "armour"),
            title=capitalised(armour.name),
            examples=(example("Set it", "[{x} Kaël 4]", x=name),),
            required=(WHO, _STEP),
            optional=(DIRECTION, NOTE),
            names_a_value=True,
            effect=_change_armour,
        )
