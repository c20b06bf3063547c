"""``jet``: one roll for each name."""

from dataclasses import replace
from typing import Any

from forumbridge.game.commands.results import Result, RollSkipped
from forumbridge.game.commands.rolls import rolling
from forumbridge.game.commands.rolls.rolling import RollOrder
from forumbridge.game.errors import GameError
from forumbridge.game.tags import who
from forumbridge.game.tags.grammar.field import AnyField, Field, Named, NameField, choice, flag
from forumbridge.game.tags.grammar.fields import NOTE, NUMBER, RAW, WHO, number_after, number_in
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.game.tags.tag import TagDefinition, example
from forumbridge.game.text.folding import fold
from forumbridge.game.text.phrases import phrase
from forumbridge.game.text.vocabulary import SKILLS, spellings
from forumbridge.language import Text
from rules.roll import MAX_BONUS, Difficulty
from rules.skills import Skill


def _bonus(typed: str) -> int:
    bonus = number_in(typed)
    if not 0 <= bonus <= MAX_BONUS:
        text = phrase(
            "Le bonus RP va de 0 à +{most}. Tout autre modificateur s'écrit avec « mod ».",
            "The RP bonus goes from 0 to +{most}. Any other modifier is written with “mod”.",
            most=MAX_BONUS,
        )
        raise GameError(text, fix=f"mod {bonus:+}")
    return bonus


def _damage(typed: str) -> tuple[int, bool]:
    folded = fold(typed)
    return abs(number_in(typed)), "brut" in folded or "raw" in folded


_HARM = r"(?:degats?|damages?)"
_RAW = r"(?:bruts?|raw)"
_NO_NUMBER_NEXT = rf"\b(?!(?: {_RAW})? ?[:=]? ?[+-]? ?[0-9])"

SKILL = choice(
    "skill",
    Text("compétence", "skill"),
    {skill: spellings(skill) for skill in Skill},
    SKILLS[Skill.VIGILANCE],
)
DIFFICULTY = choice(
    "difficulty", Text("difficulté", "difficulty"), {d: spellings(d) for d in Difficulty}
)
BONUS = Field(
    "bonus",
    Text("bonus RP", "RP bonus"),
    rf"{number_after('bonus rp', 'rp bonus', 'bonus', 'rp')}|{NUMBER}(?: ?rp{_NO_NUMBER_NEXT})?",
    _bonus,
)
MODIFIER = Field(
    "modifier", Text("mod", "mod"), number_after("modificateur", "modifier", "mod"), number_in
)
RANK = Field("rank", Text("rang", "rank"), number_after("rang", "rank"), number_in)
TARGET = NameField("target_id", Text("sur", "on"), "sur|contre|on", ("sur", "contre", "on"))
DAMAGE = Field(
    "damage",
    Text("dégâts", "damage"),
    rf"(?:{_HARM}(?: {_RAW})?|{_RAW}(?: {_HARM})?) ?[:=]? ?{NUMBER}(?: ?(?:pv|hp))?"
    rf"|{NUMBER} ?{_HARM}{_NO_NUMBER_NEXT}",
    _damage,
)
SECRET = flag("secret", "secret")
# Named after the fields of ``RollOrder`` that they set.
_AS_GIVEN: tuple[Field[object], ...] = (DIFFICULTY, BONUS, MODIFIER, RANK)
CIRCUMSTANCES: tuple[AnyField, ...] = (*_AS_GIVEN, TARGET, DAMAGE, RAW)


def as_typed(post: RunningPost, reading: Reading, order: RollOrder) -> RollOrder:
    """``order``, with each circumstance that the tag gives."""
    given: dict[str, Any] = {f.name: value for f in _AS_GIVEN for value in reading.all(f)}
    order = replace(order, **given)
    for damage, raw in reading.all(DAMAGE):
        order = replace(order, damage=damage, raw=raw)
    if targets := reading.names(TARGET):
        order = replace(order, target_id=who.only_one(post, targets))
    return replace(order, raw=True) if reading.get(RAW) else order


def _orders(post: RunningPost, names: list[Named], shared: RollOrder) -> list[RollOrder]:
    orders = []
    for named in who.counted_out(post, names):
        if named.bearers is None and shared.rank is not None:
            orders.append(replace(shared, name=named.spelling))
        else:
            orders += [replace(shared, character_id=id_) for id_ in who.ids_of(post, named)]
    return orders


def _roll(post: RunningPost, reading: Reading) -> list[Result]:
    context = post.context
    shared = RollOrder(reading.one(SKILL), note=reading.note, secret=bool(reading.get(SECRET)))
    orders = _orders(post, reading.names(), as_typed(post, reading, shared))
    who.check_once_each(post, [o.character_id for o in orders if o.character_id is not None])
    batches = [n for n in reading.names() if who.is_batch(n) and n.count is None]
    still_up, wiped_out = who.without_fallen(post, batches)
    fallen = set(who.everyone(post, batches)) - set(still_up)
    results: list[Result] = [*wiped_out]
    for order, place in zip(orders, post.take_places(len(orders)), strict=True):
        # Planned even for the fallen: a wrong tag is wrong whoever is still standing.
        planned = rolling.plan(context, order)
        if order.character_id in fallen:
            continue
        if rolling.is_unconscious(context, order.character_id):
            results.append(RollSkipped(planned.terms.character))
        elif post.draft:
            results.append(planned)
        else:
            results.append(rolling.roll(context, planned.terms, post.key, place))
    return results


ROLL = TagDefinition(
    keyword=Text("jet", "roll"),
    other_keywords=("check",),
    title=Text("Jets", "Rolls"),
    examples=(
        example(
            "Un jet, avec sa difficulté et le bonus RP",
            "A roll, with its difficulty and the RP bonus",
            "[jet Kaël | Armes de Tir | difficile | +2]",
            "[roll Kaël | Ranged Weapons | hard | +2]",
        ),
        example(
            "Plusieurs personnages",
            "Several characters",
            "[jet Kaël, Mira | Vigilance]",
            "[roll Kaël, Mira | Vigilance]",
        ),
        example(
            "Des PNJ sans fiche",
            "NPCs with no sheet",
            "[jet Garde x4 | Armes de Tir | rang 10]",
            "[roll Guard x4 | Ranged Weapons | rank 10]",
        ),
        example(
            "Une attaque, qui blesse si elle réussit",
            "An attack, which wounds on a success",
            "[jet Kaël | Tir | sur Mira | dégâts 12]",
            "[roll Kaël | Ranged | on Mira | damage 12]",
        ),
        example(
            "Premiers secours : 2 PV par rang",
            "First aid: 2 HP a rank",
            "[jet Mira | Premiers secours | sur Kaël]",
            "[roll Mira | First Aid | on Kaël]",
        ),
        example(
            "Un autre modificateur, une note, un résultat caché",
            "Another modifier, a note, a hidden result",
            '[jet Kaël | Survie | mod -1 | "tempête" | secret]',
            '[roll Kaël | Survival | mod -1 | "storm" | secret]',
        ),
    ),
    required=(WHO, SKILL),
    optional=(*CIRCUMSTANCES, SECRET, NOTE),
    effect=_roll,
    new_names_with=RANK,
)
