"""XP, levels, points and the sheet itself."""

from forumbridge.game.commands.results import SheetShown, Trained, XpChanged
from forumbridge.game.commands.sheets.growth import points_spent_on
from forumbridge.game.text.phrases import counted, joined, labelled, phrase
from forumbridge.game.text.vocabulary import label_of
from forumbridge.game.wording.health import state
from forumbridge.game.wording.lines import Lines, lines_of, remark, strong, verdict
from forumbridge.game.wording.money import balance, debt
from forumbridge.game.wording.things import INVENTORY, inventory
from forumbridge.game.wording.values import armour_of
from forumbridge.language import Text
from rules.sheet import Sheet, Stat, Tally

_POINTS = {
    Tally.SKILL_POINTS: (
        Text("point de compétence", "skill point"),
        Text("points de compétence", "skill points"),
    ),
    Tally.ATTRIBUTE_POINTS: (
        Text("point d'attribut", "attribute point"),
        Text("points d'attribut", "attribute points"),
    ),
}


def _points(pool: Tally, count: int) -> Text:
    return counted(count, *_POINTS[pool])


def _progress(sheet: Sheet) -> Text:
    return phrase(
        "{xp} XP (niveau {next} à {goal})",
        "{xp} XP (level {next} at {goal})",
        xp=sheet[Tally.XP],
        next=sheet.level + 1,
        goal=levels.xp_for(sheet.level + 1) if (levels := sheet.rulebook.levels) else 0,
    )


@lines_of.register
def _xp_changed(result: XpChanged) -> Lines:
    old, new, name = result.before.sheet, result.after.sheet, result.after.name
    moved = new[Tally.XP] - old[Tally.XP]
    if moved < 0:
        movement = phrase("{name} perd {n} XP", "{name} loses {n} XP", name=name, n=-moved)
    else:
        movement = phrase("{name} gagne {n} XP", "{name} gains {n} XP", name=name, n=moved)
    lines: Lines = [[labelled(movement, _progress(new))], *remark(result.reason)]
    if new.level == old.level:
        return lines
    up = new.level > old.level
    if up:
        news = phrase("Passe au niveau {n}", "Reaches level {n}", n=new.level)
    else:
        news = phrase("Redescend au niveau {n}", "Drops to level {n}", n=new.level)
    points = [
        joined("", ["+" if up else "", _points(pool, new[pool] - old[pool])])
        for pool in _POINTS
        if new[pool] != old[pool]
    ]
    return [*lines, [verdict(news, up), labelled("", joined(", ", points)) if points else ""]]


@lines_of.register
def _trained(result: Trained) -> Lines:
    old, new = result.before.sheet, result.after.sheet
    pool = points_spent_on(result.ability, new.rulebook)
    step = phrase(
        "{name} passe de {old} à {new} en {ability}",
        "{name} goes from {old} to {new} in {ability}",
        name=result.after.name,
        old=old[result.ability],
        new=new[result.ability],
        ability=label_of(result.ability, new.rulebook),
    )
    cost = phrase(
        "Coût : {cost} (reste {left})",
        "Cost: {cost} ({left} left)",
        cost=_points(pool, result.cost),
        left=new[pool],
    )
    return [[strong(step)], [cost]]


def _values(sheet: Sheet, stats: list[Stat]) -> Text:
    def value(stat: Stat) -> Text:
        label = label_of(stat, sheet.rulebook)
        return armour_of(sheet) if stat == Tally.AC else joined(" ", [label, sheet[stat]])

    return joined(" · ", map(value, stats))


@lines_of.register
def _sheet_shown(result: SheetShown) -> Lines:
    character, sheet = result.character, result.character.sheet
    rulebook, has_a_sheet = sheet.rulebook, character.topic_id is None
    level = phrase(" · niveau {n}", " · level {n}", n=sheet.level) if rulebook.levels else ""
    allegiance = [text for text in (character.faction, character.grade) if text]
    figures = [*rulebook.attributes, *([Tally.AC] if rulebook.armour else [])]
    skills = [skill for skill in rulebook.skills if sheet[skill]]
    unspent = [_points(pool, sheet[pool]) for pool in _POINTS if sheet[pool] and rulebook.levels]
    parts: list[tuple[object, Text]] = [
        (allegiance, joined(" · ", allegiance)),
        (state(character).fr, labelled(Text("État", "State"), state(character))),
        (figures, _values(sheet, figures)),
        (skills, _values(sheet, skills)),
        (sheet.items, labelled(INVENTORY, inventory(sheet))),
        (has_a_sheet and rulebook.levels, _progress(sheet)),
        (has_a_sheet and rulebook.money, balance(character)),
        (unspent, labelled(Text("À dépenser", "To spend"), joined(", ", unspent))),
        *((rulebook.money, debt(loan, rulebook)) for loan in result.loans),
    ]
    lines: Lines = [[text] for is_shown, text in parts if is_shown]
    return [[strong(character.name), level], *lines]
