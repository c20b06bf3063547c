"""Moving a gauge, such as hit points, and telling of it.

Players are told an NPC's state, and never its figures.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from forumbridge.game.results import (
    Lines,
    Part,
    Result,
    key_as_figure,
    moves_between,
    ornament,
    strong,
    verdict,
)
from forumbridge.game.tags.definition import RunningPost
from forumbridge.game.tags.fields import Named
from forumbridge.game.tags.who import everyone, ids_of, is_batch
from forumbridge.game.vocabulary import CONDITIONS, name_of
from forumbridge.game.writer import LedgerWriter
from forumbridge.language import Text
from forumbridge.message import Style
from forumbridge.phrases import Value, joined, labelled, phrase, signed
from rules.gauges import Move, Step
from rules.house import HouseRules
from rules.rulebook import HP, Label, Rulebook, State
from rules.sheet import Injury, Sheet, Stat, Tally, gauge_and_topic, kept_apart
from storage import characters
from storage.characters import Character, CharacterKind
from storage.gauge_steps import GaugeStep


class MovesGauges(Result):
    """A result after which the reply says how the characters stand."""

    @property
    def gauge_changes(self) -> tuple["GaugeChanged", ...]:
        raise NotImplementedError


def gauge_changes_in(results: Iterable[Result]) -> list["GaugeChanged"]:
    return [c for each in results if isinstance(each, MovesGauges) for c in each.gauge_changes]


@dataclass(frozen=True)
class Armour:
    raw_damage: int
    stopped: int
    resisted: bool
    skill: Label | None = None  # the one that it was resisted with


@dataclass(frozen=True)
class GaugeChanged(MovesGauges):
    before: Character
    after: Character
    asked: int
    is_damage: bool
    armour: Armour | None = None
    beyond_first_aid: bool = False
    replayed: bool = False  # then ``asked`` is 0, unless a roll has published the amount
    gauge: Stat = Tally.HP
    is_side_effect: bool = False  # it only followed its maximum
    is_a_cost: bool = False
    is_a_row = True

    @property
    def moved(self) -> int:
        return self.after.sheet[self.gauge] - self.before.sheet[self.gauge]

    @property
    def gauge_changes(self) -> tuple["GaugeChanged", ...]:
        return (self,)

    def lines(self) -> Lines:
        before, after = self.before, self.after
        if has_left_the_scene(after):
            text = phrase(
                "This NPC, {name}, has left the scene: nothing changes for those who are on it.",
                name=after.name,
            )
            return [[text]]
        gauge, rulebook = self.gauge, after.sheet.rulebook
        if gauge not in after.sheet.gauges:
            return []
        if self.beyond_first_aid:
            return [[_first_aid_is_not_enough(after)]]
        if self.replayed and not self.moved:
            same = phrase("Nothing changes for {name}", name=after.name)
            return [[_with_state(same, after)]]
        if self.is_damage and gauge == HP and before.sheet.is_down and not self.replayed:
            return [[phrase("{name} is already down.", name=after.name)]]
        has_counted = self.armour and (self.armour.stopped or self.armour.resisted)
        armour = _armour(self.armour, rulebook) if self.armour and has_counted else ""
        movement = joined("", [_movement(self), armour])
        if after.kind is CharacterKind.NPC:
            condition = condition_of(after, gauge)
            return [[labelled(movement, ""), strong(condition)] if condition else [movement]]
        parts: list[Part] = [labelled(movement, _fraction(after.sheet, gauge))]
        was, now = state_name(before.sheet, gauge), state_name(after.sheet, gauge)
        if was != now:
            news = now or phrase("no more penalty")
            parts += [" · ", verdict(news, good=self.moved > 0)]
        return [parts]

    def figures(self) -> Iterable[object]:
        armour = self.armour and (self.armour.raw_damage, self.armour.stopped, self.armour.resisted)
        flags = self.beyond_first_aid, self.replayed
        gauge = None if self.is_side_effect else key_as_figure(self.gauge)
        return (
            moves_between(self.before, self.after),
            self.asked,
            self.is_damage,
            armour,
            flags,
            gauge,
        )


def gauges_moved(before: Character, after: Character) -> tuple[GaugeChanged, ...]:
    moves = {key: after.sheet[key] - before.sheet[key] for key in after.sheet.rulebook.gauges}
    return tuple(
        GaugeChanged(before, after, n, n < 0, gauge=key, is_side_effect=True)
        for key, n in moves.items()
        if n
    )


@dataclass(frozen=True)
class WithEffects(MovesGauges):
    effects: tuple[GaugeChanged, ...]

    @property
    def gauge_changes(self) -> tuple[GaugeChanged, ...]:
        return self.effects


@dataclass(frozen=True)
class BatchDefeated(Result):
    batch: str

    def lines(self) -> Lines:
        return [[labelled(self.batch, phrase("nobody is standing."))]]


@dataclass(frozen=True)
class Effect:
    target_id: int
    amount: int
    first_aid: bool = False
    armour: Armour | None = None
    is_care: bool = False  # which, unlike first aid, also works at 0
    gauge: Stat = Tally.HP  # the one that ``amount`` is added to
    apart: int = 0  # the topic apart in which it falls
    is_a_cost: bool = False

    def step(self, house_rules: HouseRules) -> GaugeStep:
        unless_empty = self.first_aid and not house_rules.first_aid_revives
        step = Step(Move.ADD, self.amount, unless_empty)
        return GaugeStep(self.target_id, kept_apart(self.gauge, self.apart), step)


def apply_effect(writer: LedgerWriter, effect: Effect, cause: str | None = None) -> GaugeChanged:
    before = writer.entered(writer.context.character(effect.target_id))
    step = effect.step(writer.context.game.house_rules).step
    after = writer.move(before, effect.gauge, step, cause)
    too_late = step.is_wasted_on(before.sheet[effect.gauge])
    is_damage = not (effect.first_aid or effect.is_care)
    changed = GaugeChanged(before, after, effect.amount, is_damage, effect.armour, too_late)
    return replace(changed, gauge=effect.gauge, is_a_cost=effect.is_a_cost)


def replayed(before: Character, after: Character, gauge: Stat = Tally.HP) -> GaugeChanged:
    gauge, apart = gauge_and_topic(gauge)
    if apart:
        before, after = before.seen_from(apart), after.seen_from(apart)
    is_damage = after.sheet[gauge] < before.sheet[gauge]
    return GaugeChanged(before, after, 0, is_damage, replayed=True, gauge=gauge)


def without_fallen(
    post: RunningPost, names: Sequence[Named]
) -> tuple[list[int], list[BatchDefeated]]:
    """Return everyone named but the fallen members of a batch, and the batches with nobody left."""
    ids = everyone(post, names)
    wiped_out = []
    for batch in (named for named in names if is_batch(named) and named.count is None):
        members = characters.several(post.context.db, ids_of(post, batch))
        fallen = {member.id for member in members if member.sheet.is_down}
        ids = [id_ for id_ in ids if id_ not in fallen]
        if len(fallen) == len(members):
            wiped_out.append(BatchDefeated(members[0].batch))
    return ids, wiped_out


def state_name(sheet: Sheet, gauge: Stat) -> Text | None:
    """At 0 hit points, a state that would also fit at 1 gives way to being unconscious."""
    state = sheet.state(gauge)
    if gauge == HP and sheet.is_down and (state is None or state.when.holds(_at_one(sheet, state))):
        return CONDITIONS[Injury.UNCONSCIOUS]
    if state is None:
        return None
    penalty = joined("", [" (", signed(state.wound), ")"]) if state.wound else ""
    return joined("", [state.name, penalty])


def _at_one(sheet: Sheet, state: State) -> dict[str, int]:
    return sheet.names(state.when.names) | {"value": 1, "max": sheet.max_hp}


def condition_of(character: Character, gauge: Stat = HP) -> Text | None:
    """Put a gauge into words.

    Hit points always have some, and another gauge only where a state fits.
    """
    name = state_name(character.sheet, gauge)
    if name == CONDITIONS[Injury.UNCONSCIOUS] and character.kind is CharacterKind.NPC:
        return phrase("down")
    return name or (CONDITIONS[character.sheet.condition] if gauge == HP else None)


def has_left_the_scene(character: Character) -> bool:
    return character.archived and character.topic_id is not None


def _fraction(sheet: Sheet, gauge: Stat) -> str:
    return f"{sheet[gauge]}/{sheet.maximum(gauge)}"


def gauge_state(character: Character, gauge: Stat) -> Text | None:
    sheet = character.sheet
    if character.kind is CharacterKind.NPC:
        return condition_of(character, gauge)
    figure = joined(" ", [_fraction(sheet, gauge), name_of(gauge, sheet.rulebook)])
    name = state_name(sheet, gauge)
    return joined(", ", [figure, name]) if name else figure


def state_of_gauges(character: Character, shown: Collection[Stat] | None = None) -> Text:
    """Tell how a character's gauges stand: all, or the hit points and those ``shown``."""
    gauges = (x for x in character.sheet.gauges if shown is None or x == HP or x in shown)
    return joined(" · ", filter(None, (gauge_state(character, gauge) for gauge in gauges)))


BAR_LENGTH = 8


def bar(character: Character, gauge: Stat = HP) -> list[Part]:
    """Draw a player's gauge, which is full only at its maximum and empty only at 0."""
    sheet = character.sheet
    if character.kind is CharacterKind.NPC or gauge not in sheet.gauges:
        return []
    value, most = sheet[gauge], sheet.maximum(gauge) or 1
    filled = max(min(value, most) * BAR_LENGTH // most, 1) if value > 0 else 0
    style = Style.BAD if gauge == HP and 2 * value <= most else Style.ACCENT
    return [
        ornament("▰" * filled, style),
        ornament("▱" * (BAR_LENGTH - filled) + "\N{NO-BREAK SPACE}", Style.QUIET),
    ]


def moved_gauges(changes: Iterable[GaugeChanged]) -> dict[int, set[Stat]]:
    """Return the gauges that these changes have moved, by character."""
    moved = defaultdict(set)
    for change in changes:
        if change.moved:
            moved[change.after.id].add(change.gauge)
    return dict(moved)


def _movement(change: GaugeChanged) -> Text:
    name, is_npc = change.after.name, change.after.kind is CharacterKind.NPC
    gauge = name_of(change.gauge, change.after.sheet.rulebook)
    some = phrase("some HP") if gauge.fr == "PV" else phrase("some {x}", x=gauge)
    if is_npc and not change.is_damage:
        return phrase("{name} regains {some}", name=name, some=some)
    if is_npc and change.replayed and not change.asked:
        return phrase("{name} loses {some}", name=name, some=some)
    # What a last blow really took from an NPC would tell how many hit points it had.
    moved = change.asked if is_npc else change.moved
    if change.is_a_cost:
        return phrase("{name} spends {n} {x}", name=name, n=-moved, x=gauge)
    if not change.is_damage and change.after.sheet.rulebook.gauges[change.gauge].starts_empty:
        return phrase("{name} gains {n} {x}", name=name, n=moved, x=gauge)
    if change.is_damage:
        return phrase("{name} loses {n} {x}", name=name, n=-moved, x=gauge)
    return phrase("{name} regains {n} {x}", name=name, n=moved, x=gauge)


def _armour(armour: Armour, rulebook: Rulebook) -> Text:
    skill = armour.skill or phrase("Resistance")
    return phrase(
        " (raw {raw}, {name} {ac}{why})",
        raw=armour.raw_damage,
        name=name_of(Tally.AC, rulebook),
        ac=armour.stopped,
        why=phrase(" with {x}", x=skill) if armour.resisted else "",
    )


def armour_met(changes: Iterable[GaugeChanged]) -> list[Text]:
    """Say what each one's armour stopped."""
    return [
        joined("", [x.after.name, _armour(x.armour, x.after.sheet.rulebook)])
        for x in changes
        if x.armour and (x.armour.stopped or x.armour.resisted)
    ]


def _first_aid_is_not_enough(character: Character) -> Text:
    return phrase(
        "{name} is at 0 {hp}: first aid is not enough, this takes real care.",
        name=character.name,
        hp=name_of(HP, character.sheet.rulebook),
    )


def _with_state(label: Value, character: Character) -> Value:
    told = state_of_gauges(character)
    return labelled(label, told) if told.fr else label


def effect_lines(changes: Iterable[GaugeChanged]) -> Lines:
    return [parts for change in changes for parts in change.lines()]
