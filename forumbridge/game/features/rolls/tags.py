"""The other side of a roll: several targets, and those who oppose it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from forumbridge.game.errors import refusal
from forumbridge.game.features import gauges
from forumbridge.game.features.rolls import rolling, spending
from forumbridge.game.features.rolls.examples import dice_examples, roll_examples
from forumbridge.game.features.rolls.fields import (
    MORE_TARGETS,
    OPPONENTS,
    RANK,
    SECRET,
    TARGET,
    THRESHOLD,
    regrouped,
    roll_fields,
)
from forumbridge.game.features.rolls.orders import RollOrder, check_of
from forumbridge.game.features.rolls.rolling import RollSkipped
from forumbridge.game.limits import MAX_NAME_LENGTH
from forumbridge.game.results import Result
from forumbridge.game.tags import who
from forumbridge.game.tags.authors import Role
from forumbridge.game.tags.definition import NARRATORS, OWNERS_TOO, RunningPost, TagDefinition
from forumbridge.game.tags.fields import NOTE, WHO, Named
from forumbridge.game.tags.reading import Reading
from forumbridge.language import Text
from forumbridge.phrases import signed
from rules.rulebook import HP, Rulebook
from storage import characters
from storage.roll_terms import Purpose


def target_ids(post: RunningPost, reading: Reading, names_too: bool = False) -> list[int]:
    """Return the targets. A batch counts whole, since a correction may change who was standing."""
    names = reading.names(TARGET) + reading.names(WHO if names_too else MORE_TARGETS)
    if names and post.author.role is Role.PLAYER:
        return [who.only_one(post, names, anyone=True)]
    return who.everyone(post, names, anyone=True)


def opposing_orders(post: RunningPost, reading: Reading, attack: RollOrder) -> list[RollOrder]:
    """Return the rolls that oppose this one: those of the names given, or else of its targets."""
    skill = reading.given.get("opposing")
    if skill is None:
        return []
    ids = who.everyone(post, reading.names(OPPONENTS)) or target_ids(post, reading)
    if not ids:
        raise refusal(
            "Il manque celui qui s'oppose : écrivez son nom après sa compétence, ou donnez une "
            "cible avec « sur ».",
            "Nobody opposes this roll: write their name after their skill, or give a target with "
            "“on”.",
        )
    if attack.character_id in ids:
        raise refusal(
            "{name} ne peut pas s'opposer à son propre jet.",
            "{name} cannot oppose their own roll.",
            name=post.context.character(attack.character_id or 0).name,
        )
    rulebook = post.rulebook
    check = rulebook.check_for(skill)
    own = rulebook.checks[attack.check] if attack.check else rulebook.check_for(attack.skill)
    if attack.purpose is not Purpose.CHECK or not (own.can_succeed and check.can_succeed):
        raise refusal(
            "Seuls s'opposent des jets qui peuvent réussir ou échouer.",
            "Only rolls that can succeed or fail can be opposed.",
        ).about("opposing", fix="")
    threshold = attack.threshold if check.needs_threshold else None
    shared = RollOrder(skill, secret=attack.secret, threshold=threshold, topic_id=attack.topic_id)
    return [replace(shared, character_id=id_) for id_ in ids]


_AS_GIVEN = (
    "skill",
    "check",
    "attribute",
    "difficulty",
    "bonus",
    "modifier",
    "rank",
    "threshold",
    "item",
)
_OPEN_TO_PLAYERS = {
    "character_id",
    "skill",
    "attribute",
    "check",
    "dice",
    "item",
    "target_id",
    "note",
}


def given_in(reading: Reading, rulebook: Rulebook) -> dict[str, Any]:
    """Return the tag's fields, with a bare minus in its ``mod`` and with its item's skill."""
    given = reading.given
    if malus := given.get("malus"):
        level = rulebook.difficulties.get(given.get("difficulty", ""))
        if level and level.value == malus:
            raise refusal(
                "« {name} » vaut déjà {n}. Retirez ce nombre, ou ajoutez-le par « mod {n} ».",
                "“{name}” is worth {n} already. Take this number out, or add it as “mod {n}”.",
                name=level.name,
                n=signed(malus),
            ).about("malus", fix="")
        given["modifier"] = given.get("modifier", 0) + malus
    item = rulebook.items.get(given.get("item", ""))
    return {"skill": item.skill, **given} if item and item.skill else given


def _with_fields(reading: Reading, order: RollOrder, rulebook: Rulebook) -> RollOrder:
    """Give ``order`` each field of the tag, apart from the names."""
    given = given_in(reading, rulebook)
    if "attribute" in given and not ("skill" in given or order.skill):
        given["skill"] = given.pop("attribute")
    order = replace(order, **{name: given[name] for name in _AS_GIVEN if name in given})
    if "dice" in given and _are_damage(reading, order):
        if "damage" in given:
            raise refusal("Les dégâts sont donnés deux fois.", "The damage is given twice.").about(
                "dice", fix=""
            )
        given["damage"] = given["dice"], False
    elif "dice" in given:
        purpose = Purpose.FREE if order.purpose is Purpose.CHECK else order.purpose
        order = replace(order, purpose=purpose, dice=given["dice"])
    if "damage" in given:
        amount, raw = given["damage"]
        number, dice = (None, amount) if isinstance(amount, str) else (amount, "")
        order = replace(order, damage=number, damage_dice=dice, raw=raw)
    return replace(order, raw=True) if given.get("raw") else order


def _are_damage(reading: Reading, order: RollOrder) -> bool:
    """Dice beside a skill, a check or a target are its damage. Alone, they are the roll."""
    has_more = order.skill or order.check or "target_id" in reading.fields_given
    return order.purpose is Purpose.CHECK and bool(has_more)


def as_typed(
    post: RunningPost, reading: Reading, order: RollOrder, rulebook: Rulebook | None = None
) -> RollOrder:
    """Give ``order`` all that the tag says, apart from who rolls."""
    order = _with_fields(reading, order, rulebook or post.rulebook)
    return aimed(order, target_ids(post, reading))


def aimed(order: RollOrder, ids: list[int]) -> RollOrder:
    return replace(order, target_id=ids[0], more_target_ids=tuple(ids[1:])) if ids else order


def _is_for_players(rulebook: Rulebook, reading: Reading) -> bool:
    if not reading.fields_given <= _OPEN_TO_PLAYERS:
        return False
    if "dice" in reading.fields_given:
        is_free = reading.fields_given <= {"character_id", "dice", "note"}
        return is_free and rulebook.anyone_rolls_free_dice
    order = _with_fields(reading, RollOrder(), rulebook)
    check = check_of(order, rulebook)
    return check is not None and check.owner_may_roll and order.attribute is None


def _orders(post: RunningPost, names: list[Named], shared: RollOrder) -> list[RollOrder]:
    if not names:
        return [_by_nobody_named(post, shared)]
    orders = []
    needs_no_sheet = shared.rank is not None or shared.threshold is not None
    for named in who.counted_out(post, names):
        if named.bearers is None and needs_no_sheet:
            orders.append(replace(shared, name=named.spelling))
        else:
            orders += [replace(shared, character_id=id_) for id_ in who.everyone(post, [named])]
    return orders


def _by_nobody_named(post: RunningPost, order: RollOrder) -> RollOrder:
    """A player's free dice bear their account's name, and their check is their character's."""
    if post.author.role is not Role.PLAYER:
        return order
    if order.purpose is Purpose.FREE:
        return replace(order, name=post.author.name[:MAX_NAME_LENGTH])
    own = characters.owned_by(post.context.db, post.author.account_id)
    if len(own) != 1:
        raise refusal(
            "Nommez celui de vos personnages qui fait ce jet.",
            "Name which of your characters makes this roll.",
        )
    return replace(order, character_id=own[0].id)


def make(post: RunningPost, order: RollOrder, place: int) -> Result:
    """Make the roll, or in a draft give its odds."""
    context = post.context
    terms = rolling.checked_terms(context, order)
    if rolling.is_unconscious(context, order.character_id):
        return RollSkipped(terms.character, post.rulebook.gauges[HP].name)
    if post.draft:
        return rolling.plan(context, order)
    return rolling.roll(context, terms, post.key, place)


def _roll(post: RunningPost, reading: Reading) -> list[Result]:
    shared = RollOrder(note=reading.note, secret=bool(reading.get(SECRET)), topic_id=post.topic_id)
    orders = _orders(post, reading.names(), as_typed(post, reading, shared))
    who.check_once_each(post, [o.character_id for o in orders if o.character_id is not None])
    batches = [n for n in reading.names() if who.is_batch(n) and n.count is None]
    still_up, wiped_out = gauges.without_fallen(post, batches)
    fallen = set(who.everyone(post, batches)) - set(still_up)
    results: list[Result] = [*wiped_out]
    for order in orders:
        made = _attempt(post, order, opposing_orders(post, reading, order))
        results += [] if order.character_id in fallen else made
    return results


def _attempt(post: RunningPost, order: RollOrder, defences: list[RollOrder]) -> list[Result]:
    """A wrong tag is wrong whoever is still standing, so every side is checked first."""
    context = post.context
    place, *places = post.take_places(1 + len(defences))
    terms, *others = (rolling.checked_terms(context, each) for each in (order, *defences))
    if post.draft or rolling.is_unconscious(context, order.character_id):
        if item := spending.consumed_by(terms):
            post.unspent += ((order.character_id or 0, item),)
        sides = (order, *defences) if post.draft else (order,)
        return [make(post, each, place) for each in sides]
    if defences:
        return rolling.oppose(
            context, terms, post.key, place, dict(zip(places, others, strict=True))
        )
    return [rolling.roll(context, terms, post.key, place)]


def _is_about_dice(reading: Reading) -> bool:
    """``[De retour | Coruscant]`` and ``[de Kaël]`` are prose; with its accent, ``dé`` is not."""
    names_a_check = "check" in reading.fields_given and not reading.faults
    has_accent = reading.typed.text.lower().startswith("dé ")
    near_miss = has_accent and any(fault.is_near_miss for fault in reading.faults)
    return names_a_check or near_miss


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    fields = roll_fields(rulebook)
    needs_skill = "rank" in rulebook.first_check.uses()
    others = (*fields.circumstances, fields.opposing, SECRET, NOTE)
    roll = TagDefinition(
        keyword=Text("jet", "roll"),
        other_keywords=("check",),
        title=Text("Jets", "Rolls"),
        examples=tuple(roll_examples(rulebook)),
        required=(WHO, fields.skill) if needs_skill else (WHO,),
        optional=(*(() if needs_skill else (fields.skill,)), fields.check, fields.dice, *others),
        effect=_roll,
        roles=OWNERS_TOO if rulebook.players_roll else NARRATORS,
        new_names_with=(RANK, THRESHOLD),
        is_for_players=_is_for_players,
        regroup=partial(regrouped, fields),
    )
    yield roll
    yield replace(
        roll,
        keyword=Text("dé", "dice"),
        other_keywords=("dés",),
        title=Text("Dés libres", "Free dice"),
        examples=tuple(dice_examples(rulebook)),
        required=(),
        optional=(WHO, fields.skill, fields.check, fields.free_dice, *others),
        is_meant=_is_about_dice,
    )
