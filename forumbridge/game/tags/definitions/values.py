"""``grade``, ``faction``, and the name of each gauge and of the armour as a keyword."""

import re
from collections.abc import Iterator
from functools import partial

from forumbridge.game.commands.results import Result
from forumbridge.game.commands.sheets import values
from forumbridge.game.errors import refusal
from forumbridge.game.tags import who
from forumbridge.game.tags.definitions.health import rolled
from forumbridge.game.tags.grammar.dice import A_DIE, DICE, dice_in
from forumbridge.game.tags.grammar.field import NOTHING, Field, free_text
from forumbridge.game.tags.grammar.fields import DIGITS, NOTE, NUMBER, WHO, number_in
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.game.tags.tag import TagDefinition, example
from forumbridge.game.text.folding import fold
from forumbridge.game.text.phrases import as_text, capitalised, quoted
from forumbridge.language import Text
from rules.gauges import Move, Step
from rules.rulebook import HP, Rulebook, Thing
from rules.sheet import stat_named
from storage.dice.roll_terms import Purpose
from storage.sheets.characters import Detail


def _step(typed: str) -> Step:
    return Step(Move.ADD if fold(typed)[0] in "+-" else Move.SET, number_in(typed))


def _signed_step(typed: str) -> Step | str:
    """Dice stay as text, with their sign."""
    if A_DIE.search(fold(typed)):
        return fold(typed)
    if fold(typed)[0] not in "+-=":
        raise refusal(
            "Il manque le signe devant {n} : -{n} retire, +{n} rend, et = {n} fixe la valeur.",
            "{n} needs its sign: -{n} takes, +{n} gives, and = {n} sets the value.",
            n=typed,
        )
    return _step(typed)


_LABEL, _STEP = Text("montant", "amount"), rf"{NUMBER}|= ?{DIGITS}"
# No sample: a suggestion must not choose between a wound and care.
STEP = Field("amount", _LABEL, NOTHING, _step, second_pattern=_STEP)
SIGNED_STEP = Field(
    "amount", _LABEL, NOTHING, _signed_step, second_pattern=rf"[+-] ?{DICE}|{_STEP}"
)


def _roll_gauge(post: RunningPost, reading: Reading, gauge: str, signed: str) -> list[Result]:
    sign, dice = signed[0], signed[1:].strip()
    if gauge != HP:
        raise refusal(
            "Cette jauge ne prend pas de dés. Lancez-les avec « dé », puis écrivez le nombre.",
            "This gauge takes no dice. Roll them with “dice”, then write the number.",
        )
    if sign == "-" and re.search("[+-]", dice):
        raise refusal(
            "{typed} peut se lire de deux façons. Écrivez ces dés dans une balise « dégâts ».",
            "{typed} can be read in two ways. Write these dice in a “damage” tag.",
            typed=quoted(signed),
        )
    purpose = Purpose.DAMAGE if sign == "-" else Purpose.CARE
    return rolled(post, reading, purpose, dice_in(dice, post.rulebook))


def _move_gauge(post: RunningPost, reading: Reading, gauge: str) -> list[Result]:
    if isinstance(step := reading.one(SIGNED_STEP), str):
        return _roll_gauge(post, reading, gauge, step)
    ids, batched = who.everyone(post, reading.names()), who.in_batches(post, reading.names())
    stat = stat_named(gauge)
    moved = values.move_gauge(post.context, ids, stat, step, reading.note, batched)
    return [*moved] or [*who.without_fallen(post, reading.names())[1]]


def _change_armour(post: RunningPost, reading: Reading) -> list[Result]:
    ids = who.everyone(post, reading.names())
    return [values.change_armour(post.context, i, reading.one(STEP), reading.note) for i in ids]


def _set(post: RunningPost, reading: Reading, detail: Detail) -> list[Result]:
    return [
        values.set_allegiance(post.context, id_, detail, reading.given[detail], reading.note)
        for id_ in who.everyone(post, reading.names())
    ]


def _allegiance(detail: Detail, purpose: Text, sample: Text, *others: str) -> TagDefinition:
    keyword = as_text(detail.value)
    tag = "[{keyword} Kaël | {x}]"
    return TagDefinition(
        keyword=keyword,
        other_keywords=others,
        title=capitalised(keyword),
        examples=(example(purpose.fr, purpose.en, tag, tag, keyword=keyword, x=sample),),
        required=(WHO, free_text(detail, keyword)),
        optional=(NOTE,),
        effect=partial(_set, detail=detail),
    )


GRADE = _allegiance(
    Detail.GRADE, Text("Une promotion", "A promotion"), Text("Sergent", "Sergeant"), "promotion"
)
FACTION = _allegiance(
    Detail.FACTION, Text("Changer de camp", "A change of sides"), as_text("Alliance")
)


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
                example("En retirer", "Take some", "[{x} Kaël -5]", "[{x} Kaël -5]", x=name),
                example("Fixer la valeur", "Set it", "[{x} Kaël = 3]", "[{x} Kaël = 3]", x=name),
            ),
            required=(WHO, SIGNED_STEP),
            optional=(NOTE,),
            effect=partial(_move_gauge, gauge=key),
        )
    if armour := rulebook.armour:
        name = _keyword(armour)
        yield TagDefinition(
            keyword=name,
            other_keywords=armour.words,
            title=capitalised(armour.name),
            examples=(
                example("Fixer la valeur", "Set it", "[{x} Kaël 4]", "[{x} Kaël 4]", x=name),
            ),
            required=(WHO, STEP),
            optional=(NOTE,),
            effect=_change_armour,
        )
