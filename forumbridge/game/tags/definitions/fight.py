"""``initiative``, ``tour``, ``état`` and ``fin du combat``: a topic's fight."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from forumbridge.game import limits
from forumbridge.game.commands import fighting
from forumbridge.game.commands.context import CommandContext
from forumbridge.game.commands.results import BatchDefeated, FightShown, Result, RollSkipped
from forumbridge.game.commands.rolls import rolling
from forumbridge.game.commands.rolls.roll_order import RollOrder
from forumbridge.game.errors import refusal
from forumbridge.game.fight import NamedState, fight_in
from forumbridge.game.tags import who
from forumbridge.game.tags.definitions.roll_fields import MALUS, MODIFIER
from forumbridge.game.tags.grammar.field import NOTHING, Field, Named, any_of
from forumbridge.game.tags.grammar.fields import DIGITS, NOTE, WHO, number_in
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.game.tags.tag import TagDefinition, example
from forumbridge.game.text.folding import WORD_END
from forumbridge.language import Text
from rules.dice.expressions import MAX_LENGTH
from rules.rulebook import HP, Rulebook
from storage.dice.roll_terms import Purpose
from storage.sheets import characters

# These fields have only a second pattern, so that no character loses a name to them.
_END = "(?:fin|fini|finie|end|ends)"
_ROUNDS = rf"(?:(?:pendant|pour|for) )?{DIGITS} ?{any_of(('tour', 'round', 'turn'))}"
_WORD = rf"(?!(?:{_END}(?! de)|mod|{_ROUNDS}){WORD_END})[^\W\d_][^\W\d_'-]*(?:['-][^\W\d_]+)*"
END = Field("end", Text("fin", "end"), NOTHING, bool, second_pattern=_END)
ROUNDS = Field("rounds", Text("durée", "duration"), NOTHING, number_in, second_pattern=_ROUNDS)
BOOST = replace(MALUS, second_pattern=rf"[+-] ?{DIGITS}", name="modifier")
STATE = Field(
    "state",
    Text("état", "state"),
    NOTHING,
    str,
    # Any words after a bar; with no bar, one word before a field that only a state has.
    second_pattern=(
        rf"(?:(?<=[|;])|(?<=[|;] )){_WORD}(?: {_WORD})*"
        rf"|(?<=, ){_WORD}$|{_WORD}(?=,? (?:{_ROUNDS}|mod|{_END}){WORD_END})"
    ),
)


def _modifier(reading: Reading) -> int:
    return sum([*reading.all(MODIFIER), *reading.all(BOOST)])


def _initiative(post: RunningPost, reading: Reading) -> list[Result]:
    context, ids = post.context, who.everyone(post, reading.names())
    if reading.get(END) and _modifier(reading):
        raise refusal("« fin » ne va pas avec « mod ».", "“end” goes with no “mod”.").about(
            "modifier", fix=""
        )
    if reading.get(END):
        return [fighting.leave(context, post.topic_id, ids)]
    fighting.check_room(fight_in(context.db, post.topic_id), ids)
    results: list[Result] = []
    rolled: dict[int, int | None] = {}
    for members, batch in (side for named in reading.names() for side in _sides(post, named)):
        result, number = _roll_for(post, members, batch, _modifier(reading))
        results.append(result)
        rolled |= dict.fromkeys(members, number)
    fighting.join(context, post.topic_id, rolled)
    return results


def _sides(post: RunningPost, named: Named) -> list[tuple[list[int], bool]]:
    """Those who share a roll, and whether they are a batch."""
    ids = who.everyone(post, [named])
    return [(ids, True)] if who.is_batch(named) else [([id_], False) for id_ in ids]


def _roll_for(
    post: RunningPost, ids: list[int], is_batch: bool, modifier: int
) -> tuple[Result, int | None]:
    context, rulebook = post.context, post.rulebook
    (place,) = post.take_places(1)
    members = characters.several(context.db, ids)
    roller = next((each for each in members if not each.sheet.is_down), members[0])
    dice = rulebook.initiative.text if rulebook.initiative else ""
    dice += f" {'+' if modifier > 0 else '-'} {abs(modifier)}" if modifier else ""
    limits.check_length(dice, MAX_LENGTH, "modifier")
    order = RollOrder(character_id=roller.id, purpose=Purpose.INITIATIVE, dice=dice)
    terms = rolling.checked_terms(context, order)
    terms = replace(terms, character=roller.batch) if is_batch else terms
    if roller.sheet.is_down:
        skipped = RollSkipped(roller.name, rulebook.gauges[HP].name)
        return BatchDefeated(roller.batch) if is_batch else skipped, None
    if post.draft:
        return replace(rolling.plan(context, order), terms=terms), None
    rolled = rolling.roll(context, terms, post.key, place)
    return rolled, rolled.roll.number


def _in_a_fight(
    command: Callable[[CommandContext, int], Result],
) -> Callable[[RunningPost, Reading], list[Result]]:
    """With no fight the bracket is prose, and gives nothing to answer."""

    def effect(post: RunningPost, _: Reading) -> list[Result]:
        is_on = fight_in(post.context.db, post.topic_id).is_on
        return [command(post.context, post.topic_id)] if is_on else []

    return effect


_show = _in_a_fight(lambda context, topic_id: FightShown(fight_in(context.db, topic_id)))


def _state(post: RunningPost, reading: Reading) -> list[Result]:
    if not reading.fields_given:
        return _show(post, reading)
    ids, name = who.everyone(post, reading.names()), reading.one(STATE)
    if not reading.get(END):
        state = NamedState(name, reading.get(ROUNDS), _modifier(reading))
        changed = fighting.set_state(post.context, post.topic_id, ids, state)
        return [replace(changed, reason=reading.note)]
    if _modifier(reading) or reading.all(ROUNDS):
        raise refusal(
            "« fin » termine l'état tout de suite : il ne va ni avec une durée ni avec « mod ».",
            "“end” ends the state at once: it goes with no duration and no “mod”.",
        )
    ended = fighting.end_state(post.context, post.topic_id, ids, name)
    return [replace(ended, reason=reading.note)]


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    if rulebook.initiative is None:
        return
    yield TagDefinition(
        keyword=Text("initiative", "initiative"),
        other_keywords=("init",),
        title=Text("Commencer un combat", "Starting a fight"),
        examples=(
            example(
                "Un jet chacun, et le plus haut agit d'abord",
                "One roll each, and the highest goes first",
                "[initiative Kaël, Mira]",
                "[initiative Kaël, Mira]",
            ),
            example(
                "Sortir de l'ordre",
                "Leaving the order",
                "[initiative Mira | fin]",
                "[initiative Mira | end]",
            ),
        ),
        required=(WHO,),
        optional=(END, MODIFIER, BOOST),
        effect=_initiative,
    )
    yield TagDefinition(
        keyword=Text("tour", "round"),
        other_keywords=("tour suivant", "nouveau tour", "next round"),
        title=Text("Tour suivant", "The next round"),
        examples=(example("Pendant un combat", "During a fight", "[tour]", "[round]"),),
        required=(),
        optional=(),
        effect=_in_a_fight(fighting.next_round),
    )
    has_mod = "mod" in rulebook.used_by_checks
    yield TagDefinition(
        keyword=Text("état", "status"),
        title=Text("États", "States"),
        examples=(
            example(
                "Jusqu'au deuxième [tour], dans ce sujet",
                "Until the second [round], in this topic",
                "[état Mira | étourdie | 2 tours{mod}]",
                "[status Mira | stunned | 2 rounds{mod}]",
                mod=" | mod -2" if has_mod else "",
            ),
            example("Où en est le combat", "How the fight stands", "[état]", "[status]"),
        ),
        required=(WHO, STATE),
        optional=(ROUNDS, END, NOTE, *((MODIFIER, BOOST) if has_mod else ())),
        effect=_state,
        may_be_bare=True,
    )
    yield TagDefinition(
        keyword=Text("fin du combat", "end fight"),
        other_keywords=("fin de combat", "fin combat", "end of fight", "end of the fight"),
        title=Text("Finir un combat", "Ending a fight"),
        examples=(
            example(
                "Les états prennent fin aussi",
                "Named states end too",
                "[fin du combat]",
                "[end fight]",
            ),
        ),
        required=(),
        optional=(),
        effect=_in_a_fight(fighting.end_fight),
    )
