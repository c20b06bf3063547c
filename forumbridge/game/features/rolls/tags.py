"""The tags that roll dice, ``jet`` and ``dé``: who rolls, at whom, and who opposes it."""

from collections.abc import Iterator
from dataclasses import replace

from forumbridge.game.errors import GameError, refusal
from forumbridge.game.features import gauges
from forumbridge.game.features.rolls import rolling, spending
from forumbridge.game.features.rolls.examples import dice_examples, roll_examples
from forumbridge.game.features.rolls.fields import (
    CHECK,
    LABEL,
    OPPONENTS,
    OPPOSING,
    SECRET,
    SIGNED,
    SKILL,
    TARGET,
    circumstances,
    dice_field,
    given_in,
    meets_armour,
)
from forumbridge.game.features.rolls.orders import RollOrder, check_of, rolls_under
from forumbridge.game.limits import MAX_NAME_LENGTH
from forumbridge.game.results import Result
from forumbridge.game.tags import who
from forumbridge.game.tags.authors import Role
from forumbridge.game.tags.definition import NARRATORS, OWNERS_TOO, RunningPost, TagDefinition
from forumbridge.game.tags.fields import NOTE, WHO, Named, number_field
from forumbridge.game.tags.numbers import dice_in
from forumbridge.game.tags.reading import Reading
from forumbridge.phrases import phrase
from forumbridge.rulebook.loading import DEFAULT_RULEBOOK
from rules.rulebook import Rulebook
from storage import characters
from storage.roll_terms import Purpose


def target_ids(
    post: RunningPost, reading: Reading, order: RollOrder, rulebook: Rulebook
) -> list[int]:
    """Return the targets. A batch counts whole, since a correction may change who was standing."""
    names, against = reading.names(TARGET), reading.names(OPPONENTS)
    is_opposed = bool(against) and "opposing" in given_in(reading, rulebook)
    # A weapon that is opposed and has no target is only a contest, such as who draws first.
    if (
        against
        and not names
        and (order.has_damage if is_opposed else _has_an_effect(order, rulebook))
    ):
        names = against
    elif against and not is_opposed:
        raise _target_or_opponent(post, reading)
    if names and post.author.role is Role.PLAYER:
        return [who.only_one(post, names, anyone=True)]
    return who.everyone(post, names, anyone=True)


def _has_an_effect(order: RollOrder, rulebook: Rulebook) -> bool:
    check, ability = check_of(order, rulebook), rulebook.abilities.get(order.skill or "")
    item, rows = rulebook.items.get(order.item or ""), check.outcomes if check else ()
    deals_damage = order.has_damage or (item and item.damage) or any(row.damage for row in rows)
    return bool(deals_damage or (ability and ability.heals))


def _target_or_opponent(post: RunningPost, reading: Reading) -> GameError:
    language, piece = post.context.game.language, reading.pieces_of(OPPONENTS)[0]
    name = reading.names(OPPONENTS)[0].spelling
    rolled = [x.text for x in (*reading.pieces_of(SKILL), *reading.pieces_of(CHECK))][:1]
    ways = [
        phrase("on {name}", name=name),
        *(phrase("against {x} of {name}", x=x, name=name) for x in rolled),
    ]
    error = refusal("Is {name} only the target, or do they roll too?", name=name)
    return error.either(*(way.say(language) for way in ways)).at(piece.span)


def opposing_orders(post: RunningPost, reading: Reading, attack: RollOrder) -> list[RollOrder]:
    """Return the rolls that oppose this one: those of the names given, or else of its targets."""
    rulebook = post.rulebook
    may_be_opposed = reading.has(OPPOSING) or reading.has(OPPONENTS)
    opposing = given_in(reading, rulebook).get("opposing") if may_be_opposed else None
    if opposing is None:
        return []
    skill = opposing.get("skill", "attribute")
    ids = who.everyone(post, reading.names(OPPONENTS) or reading.names(TARGET))
    if not ids:
        raise refusal(
            "Nobody opposes this roll: write their name after their skill, or give a target with "
            "“on”."
        )
    if attack.character_id in ids:
        raise refusal(
            "{name} cannot oppose their own roll.",
            name=post.context.character(attack.character_id or 0).name,
        )
    check = rulebook.check_for(skill) if skill else rulebook.checks[opposing.get("check")]
    own = rulebook.checks[attack.check] if attack.check else rulebook.check_for(attack.skill)
    if attack.purpose is not Purpose.CHECK or own.can_succeed != check.can_succeed:
        raise refusal("These two rolls cannot be compared.").about("opposing", fix="")
    threshold = attack.threshold if check.needs_threshold else None
    shared = RollOrder(skill, secret=attack.secret, threshold=threshold, topic_id=attack.topic_id)
    return [replace(shared, character_id=id_, check=None if skill else check.key) for id_ in ids]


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
    "label",
)
_OPEN_TO_PLAYERS = {
    "character_id",
    "skill",
    "attribute",
    "check",
    "dice",
    "item",
    "target_id",
    "opponent_ids",
    "note",
}


def _with_fields(reading: Reading, order: RollOrder, rulebook: Rulebook) -> RollOrder:
    """Give ``order`` each field of the tag, apart from the names."""
    given = given_in(reading, rulebook)
    item = rulebook.items.get(order.item or "")
    had_a_weapon = bool(item and item.damage)
    if "attribute" in given and not ("skill" in given or order.skill):
        given["skill"] = given.pop("attribute")
    order = replace(order, **{name: given[name] for name in _AS_GIVEN if name in given})
    if "dice" in given and _are_damage(reading, order):
        if "damage" in given:
            raise refusal("The damage is given twice.").about("dice", fix="")
        given["damage"] = given["dice"]
    elif "dice" in given:
        purpose = Purpose.FREE if order.purpose is Purpose.CHECK else order.purpose
        order = replace(order, purpose=purpose, dice=given["dice"])
    if "damage" in given:
        amount = given["damage"]
        number, dice = (None, amount) if isinstance(amount, str) else (amount, "")
        # A weapon's damage meets armour in any game, and so does what a correction puts for it.
        is_raw = (
            order.raw or rulebook.armour_always_counts or (had_a_weapon and not order.has_damage)
        )
        order = replace(order, damage=number, damage_dice=dice, raw=is_raw)
    if (raw := meets_armour(reading, rulebook)) is not None:
        order = replace(order, raw=raw)
    return _with_goal(order, given.get("goal"), rulebook)


def _with_goal(order: RollOrder, goal: tuple[str, int] | None, rulebook: Rulebook) -> RollOrder:
    """Free dice are judged by their total. A check has its own way to compare."""
    if order.purpose is not Purpose.FREE:
        if goal and (goal[0] != "<" or not rolls_under(rulebook)):
            raise refusal("For this roll, give a “threshold”.").about("goal")
        return replace(order, threshold=goal[1]) if goal else order
    if goal:
        return replace(order, goal=goal[0], threshold=goal[1])
    is_new = order.threshold is not None and not order.goal
    return replace(order, goal="<" if rolls_under(rulebook) else ">=") if is_new else order


def _are_damage(reading: Reading, order: RollOrder) -> bool:
    """Dice beside a skill, a check or a target are its damage. Alone, they are the roll."""
    has_more = order.skill or order.check or "target_id" in reading.fields_given
    return order.purpose is Purpose.CHECK and bool(has_more)


def as_typed(
    post: RunningPost, reading: Reading, order: RollOrder, rulebook: Rulebook | None = None
) -> RollOrder:
    """Give ``order`` all that the tag says, apart from who rolls."""
    rulebook = rulebook or post.rulebook
    order = _with_fields(reading, order, rulebook)
    return aimed(order, target_ids(post, reading, order, rulebook))


def aimed(order: RollOrder, ids: list[int]) -> RollOrder:
    return replace(order, target_id=ids[0], more_target_ids=tuple(ids[1:])) if ids else order


def _is_for_players(rulebook: Rulebook, reading: Reading) -> bool:
    if reading.fields_given & {"dice", "sides"}:
        is_free = reading.fields_given <= {"character_id", "dice", "note", "goal", "sides"}
        return is_free and rulebook.anyone_rolls_free_dice
    if not reading.fields_given <= _OPEN_TO_PLAYERS:
        return False
    order = _with_fields(reading, RollOrder(), rulebook)
    check = check_of(order, rulebook)
    return check is not None and check.owner_may_roll and order.attribute is None


def _orders(post: RunningPost, names: list[Named], shared: RollOrder) -> list[RollOrder]:
    if not names:
        return [_by_nobody_named(post, shared)]
    orders = []
    needs_no_sheet = (
        shared.rank is not None or shared.threshold is not None or shared.purpose is Purpose.FREE
    )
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
        raise refusal("Name which of your characters makes this roll.")
    return replace(order, character_id=own[0].id)


def make(post: RunningPost, order: RollOrder, place: int) -> Result:
    """Make the roll, or in a draft give its odds."""
    context = post.context
    terms = rolling.checked_terms(context, order)
    if skipped := rolling.obstacle(context, terms):
        return skipped
    if post.draft:
        return rolling.plan(context, order)
    return rolling.roll(context, terms, post.key, place)


def _roll(post: RunningPost, reading: Reading) -> list[Result]:
    # What a modifier is for is shown beside it.
    reasons = [piece.text for piece in reading.pieces_of(SIGNED) if piece.is_free]
    note = ", ".join(filter(None, [*reasons, reading.note]))
    shared = RollOrder(note=note, secret=bool(reading.get(SECRET)), topic_id=post.topic_id)
    orders = _orders(post, reading.names(), as_typed(post, reading, _with_sides(reading, shared)))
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
    if post.draft or rolling.obstacle(context, terms):
        if item := spending.consumed_by(terms):
            post.unspent += ((order.character_id or 0, item),)
        sides = (order, *defences) if post.draft else (order,)
        return [make(post, each, place) for each in sides]
    if defences:
        return rolling.oppose(
            context, terms, post.key, place, dict(zip(places, others, strict=True))
        )
    return [rolling.roll(context, terms, post.key, place)]


# "[dé 20]" is one die of twenty sides.
_SIDES = number_field("sides", phrase("the dice"), "number")


def _with_sides(reading: Reading, order: RollOrder) -> RollOrder:
    if (sides := reading.get(_SIDES)) is None:
        return order
    if reading.fields_given & {"dice", "skill", "check"}:
        raise refusal("Write this number with its sign, or after “threshold”.")
    return replace(order, purpose=Purpose.FREE, dice=dice_in(f"1d{sides}", DEFAULT_RULEBOOK))


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    needs_skill = "rank" in rulebook.first_check.uses()
    others = (*circumstances(rulebook), OPPOSING, SECRET, NOTE, LABEL)
    roll = TagDefinition(
        keyword=phrase("roll"),
        other_keywords=("check", "test", "jet de dé", "attaque", "attack", "rolls"),
        title=phrase("Rolls"),
        examples=tuple(roll_examples(rulebook)),
        required=(WHO, SKILL) if needs_skill else (WHO,),
        optional=(*(() if needs_skill else (SKILL,)), CHECK, dice_field(rulebook), *others),
        effect=_roll,
        roles=OWNERS_TOO if rulebook.players_roll else NARRATORS,
        implied_by=tuple(frozenset((WHO.name, x)) for x in ("skill", "attribute", "item", "check")),
        new_names_with=("rank", "threshold", "goal", "bare_number"),
        is_for_players=_is_for_players,
    )
    yield roll
    free_dice = replace(dice_field(rulebook, False), unless=("skill", "check", "sides"))
    yield replace(
        roll,
        keyword=phrase("dice"),
        other_keywords=("lancer", "lance", "lancer de dé"),
        title=phrase("Free dice"),
        examples=tuple(dice_examples(rulebook)),
        required=(free_dice,),
        optional=(WHO, SKILL, CHECK, _SIDES, *others),
        implied_by=(frozenset(["dice"]),),
        new_names_with=("rank", "threshold"),
    )
