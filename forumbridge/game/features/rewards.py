"""A mission's rewards and its end: ``récompense`` and ``fin du sujet``."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from forumbridge.game.context import CommandContext
from forumbridge.game.errors import refusal
from forumbridge.game.features import fights, growth, items, money
from forumbridge.game.features.fight_state import fight_in
from forumbridge.game.features.growth import XpChanged
from forumbridge.game.features.inventory import give, item_named, some
from forumbridge.game.features.money import amount_of_money
from forumbridge.game.limits import check_amount
from forumbridge.game.names.roster import party_in
from forumbridge.game.results import Lines, Part, Result, heading, quiet, remark, strong
from forumbridge.game.tags import who
from forumbridge.game.tags.definition import GM_ONLY, RunningPost, TagDefinition, example
from forumbridge.game.tags.fields import NOTE, THE_AMOUNT, WHO, flag, number_field
from forumbridge.game.tags.reading import Reading
from forumbridge.game.vocabulary import name_of
from forumbridge.game.writer import LedgerWriter
from forumbridge.language import Text
from forumbridge.phrases import Value, counted, joined, labelled, phrase, signed
from rules.rulebook import HP, Label, Outcome, Rulebook
from rules.sheet import Tally, kept_apart
from storage import characters, deeds, gauge_steps, ledger, rolls
from storage.characters import Character, CharacterKind
from storage.database import Database
from storage.ledger import CommandKind

END_SCENE = "end scene"


@dataclass(frozen=True)
class Rewarded(Result):
    """Each of the characters has had all of it."""

    characters: tuple[Character, ...]
    xp: tuple[XpChanged, ...]
    credits: int
    lots: tuple[tuple[Label, int], ...]
    reason: str
    tells_totals: bool = True  # false under a summary, which has named everyone

    def lines(self) -> Lines:
        rulebook = self.characters[0].sheet.rulebook
        gains = [
            *(
                joined(" ", [x.after.sheet[Tally.XP] - x.before.sheet[Tally.XP], "XP"])
                for x in self.xp[:1]
            ),
            *([amount_of_money(self.credits, rulebook)] if self.credits else []),
            *(some(item, count) for item, count in self.lots),
        ]
        title = phrase("Reward")
        if len(self.characters) > 1:
            title = phrase("Reward for each")
        lines: Lines = [
            [*heading(title), labelled("", ""), strong(joined(", ", gains))],
            *remark(self.reason),
        ]
        totals = map(self._totals, self.characters if self.tells_totals else ())
        return [*lines, *totals, *(row for x in self.xp for row in x.new_level())]

    def _totals(self, character: Character) -> list[Part]:
        sheet = character.sheet
        totals = [
            *([joined(" ", [sheet[Tally.XP], "XP"])] if self.xp else []),
            *([amount_of_money(sheet[Tally.CREDITS], sheet.rulebook)] if self.credits else []),
        ]
        if not totals or character.kind is CharacterKind.NPC:
            return [character.name]
        return [character.name, quiet(phrase(" · in all {x}", x=joined(", ", totals)))]

    def figures(self) -> Iterable[object]:
        return len(self.characters), self.xp, self.credits, [count for _, count in self.lots]


@dataclass
class Share:
    """What one player's character did in a topic."""

    name: str
    rolls: int = 0
    triumphs: int = 0
    fumbles: int = 0
    wounds: int = 0
    xp: int = 0
    credits: int = 0


@dataclass(frozen=True)
class SceneEnded(Result):
    rulebook: Rulebook
    shares: tuple[Share, ...]
    rolls: int

    def lines(self) -> Lines:
        title = heading(phrase("The end"), "✦")
        lines: Lines = [[*title, " · ", _rolls(self.rolls)] if self.rolls else title]
        for share in self.shares:
            told = joined(", ", self._deeds(share))
            lines.append([strong(share.name), labelled("", told) if told.fr else ""])
        return lines

    def _deeds(self, share: Share) -> Iterator[Text]:
        if share.rolls:
            yield _rolls(share.rolls)
        if share.triumphs:
            yield counted(share.triumphs, phrase("critical success"), phrase("critical successes"))
        if share.fumbles:
            yield counted(share.fumbles, phrase("critical failure"), phrase("critical failures"))
        if share.wounds > 0:
            yield joined(" ", [-share.wounds, name_of(HP, self.rulebook)])
        if share.xp:
            yield joined(" ", [signed(share.xp), "XP"])
        if share.credits:
            yield joined(
                "", ["+" * (share.credits > 0), amount_of_money(share.credits, self.rulebook)]
            )

    def figures(self) -> Iterable[object]:
        return [len(self.shares)]


def _rolls(count: int) -> Text:
    return counted(count, phrase("roll"), phrase("rolls"))


def summary(context: CommandContext, topic_id: int, party: Sequence[int]) -> SceneEnded:
    """Sum a topic up. Secret rolls and NPCs are left out."""
    db, shares = context.db, {x.id: Share(x.name) for x in characters.several(context.db, party)}
    standing = [
        x.present for x in rolls.in_topic(db, topic_id) if not (x.present.void or x.present.hidden)
    ]
    for version in standing:
        if share := shares.get(version.terms.character_id or 0):
            share.rolls += 1
            share.triumphs += version.outcome is Outcome.CRITICAL_SUCCESS
            share.fumbles += version.outcome is Outcome.CRITICAL_FAILURE
    for kind, entry in ledger.played_in(db, topic_id):
        share, change = shares.get(entry.character_id), entry.change
        if share and kind not in (CommandKind.CREATE, CommandKind.LOAN, CommandKind.REPAY):
            share.xp += change.applied * (change.field == Tally.XP)
            share.credits += change.applied * (change.field == Tally.CREDITS)
    for character_id, share in shares.items():
        keys = (HP, kept_apart(HP, topic_id))
        share.wounds = sum(gauge_steps.lost_in(db, character_id, key, topic_id) for key in keys)
    return SceneEnded(context.rulebook, tuple(shares.values()), len(standing))


def has_ended(db: Database, topic_id: int) -> bool:
    """Tell whether the topic's end is the last thing that a tag did there."""
    last = deeds.last_in(db, topic_id)
    return bool(last and last.keyword == END_SCENE and not ledger.is_undone(db, last.last_command))


_XP = number_field(
    "xp", phrase("the XP"), "number|signed points? of? xp", "xp equals? number|signed"
)
_CREDITS = number_field(
    "credits", THE_AMOUNT, "number|signed of? money", "money equals? number|signed"
)
_EACH = flag("each")


def _reward(post: RunningPost, reading: Reading, ids: Sequence[int]) -> Rewarded:
    context, xp, credits = post.context, reading.get(_XP), reading.get(_CREDITS)
    writer, awards, lots = LedgerWriter(context, CommandKind.REWARD, reading.note), [], {}
    if xp is not None:
        check_amount(xp)
        awards = [growth.give_xp(writer, id_, xp) for id_ in ids]
    if credits is not None:
        context.require(Tally.CREDITS)
        check_amount(credits)
        money.pay_out(writer, ids, credits, split=False)
    for typed, count in items.lots_of(post, reading):
        items.check_count(count)
        for character in map(context.in_play, ids):
            item = item_named(typed, character.sheet)
            give(writer, character, item, count)
            lots[typed] = item.name, count
    rewarded = tuple(map(context.character, ids))
    return Rewarded(rewarded, tuple(awards), credits or 0, tuple(lots.values()), writer.reason)


def _give(post: RunningPost, reading: Reading) -> list[Result]:
    return [_reward(post, reading, who.everyone(post, reading.names()))]


def _end(post: RunningPost, reading: Reading) -> list[Result]:
    context, party, results = post.context, party_in(post.roster), list[Result]()
    if reading.fields_given - {NOTE.name}:
        if not party:
            raise refusal("No PC has taken part in this topic: nobody would get this reward.")
        results.append(replace(_reward(post, reading, party), tells_totals=False))
    was_fighting = fight_in(context.db, post.topic_id).is_on
    ended = fights.end_fight(context, post.topic_id)
    return [*([ended] if was_fighting else []), summary(context, post.topic_id, party), *results]


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    sample: list[Value] = [
        *(["300 xp"] if rulebook.levels else []),
        *([joined(" ", [500, rulebook.money.name])] if rulebook.money else []),
    ]
    shown = joined(" | ", sample or [phrase("rope")])
    yield TagDefinition(
        keyword=phrase("reward"),
        title=phrase("Reward"),
        examples=(example("Each gets all of it", "[reward Kaël, Mira | {x}]", x=shown),),
        required=(WHO, items.ITEM),
        optional=(_XP, _CREDITS, _EACH, NOTE),
        effect=_give,
        roles=GM_ONLY,
    )
    yield TagDefinition(
        keyword=phrase("end scene"),
        other_keywords=(
            "fin de mission",
            "fin de la mission",
            "fin de sujet",
            "end of mission",
            "end mission",
        ),
        title=phrase("Ending a topic"),
        examples=(
            example(
                "Ends the fight, rewards all the topic's PCs, and sums it up",
                "[end scene | {x}]",
                x=shown,
            ),
        ),
        required=(items.ITEM,),
        optional=(_XP, _CREDITS, _EACH, NOTE),
        effect=_end,
        roles=GM_ONLY,
        may_be_bare=True,
    )
