"""Wounds and care. An NPC's state is told, never its hit points."""

from collections.abc import Iterable

from forumbridge.game.commands.results import (
    Armour,
    BatchDefeated,
    HealthChanged,
    NpcsDeclared,
    Result,
)
from forumbridge.game.text.phrases import joined, labelled, phrase, signed
from forumbridge.game.text.vocabulary import CONDITIONS
from forumbridge.game.wording.lines import Lines, Part, lines_of, quiet, strong, verdict
from forumbridge.language import Text
from rules.health import WOUNDS, Condition
from storage.characters import Character, Kind

_FIT = (Condition.UNHURT, Condition.GRAZED)


def _condition(character: Character) -> Text:
    sheet = character.sheet
    if sheet.condition in WOUNDS.values():
        return joined("", [CONDITIONS[sheet.condition], " (", signed(sheet.penalty), ")"])
    if sheet.condition is Condition.UNCONSCIOUS and character.kind is Kind.NPC:
        return Text("hors de combat", "down")
    return CONDITIONS[sheet.condition]


def _is_gone(character: Character) -> bool:
    return character.archived and character.topic_id is not None


def _gauge(character: Character) -> str:
    return f"{character.sheet.hp}/{character.sheet.max_hp}"


def state(character: Character) -> Text:
    if character.kind is Kind.NPC:
        return _condition(character)
    gauge = phrase("{gauge} PV", "{gauge} HP", gauge=_gauge(character))
    if character.sheet.condition in _FIT:
        return gauge
    return joined(", ", [gauge, _condition(character)])


def _movement(change: HealthChanged) -> Text:
    after = change.after
    if after.kind is Kind.NPC and not change.is_damage:
        return phrase("{name} regagne des PV", "{name} regains HP", name=after.name)
    if after.kind is Kind.NPC and change.replayed and not change.asked:
        return phrase("{name} perd des PV", "{name} loses HP", name=after.name)
    # What a last blow really took from an NPC would tell how many hit points it had.
    moved = change.asked if after.kind is Kind.NPC else after.sheet.hp - change.before.sheet.hp
    if change.is_damage:
        return phrase("{name} perd {n} PV", "{name} loses {n} HP", name=after.name, n=-moved)
    return phrase("{name} regagne {n} PV", "{name} regains {n} HP", name=after.name, n=moved)


def _armour(armour: Armour) -> Text:
    return phrase(
        " (brut {raw}, CA {ac}{why})",
        " (raw {raw}, AC {ac}{why})",
        raw=armour.raw_damage,
        ac=armour.stopped,
        why=Text(" avec Résistance", " with Resistance") if armour.resisted else "",
    )


@lines_of.register
def _health_changed(change: HealthChanged) -> Lines:
    before, after = change.before, change.after
    if _is_gone(after):
        text = phrase(
            "Ce PNJ, {name}, n'est plus en scène : rien ne change pour ceux qui y sont.",
            "This NPC, {name}, has left the scene: nothing changes for those who are on it.",
            name=after.name,
        )
        return [[text]]
    if change.beyond_first_aid:
        text = phrase(
            "{name} est à 0 PV : les premiers secours ne suffisent pas, il faut des soins.",
            "{name} is at 0 HP: first aid is not enough, this takes real care.",
            name=after.name,
        )
        return [[text]]
    if change.replayed and before.sheet.hp == after.sheet.hp:
        same = phrase("Rien ne change pour {name}", "Nothing changes for {name}", name=after.name)
        return [[labelled(same, state(after))]]
    movement = joined("", [_movement(change), _armour(change.armour) if change.armour else ""])
    if after.kind is Kind.NPC:
        return [[labelled(movement, ""), strong(_condition(after))]]
    parts: list[Part] = [labelled(movement, _gauge(after))]
    conditions = {before.sheet.condition, after.sheet.condition}
    if len(conditions) > 1 and not conditions <= set(_FIT):
        fit = after.sheet.condition in _FIT
        news = Text("plus de malus", "no more penalty") if fit else _condition(after)
        parts += [" · ", verdict(news, good=after.sheet.hp > before.sheet.hp)]
    return [parts]


def effect_lines(changes: Iterable[HealthChanged]) -> Lines:
    return [parts for change in changes for parts in lines_of(change)]


def closing_state(changes: Iterable[Result]) -> Lines:
    """Where everyone whose hit points moved now stands; for a replaced NPC, its namesake."""
    latest: dict[int, Character] = {}
    for result in changes:
        for change in result.health_changes:
            if change.before.sheet.hp != change.after.sheet.hp and not _is_gone(change.after):
                latest[change.after.id] = change.after
        for replaced, successor in result.successors if isinstance(result, NpcsDeclared) else ():
            if latest.pop(replaced, None) and successor:
                latest[successor.id] = successor
    rows: Lines = [[labelled(character.name, state(character))] for character in latest.values()]
    return [[strong(Text("État", "State"))], *rows] if rows else []


@lines_of.register
def _batch_defeated(result: BatchDefeated) -> Lines:
    return [[labelled(result.batch, Text("plus personne n'est debout.", "nobody is standing."))]]


@lines_of.register
def _npcs_declared(result: NpcsDeclared) -> Lines:
    first, last = result.names[0], result.names[-1]
    who = first if first == last else phrase("{a} à {b}", "{a} to {b}", a=first, b=last)
    lines: Lines = [[labelled(Text("En scène", "On the scene"), ""), strong(who)]]
    if result.replaced:
        text = Text("Remplace les PNJ du même nom.", "Replaces the NPCs of the same name.")
        lines.append([quiet(text)])
    return lines
