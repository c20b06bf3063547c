"""Wounds and care. An NPC's state is told, never its hit points."""

from collections.abc import Iterable

from forumbridge.game.commands.results import (
    Armour,
    BatchDefeated,
    FightShown,
    HealthChanged,
    NpcsDeclared,
    Result,
)
from forumbridge.game.text.phrases import Value, joined, labelled, phrase, signed
from forumbridge.game.text.vocabulary import CONDITIONS, name_of
from forumbridge.game.wording.lines import Lines, Part, lines_of, quiet, strong, verdict
from forumbridge.language import Text
from rules.health import Condition
from rules.rulebook import HP, Rulebook, State
from rules.sheet import Sheet, Stat, Tally
from storage.sheets.characters import Character, Kind


def state_name(sheet: Sheet, gauge: Stat) -> Text | None:
    """At 0 hit points, a state that would also fit at 1 gives way to being unconscious."""
    state = sheet.state(gauge)
    if gauge == HP and sheet.is_down and (state is None or state.when.holds(_at_one(sheet, state))):
        return CONDITIONS[Condition.UNCONSCIOUS]
    if state is None:
        return None
    penalty = joined("", [" (", signed(state.wound), ")"]) if state.wound else ""
    return joined("", [state.name, penalty])


def _at_one(sheet: Sheet, state: State) -> dict[str, int]:
    return sheet.names(state.when.names) | {"value": 1, "max": sheet.max_hp}


def condition_of(character: Character, gauge: Stat = HP) -> Text | None:
    """In words. Hit points always have some, and another gauge only where a state fits."""
    name = state_name(character.sheet, gauge)
    if name == CONDITIONS[Condition.UNCONSCIOUS] and character.kind is Kind.NPC:
        return Text("hors de combat", "down")
    return name or (CONDITIONS[character.sheet.condition] if gauge == HP else None)


def _is_gone(character: Character) -> bool:
    return character.archived and character.topic_id is not None


def _fraction(sheet: Sheet, gauge: Stat) -> str:
    return f"{sheet[gauge]}/{sheet.maximum(gauge)}"


def _gauge_state(character: Character, gauge: Stat) -> Text | None:
    sheet = character.sheet
    if character.kind is Kind.NPC:
        return condition_of(character, gauge)
    figure = joined(" ", [_fraction(sheet, gauge), name_of(gauge, sheet.rulebook)])
    name = state_name(sheet, gauge)
    return joined(", ", [figure, name]) if name else figure


def state(character: Character) -> Text:
    """Empty where there is nothing to tell, as in a game with no gauge."""
    states = (_gauge_state(character, gauge) for gauge in character.sheet.rulebook.gauges)
    return joined(" · ", filter(None, states))


def _movement(change: HealthChanged) -> Text:
    name, is_npc = change.after.name, change.after.kind is Kind.NPC
    gauge = name_of(change.gauge, change.after.sheet.rulebook)
    some = Text("des PV" if gauge.fr == "PV" else f"des points de {gauge.fr}", gauge.en)
    if is_npc and not change.is_damage:
        return phrase("{name} regagne {some}", "{name} regains {some}", name=name, some=some)
    if is_npc and change.replayed and not change.asked:
        return phrase("{name} perd {some}", "{name} loses {some}", name=name, some=some)
    # What a last blow really took from an NPC would tell how many hit points it had.
    moved = change.asked if is_npc else change.moved
    if change.is_damage:
        return phrase("{name} perd {n} {x}", "{name} loses {n} {x}", name=name, n=-moved, x=gauge)
    return phrase("{name} regagne {n} {x}", "{name} regains {n} {x}", name=name, n=moved, x=gauge)


def _armour(armour: Armour, rulebook: Rulebook) -> Text:
    skill = armour.skill or Text("Résistance", "Resistance")
    return phrase(
        " (brut {raw}, {name} {ac}{why})",
        " (raw {raw}, {name} {ac}{why})",
        raw=armour.raw_damage,
        name=name_of(Tally.AC, rulebook),
        ac=armour.stopped,
        why=phrase(" avec {x}", " with {x}", x=skill) if armour.resisted else "",
    )


def _first_aid_is_not_enough(character: Character) -> Text:
    return phrase(
        "{name} est à 0 {hp} : les premiers secours ne suffisent pas, il faut des soins.",
        "{name} is at 0 {hp}: first aid is not enough, this takes real care.",
        name=character.name,
        hp=name_of(HP, character.sheet.rulebook),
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
    gauge, rulebook = change.gauge, after.sheet.rulebook
    if gauge not in rulebook.gauges:
        return []
    if change.beyond_first_aid:
        return [[_first_aid_is_not_enough(after)]]
    if change.replayed and not change.moved:
        same = phrase("Rien ne change pour {name}", "Nothing changes for {name}", name=after.name)
        return [[_with_state(same, after)]]
    armour = _armour(change.armour, rulebook) if change.armour else ""
    movement = joined("", [_movement(change), armour])
    if after.kind is Kind.NPC:
        condition = condition_of(after, gauge)
        return [[labelled(movement, ""), strong(condition)] if condition else [movement]]
    parts: list[Part] = [labelled(movement, _fraction(after.sheet, gauge))]
    was, now = state_name(before.sheet, gauge), state_name(after.sheet, gauge)
    if was != now:
        news = now or Text("plus de malus", "no more penalty")
        parts += [" · ", verdict(news, good=change.moved > 0)]
    return [parts]


def _with_state(label: Value, character: Character) -> Value:
    told = state(character)
    return labelled(label, told) if told.fr else label


def effect_lines(changes: Iterable[HealthChanged]) -> Lines:
    return [parts for change in changes for parts in lines_of(change)]


def closing_state(changes: Iterable[Result]) -> Lines:
    """Where everyone whose gauges moved now stands; for a replaced NPC, its namesake."""
    latest: dict[int, Character] = {}
    for result in changes:
        if isinstance(result, FightShown):
            return []  # it has told of them all
        for change in result.health_changes:
            if change.moved and not _is_gone(change.after):
                latest[change.after.id] = change.after
        for replaced, successor in result.successors if isinstance(result, NpcsDeclared) else ():
            if latest.pop(replaced, None) and successor:
                latest[successor.id] = successor
    rows: Lines = [[labelled(c.name, state(c))] for c in latest.values() if state(c).fr]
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
