"""NPCs that one topic knows: ``pnj`` and ``renforts``."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from forumbridge.folding import key_of
from forumbridge.game.context import CommandContext
from forumbridge.game.errors import refusal
from forumbridge.game.features import fights
from forumbridge.game.features.rolls.examples import sample_ability, short_name
from forumbridge.game.features.sheets import first_steps, with_first_gauges
from forumbridge.game.limits import MAX_AMOUNT, MAX_NPCS, check_range, stat_range
from forumbridge.game.names import spelling
from forumbridge.game.names.roster import LooseNames
from forumbridge.game.names.spelling import numbered, singular
from forumbridge.game.results import Lines, Result, heading, quiet
from forumbridge.game.tags import who
from forumbridge.game.tags.definition import Example, RunningPost, TagDefinition, example
from forumbridge.game.tags.fields import WHO, Field, Named, number_field
from forumbridge.game.tags.name_clashes import check_npc_name
from forumbridge.game.tags.reading import Reading
from forumbridge.game.vocabulary import label_of, name_of
from forumbridge.game.writer import LedgerWriter, changes_to_reach
from forumbridge.language import Text
from forumbridge.phrases import joined, labelled, phrase, quoted
from rules.rulebook import NpcTemplate, Rulebook
from rules.sheet import Stat, Tally, item_stat
from storage import characters, ledger, names
from storage.characters import Character, CharacterKind, Detail, DetailValue
from storage.ledger import CommandKind


@dataclass(frozen=True)
class NpcsDeclared(Result):
    names: tuple[str, ...]
    replaced: bool
    successors: tuple[tuple[int, Character | None], ...] = ()  # by the id of each one replaced

    def lines(self) -> Lines:
        first, last = self.names[0], self.names[-1]
        who = first if first == last else phrase("{a} to {b}", a=first, b=last)
        lines: Lines = [[*heading(phrase("On the scene")), labelled("", who)]]
        if self.replaced:
            text = phrase("Replaces the NPCs of the same name.")
            lines.append([quiet(text)])
        return lines

    def figures(self) -> Iterable[object]:
        return [self.replaced]


def declare(
    context: CommandContext, topic_id: int, name: str, count: int | None, stats: dict[Stat, int]
) -> NpcsDeclared:
    """Declare NPCs, in the place of the topic's NPCs of the same name."""
    members = numbered(name, count)
    replaced = namesakes(context, topic_id, [name, *members])
    batch = name if count else _batch_rejoined(name, replaced)
    writer = LedgerWriter(context, CommandKind.DECLARE)
    for old in replaced:
        writer.write(old, changes_to_reach(old, {Detail.ARCHIVED: True}, {}))
    declared = _create(writer, topic_id, batch, members, stats)
    successors = tuple((old.id, declared.get(key_of(old.name))) for old in replaced)
    return NpcsDeclared(tuple(members), bool(replaced), successors)


def template_figures(template: NpcTemplate) -> dict[Stat, int]:
    own = {Tally.HP: template.hp, Tally.AC: template.ac, **template.stats}
    held = Counter(map(item_stat, template.items))
    return {key: value for key, value in own.items() if value} | held


def figures_declared(context: CommandContext, npc: Character) -> dict[Stat, int]:
    """Return an NPC's figures as it came on the scene, with no wound and with all its items."""
    entries = ledger.entries_of(context.db, ledger.first_command_on(context.db, npc.id))
    own = (entry.change for entry in entries if entry.character_id == npc.id)
    return {change.field: change.applied for change in own if change.applied}


def next_names(batch: str, present: Sequence[Character], count: int) -> list[str]:
    """Number new members after the highest one there. An NPC declared alone counts as the first."""
    numbers = (each.name.removeprefix(batch).strip() for each in present)
    last = max((int(number) if number.isdecimal() else 1 for number in numbers), default=0)
    return [f"{batch} {last + more}" for more in range(1, count + 1)]


def reinforce(
    context: CommandContext,
    topic_id: int,
    batch: str,
    present: Sequence[Character],
    members: list[str],
    stats: dict[Stat, int],
) -> NpcsDeclared:
    """Add members to a batch. Those who are ``present`` keep their wounds."""
    new = _create(LedgerWriter(context, CommandKind.DECLARE), topic_id, batch, members, stats)
    fights.join_with_batch(context, topic_id, [c.id for c in present], [c.id for c in new.values()])
    return NpcsDeclared(tuple(members), replaced=False)


def _create(
    writer: LedgerWriter, topic_id: int, batch: str, members: list[str], stats: dict[Stat, int]
) -> dict[str, Character]:
    context, declared = writer.context, {}
    for stat, value in stats.items():
        low, high = (1, MAX_AMOUNT) if stat == Tally.HP else stat_range(stat, context.rulebook)
        check_range(value, low, high, label_of(stat, context.rulebook), stat)
    for member in members:
        blank = characters.add_blank(context.db, topic_id, batch, stats.get(Tally.HP))
        values = with_first_gauges(blank.sheet, stats)
        details: dict[Detail, DetailValue] = {
            Detail.NAME: member,
            Detail.KIND: CharacterKind.NPC,
            Detail.ARCHIVED: False,
        }
        changes, steps = changes_to_reach(blank, details, values), first_steps(blank.sheet, values)
        declared[key_of(member)] = writer.write(blank, changes, steps)
    return declared


def namesakes(context: CommandContext, topic_id: int, spellings: list[str]) -> list[Character]:
    found = names.matching(context.db, topic_id, [key_of(spelling) for spelling in spellings])
    bearers = characters.several(context.db, [name.character_id for name in found])
    return [character for character in bearers if character.topic_id is not None]


def _batch_rejoined(name: str, replaced: list[Character]) -> str:
    """Trooper 2, declared again alone, is still one of the Troopers."""
    return next((old.batch for old in replaced if key_of(old.name) == key_of(name)), "")


_COUNT_FIRST = re.compile(r"([0-9]{1,9}) (?:[x×] )?(\D.*)")


def _figure(stat: Stat, sense: str, label: Text) -> Field[int]:
    """Make the field of a figure such as ``pv 20`` or ``20 pv``."""
    return number_field(stat, label, f"{sense} equals? number|signed", f"number of? {sense}")


_RANKS = Field(
    "skill",
    phrase("the skill"),
    ("skill|attribute equals? rank? number|signed", "number little skill|attribute"),
    lambda piece: (piece.get("skill", "attribute"), piece.number),
    repeats=True,
)


def _stats(reading: Reading, rulebook: Rulebook) -> dict[Stat, int]:
    given = reading.given
    stats: dict[Stat, int] = {stat: given[stat] for stat in (Tally.HP, Tally.AC) if stat in given}
    for key, rank in given.get("skill", ()):
        if key in stats:
            name = name_of(key, rulebook)
            raise refusal("{skill} is given twice.", skill=name)
        stats[key] = rank
    return stats


def _template(name: str, rulebook: Rulebook) -> NpcTemplate | None:
    found = {key_of(word): each for each in rulebook.npcs.values() for word in each.spellings}
    return found.get(key_of(name)) or found.get(key_of(singular(name)))


def _as_in_the_rulebook(name: str, rulebook: Rulebook) -> str:
    """``troopers`` typed in haste are still shown as Trooper 1 and Trooper 2."""
    template = _template(name, rulebook) if name.islower() else None
    spellings = template.spellings if template else ()
    return next((word for word in spellings if key_of(word) == key_of(name)), name)


def _counted(post: RunningPost, reading: Reading) -> Iterator[Named]:
    """Yield the names, with ``3 Gardes`` read as ``Garde x3``."""
    names = list(reading.names())
    while names:
        named = names.pop(0)
        if named.spelling.isdecimal() and names:
            named = replace(names[0], spelling=f"{named.spelling} {names.pop(0).spelling}")
        if named.count is None and (found := _COUNT_FIRST.fullmatch(named.spelling)):
            count, name = int(found[1]), found[2]
            if count > 1 and not _is_so_called(post, name):
                name = singular(name)
            named = Named(name, post.roster.find(name), count)
        who.check_count(named)
        post.npcs_declared += named.count or 1
        if post.npcs_declared > MAX_NPCS:
            raise refusal("A post declares {most} NPCs at most.", most=MAX_NPCS)
        yield replace(named, spelling=_as_in_the_rulebook(named.spelling, post.rulebook))


def _is_so_called(post: RunningPost, name: str) -> bool:
    """Tell whether the rulebook has this very name, whose last s is then no plural."""
    template = _template(name, post.rulebook)
    return template is not None and key_of(name) in map(key_of, template.spellings)


def _figures(post: RunningPost, reading: Reading, name: str) -> dict[Stat, int]:
    """Return the rulebook's figures for this name, overridden by those of the tag."""
    rulebook, template = post.rulebook, _template(name, post.rulebook)
    stats = (template_figures(template) if template else {}) | _stats(reading, rulebook)
    if rulebook.hp and template is None and Tally.HP not in stats:
        # The rulebook's NPCs are not listed, since players may not have met them.
        raise refusal(
            "The tag lacks the {hp} of {name}, such as “{hp} 20”.",
            name=quoted(name),
            hp=rulebook.hp.name,
        )
    return stats


def _declare(post: RunningPost, reading: Reading) -> list[Result]:
    results: list[Result] = []
    for named in _counted(post, reading):
        name, count = named.spelling, named.count
        check_npc_name(
            post.context.db, reading.bracket.lexicon, name, spelling.numbered(name, count)
        )
        stats = _figures(post, reading, name)
        results.append(declare(post.context, post.topic_id, name, count, stats))
    return results


def _reinforce(post: RunningPost, reading: Reading) -> list[Result]:
    context, results = post.context, list[Result]()
    for named in _counted(post, reading):
        loose, key = LooseNames(post.roster, ()), key_of(named.spelling)
        bearers = named.bearers or loose.npcs_called(key)
        if bearers is None and not (
            _stats(reading, post.rulebook) or _template(named.spelling, post.rulebook)
        ):
            bearers = loose.find(key)  # with no figures, it can only be one word of a name
        found = characters.several(context.db, bearers.ids if bearers else ())
        model = next((each for each in reversed(found) if each.topic_id is not None), None)
        batch = (model.batch or model.name) if model else named.spelling
        present = namesakes(context, post.topic_id, [batch])
        members = next_names(batch, present, named.count or 1)
        check_npc_name(context.db, reading.bracket.lexicon, batch, members)
        for taken in namesakes(context, post.topic_id, members):
            raise refusal(
                "{name} is on the scene already, outside this batch. Declare these with “npc”, "
                "under another name.",
                name=taken.name,
            )
        if model:
            stats = figures_declared(context, model) | _stats(reading, post.rulebook)
        else:
            stats = _figures(post, reading, batch)
        results.append(reinforce(context, post.topic_id, batch, present, members, stats))
    return results


def _from_the_rulebook(rulebook: Rulebook) -> Iterator[Example]:
    for template in list(rulebook.npcs.values())[:1]:
        yield example(
            "Its figures come from the rulebook, and stay out of the post",
            "[npc {name} x3]",
            name=template.name,
        )


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    hp_name, ac_name = (name_of(stat, rulebook) for stat in (Tally.HP, Tally.AC))
    its_hp = phrase("its {hp}", hp=hp_name)
    hp = [_figure(Tally.HP, "hp", its_hp)] if rulebook.hp else []
    ac = [_figure(Tally.AC, "armour", ac_name)] if rulebook.armour else []
    shown = [*((hp_name, 20) for _ in hp), *((ac_name, 2) for _ in ac)]
    figures = [joined(" ", [Text(x.fr.lower(), x.en.lower()), n]) for x, n in shown]
    if ability := sample_ability(rulebook, "ranged_weapons"):
        figures.append(joined(" ", [short_name(ability), ability.max // 2 + 1]))
    optional = (*ac, _RANKS)
    yield TagDefinition(
        keyword=phrase("npc"),
        other_keywords=("ennemi", "adversaire", "enemy"),
        title=phrase("NPCs of a topic"),
        examples=(
            example(
                "Trooper 1 to 5, known in this topic only",
                "[npc {x}]",
                x=joined(" | ", ["Trooper x5", *figures]),
            ),
            *_from_the_rulebook(rulebook),
        ),
        required=(WHO,),
        optional=(*hp, *optional),
        effect=_declare,
        new_names_with=("",),
    )
    yield TagDefinition(
        keyword=phrase("reinforce"),
        other_keywords=("reinforcements",),
        title=phrase("Reinforcements"),
        examples=(
            example(
                "Two more; what the tag leaves out comes from those on the scene",
                "[reinforce {x}]",
                x=joined(" | ", ["Trooper x2", *figures[: len(hp)]]),
            ),
        ),
        required=(WHO,),
        optional=(*hp, *optional),
        effect=_reinforce,
        new_names_with=("",),
    )
