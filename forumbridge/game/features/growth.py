"""XP, levels, and the points that they bring: ``xp`` and ``progression``."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from forumbridge.game.context import CommandContext
from forumbridge.game.errors import refusal
from forumbridge.game.features.gauges import GaugeChanged, MovesGauges, gauges_moved
from forumbridge.game.features.money import portions
from forumbridge.game.field_kinds import kind_of
from forumbridge.game.limits import MAX_AMOUNT, check_range
from forumbridge.game.results import (
    Lines,
    Result,
    heading,
    key_as_figure,
    moves_between,
    quiet,
    remark,
    verdict,
)
from forumbridge.game.tags import who
from forumbridge.game.tags.authors import Role
from forumbridge.game.tags.definition import (
    GM_ONLY,
    OWNERS_TOO,
    Example,
    RunningPost,
    TagDefinition,
    example,
)
from forumbridge.game.tags.fields import DIRECTION, NOTE, SPLIT, WHO, Field, Piece, amount_field
from forumbridge.game.tags.reading import Reading, directed
from forumbridge.game.vocabulary import label_of, lacks
from forumbridge.game.writer import LedgerWriter, change_by
from forumbridge.language import Text
from forumbridge.phrases import counted, joined, labelled, phrase
from rules.dice.expressions import held
from rules.rulebook import MAX_LEVELS_AT_ONCE, Rulebook
from rules.sheet import Sheet, Stat, Tally
from storage.characters import Character, CharacterKind
from storage.ledger import Change, CommandKind


@dataclass(frozen=True)
class XpChanged(MovesGauges):
    before: Character
    after: Character
    reason: str

    @property
    def gauge_changes(self) -> tuple[GaugeChanged, ...]:
        return gauges_moved(self.before, self.after)

    is_a_row = True

    def lines(self) -> Lines:
        old, new, name = self.before.sheet, self.after.sheet, self.after.name
        moved = new[Tally.XP] - old[Tally.XP]
        if moved < 0:
            movement = phrase("{name} loses {n} XP", name=name, n=-moved)
        else:
            movement = phrase("{name} gains {n} XP", name=name, n=moved)
        if self.after.kind is CharacterKind.NPC:
            return [[movement], *remark(self.reason)]
        total = joined("/", [new[Tally.XP], _next_level_at(new)])
        return [[movement, quiet(labelled("", total))], *self.new_level(), *remark(self.reason)]

    def new_level(self) -> Lines:
        old, new = self.before.sheet, self.after.sheet
        if new.level == old.level or self.after.kind is CharacterKind.NPC:
            return []
        up, values = new.level > old.level, {"name": self.after.name, "n": str(new.level)}
        if up:
            news = heading(phrase("{name} reaches level {n}!", **values), "★")
        else:
            news = [verdict(phrase("{name} drops to level {n}.", **values), False)]
        points = [
            joined("", ["+" if up else "", points_of(pool, new[pool] - old[pool])])
            for pool in POINTS
            if new[pool] != old[pool]
        ]
        return [[*news, " ", quiet(joined(", ", points))] if points else news]

    def figures(self) -> Iterable[object]:
        return moves_between(self.before, self.after)


@dataclass(frozen=True)
class Trained(MovesGauges):
    before: Character
    after: Character
    ability: Stat
    cost: int

    @property
    def gauge_changes(self) -> tuple[GaugeChanged, ...]:
        return gauges_moved(self.before, self.after)

    def lines(self) -> Lines:
        old, new = self.before.sheet, self.after.sheet
        pool = points_spent_on(self.ability, new.rulebook)
        step = phrase(
            "{name} goes from {old} to {new} in {ability}",
            name=self.after.name,
            old=old[self.ability],
            new=new[self.ability],
            ability=label_of(self.ability, new.rulebook),
        )
        cost = phrase("Cost: {cost} ({left} left)", cost=points_of(pool, self.cost), left=new[pool])
        return [heading(step, "▲"), [quiet(cost)]]

    def figures(self) -> Iterable[object]:
        return moves_between(self.before, self.after), key_as_figure(self.ability), self.cost


POINTS = {
    Tally.SKILL_POINTS: (phrase("skill point"), phrase("skill points")),
    Tally.ATTRIBUTE_POINTS: (phrase("attribute point"), phrase("attribute points")),
}


def points_of(pool: Tally, count: int) -> Text:
    return counted(count, *POINTS[pool])


def _next_level_at(sheet: Sheet) -> int:
    return levels.xp_for(sheet.level + 1) if (levels := sheet.rulebook.levels) else 0


def xp_progress(sheet: Sheet) -> Text:
    return phrase(
        "{xp} XP (level {next} at {goal})",
        xp=sheet[Tally.XP],
        next=sheet.level + 1,
        goal=_next_level_at(sheet),
    )


def award_xp(
    context: CommandContext, ids: Sequence[int], amount: int, split: bool, reason: str
) -> list[XpChanged]:
    """A negative amount takes XP back, down to 0."""
    writer = LedgerWriter(context, CommandKind.XP, reason)
    shares = zip(ids, portions(amount, len(ids), split), strict=True)
    return [give_xp(writer, id_, share) for id_, share in shares]


def give_xp(writer: LedgerWriter, character_id: int, asked: int) -> XpChanged:
    writer.context.require(Tally.XP)
    before = writer.context.with_sheet(character_id)
    applied = kind_of(Tally.XP).clamp(before.sheet, asked)
    changes = [Change(Tally.XP, asked, applied), *points_from_xp(before.sheet, applied)]
    return XpChanged(before, writer.write_and_follow(before, changes), writer.reason)


def points_from_xp(sheet: Sheet, xp: int) -> list[Change]:
    """Return the points that come or go with this much XP."""
    levels, old, new = sheet.rulebook.levels, sheet.level, sheet.plus(Tally.XP, xp).level
    if abs(new - old) > MAX_LEVELS_AT_ONCE:
        raise refusal("One command moves {most} levels at most.", most=MAX_LEVELS_AT_ONCE).about(
            "amount"
        )
    points = levels.points(old, new, {**sheet.values, Tally.AC: sheet.ac}) if levels else (0, 0)
    pools = zip((Tally.SKILL_POINTS, Tally.ATTRIBUTE_POINTS), points, strict=True)
    return [change_by(pool, held(sheet[pool] + n) - sheet[pool]) for pool, n in pools if n]


def points_spent_on(ability: Stat, rulebook: Rulebook) -> Tally:
    return Tally.SKILL_POINTS if ability in rulebook.skills else Tally.ATTRIBUTE_POINTS


def training_cost(sheet: Sheet, ability: Stat, ranks: int) -> int | None:
    """Return the points that these ranks cost, or None past the highest rank."""
    rulebook = sheet.rulebook
    levels, reached = rulebook.levels, sheet[ability] + ranks
    if levels is None or reached > rulebook.abilities[ability].max:
        return None
    if ability not in rulebook.skills:
        return ranks
    return levels.cost(sheet[ability], reached, sheet.names(levels.rank_cost.names))


def train(
    context: CommandContext,
    character_id: int,
    ability: Stat,
    ranks: int,
    version: int | None = None,
) -> Trained:
    context.unchanged_since(character_id, version)
    check_range(ranks, 1, MAX_AMOUNT, phrase("Ranks gained"), "ranks")
    context.require(Tally.XP)
    context.require(ability)
    before, rulebook = context.with_sheet(character_id), context.rulebook
    sheet, pool = before.sheet, points_spent_on(ability, rulebook)
    cost = training_cost(sheet, ability, ranks)
    if cost is None:
        raise refusal(
            "{name} already has {rank} in {ability}, and the most is {highest}.",
            name=before.name,
            rank=sheet[ability],
            ability=label_of(ability, rulebook),
            highest=rulebook.abilities[ability].max,
        ).about("ranks", fix="+1")
    if cost > sheet[pool]:
        raise refusal(
            "{pool}: going from {old} to {new} in {ability} costs {cost}, and {name} has {points}.",
            pool=label_of(pool, rulebook),
            old=sheet[ability],
            new=sheet[ability] + ranks,
            ability=label_of(ability, rulebook),
            cost=cost,
            name=before.name,
            points=sheet[pool],
        ).about("ranks", fix="+1")
    changes = [change_by(ability, ranks), change_by(pool, -cost)]
    writer = LedgerWriter(context, CommandKind.TRAIN)
    after = writer.write_and_follow(before, changes)
    return Trained(before, after, ability, cost)


@dataclass(frozen=True)
class TrainingOffer:
    """The next rank of a skill or an attribute."""

    ability: Stat
    rank: int
    cost: int | None  # None at the highest rank
    affordable: bool


def training_offers(character: Character) -> list[TrainingOffer]:
    sheet = character.sheet
    offers = []
    for ability in sheet.rulebook.abilities if sheet.rulebook.levels else ():
        cost = training_cost(sheet, ability, 1)
        affordable = cost is not None and cost <= sheet[points_spent_on(ability, sheet.rulebook)]
        offers.append(TrainingOffer(ability, sheet[ability], cost, affordable))
    return offers


_ABILITY = phrase("the skill")
_AMOUNT = amount_field("xp")


def _ranks(piece: Piece) -> int:
    if piece.get("number") and not piece.get("rank"):
        raise refusal("Write the ranks gained with a +.").about(
            None, piece.text.replace(piece.get("number"), f"+{piece.get('number')}")
        )
    return piece.number if piece.get("number", "signed") else 1


RANKS = Field("ranks", phrase("the ranks"), ("number|signed rank?",), _ranks)
_TRAINED = Field(
    "ability",
    _ABILITY,
    ("number|signed rank? little? skill|attribute", "skill|attribute number|signed? rank?"),
    lambda piece: (piece.get("skill", "attribute"), _ranks(piece)),
    repeats=True,
)


def _award(post: RunningPost, reading: Reading) -> list[Result]:
    ids, split = who.everyone(post, reading.names()), bool(reading.get(SPLIT))
    return [
        *award_xp(post.context, ids, directed(reading, reading.one(_AMOUNT)), split, reading.note)
    ]


def _train(post: RunningPost, reading: Reading) -> list[Result]:
    trained, ranks = reading.all(_TRAINED), reading.get(RANKS)
    if ranks is not None and (len(trained) > 1 or trained[0][1] != 1):
        raise refusal("Write each number beside its skill.")
    ids = who.everyone(post, reading.names())
    for character, (ability, _) in product(map(post.context.character, ids), trained):
        if post.author.role is Role.PLAYER and not character.sheet.has(ability):
            raise lacks(character, ability)
    return [
        train(post.context, id_, ability, own if ranks is None else ranks)
        for id_ in ids
        for ability, own in trained
    ]


XP = TagDefinition(
    keyword=phrase("xp"),
    other_keywords=("px", "exp", "expérience", "points d'expérience", "experience"),
    title=phrase("Experience"),
    examples=(
        example("50 XP each", "[xp Kaël, Mira | 50]"),
        example("100 XP in all", "[xp Kaël, Mira | 100 | split]"),
    ),
    required=(WHO, _AMOUNT),
    optional=(SPLIT, DIRECTION, NOTE),
    effect=_award,
    roles=GM_ONLY,
)


def _training_examples(rulebook: Rulebook) -> Iterator[Example]:
    if skill := rulebook.skills.get("piloting") or next(iter(rulebook.skills.values()), None):
        yield example("Two ranks of a skill", "[train Kaël | {x} | +2]", x=skill.name)
    if attribute := rulebook.attributes.get("for") or next(
        iter(rulebook.attributes.values()), None
    ):
        yield example("An attribute point", "[train Kaël | {x}]", x=attribute.name)


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    if rulebook.levels:
        yield XP
    if rulebook.levels and rulebook.abilities:
        yield TagDefinition(
            keyword=phrase("train"),
            other_keywords=(
                "monte",
                "progresser",
                "progresse",
                "améliorer",
                "améliore",
                "augmenter",
                "augmente",
            ),
            title=phrase("Spending points"),
            examples=tuple(_training_examples(rulebook)),
            required=(WHO, _TRAINED),
            optional=(RANKS,),
            implied_by=(frozenset((WHO.name, "ability", "signed")),),
            effect=_train,
            roles=OWNERS_TOO,
        )
