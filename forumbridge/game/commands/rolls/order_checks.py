"""Refusing an order that is out of range, or that gives what its check would drop."""

from forumbridge.game import limits
from forumbridge.game.commands.rolls.roll_order import RollOrder
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.text.phrases import as_text, capitalised, phrase
from forumbridge.game.text.vocabulary import bonus_label
from forumbridge.language import Text
from rules.rulebook import Check, Rulebook
from storage.dice.roll_terms import Purpose

_MOST = limits.MAX_AMOUNT
_THRESHOLD = Text("seuil", "threshold")


def check_values(order: RollOrder, rulebook: Rulebook) -> None:
    for field, known in (
        ("skill", rulebook.abilities),
        ("attribute", rulebook.attributes),
        ("check", rulebook.checks),
        ("item", rulebook.items),
        ("difficulty", rulebook.difficulties),
    ):
        if (key := getattr(order, field)) is not None and key not in known:
            error = refusal("Ce jeu n'a pas de « {key} ».", "This game has no “{key}”.", key=key)
            raise error.about(field)
    most_bonus = rulebook.bonus.max if rulebook.bonus else 0
    most_rank = rulebook.abilities[order.skill].max if order.skill else _MOST
    for field, low, high, label in (
        ("bonus", 0, most_bonus, capitalised(bonus_label(rulebook))),
        ("modifier", -_MOST, _MOST, Text("Modificateur", "Modifier")),
        ("rank", 0, most_rank, Text("Rang", "Rank")),
        ("threshold", -_MOST, _MOST, Text("Seuil", "Threshold")),
        ("damage", 0, _MOST, Text("Dégâts", "Damage")),
    ):
        limits.check_range(getattr(order, field) or 0, low, high, label, field)
    limits.check_length(order.name, limits.MAX_NAME_LENGTH, "name")
    limits.check_length(order.note, limits.MAX_TAG_LENGTH, "note")


def check_fit(order: RollOrder, check: Check | None, rulebook: Rulebook) -> None:
    if check:
        _check_skill(order, check, rulebook)
    _check_all_is_used(order, check, rulebook)
    _check_target(order, rulebook)


def _check_skill(order: RollOrder, check: Check, rulebook: Rulebook) -> None:
    ability = rulebook.abilities.get(order.skill or "")
    if ability and ability.check is None:
        raise refusal(
            "{name} ne se lance pas : nommez une compétence.",
            "{name} cannot be rolled: name a skill.",
            name=ability.name,
        ).about("skill")
    if ability is None and "rank" in check.uses(order.threshold is not None):
        raise refusal("Il manque le champ « compétence ».", "The field “skill” is missing.").about(
            "skill"
        )
    if order.threshold is None and check.needs_threshold:
        raise refusal(
            "Le jet « {check} » demande son seuil, comme « seuil 10 ».",
            "The check “{check}” needs its threshold, such as “threshold 10”.",
            check=check.name,
        ).about("threshold")


def _check_all_is_used(order: RollOrder, check: Check | None, rulebook: Rulebook) -> None:
    used = check.uses(order.threshold is not None) if check else frozenset()
    ability = rulebook.abilities.get(order.skill or "")
    takes_skill = check and ability and ("rank" in check.uses() or ability.check == check.key)
    rows = check.outcomes if check else ()
    takes_weapon = any(row.takes_weapon and row.gauge in rulebook.gauges for row in rows)
    takes_target = order.purpose not in (Purpose.FREE, Purpose.INITIATIVE)
    for field, is_given, is_used, label in (
        ("skill", ability, takes_skill, Text("compétence", "skill")),
        ("item", order.item, check or order.purpose is Purpose.CARE, Text("objet", "item")),
        ("attribute", order.attribute, "attribute" in used, Text("attribut", "attribute")),
        ("rank", order.rank is not None, "rank" in used, Text("rang", "rank")),
        ("difficulty", order.difficulty, "difficulty" in used, Text("difficulté", "difficulty")),
        ("bonus", order.bonus, "bonus" in used, bonus_label(rulebook)),
        ("modifier", order.modifier, "mod" in used, Text("mod", "mod")),
        ("threshold", order.threshold is not None, check and check.reads_threshold, _THRESHOLD),
        ("damage", order.has_damage, takes_weapon, Text("dégâts", "damage")),
        ("target_id", order.target_id is not None, takes_target, Text("sur", "on")),
    ):
        if is_given and not is_used:
            raise GameError(_unused(label, check, order.threshold is not None), field, "")


def _unused(label: Text, check: Check | None, with_threshold: bool) -> Text:
    if check is None:
        where = Text("pour des dés libres", "for free dice")
    elif with_threshold and check.reads_threshold and check.threshold:
        where = Text("avec « seuil », qui est le seuil final", "with “threshold”, which is final")
    else:
        where = phrase("dans le jet « {name} »", "in the check “{name}”", name=as_text(check.name))
    return phrase(
        "Le champ « {label} » ne compterait pas {where} : retirez-le.",
        "The field “{label}” would not count {where}: take it out.",
        label=label,
        where=where,
    )


def _check_target(order: RollOrder, rulebook: Rulebook) -> None:
    ability = rulebook.abilities.get(order.skill or "")
    if order.secret and order.target_id is not None:
        raise refusal(
            "Un jet secret n'a pas de cible : son effet le trahirait.",
            "A secret roll takes no target: its effect would give it away.",
        ).about("secret", fix="")
    if order.has_damage and order.target_id is None:
        raise refusal(
            "Des dégâts demandent une cible : ajoutez « sur » et son nom.",
            "Damage needs a target: add “on” and its name.",
        ).about("damage", fix="")
    if order.has_damage and ability and ability.heals:
        raise refusal(
            "{skill} : ces jets soignent, et ne font pas de dégâts.",
            "{skill} heals, and deals no damage.",
            skill=ability.name,
        ).about("damage", fix="")
    if order.raw and not order.has_damage and order.purpose is not Purpose.DAMAGE:
        raise refusal(
            "« brut » demande des dégâts : brut 12.", "“raw” needs damage: raw 12."
        ).about("raw", fix="")
