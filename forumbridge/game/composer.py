"""What the composer is told of the game, as records that it merges. It holds no rule itself.

The dice button reads them from the bot's posts, so they hold only what players can read there.
``button/types.js`` gives their shape.
"""

import base64
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from forumbridge.folding import fold
from forumbridge.game.features.fight_state import fight_in
from forumbridge.game.features.inventory import holdings
from forumbridge.game.features.items import for_sale
from forumbridge.game.game import Game
from forumbridge.language import Language
from forumbridge.message import Line, Message, Span, Style
from rules.rulebook import HP, Ability, Check, Item, Rulebook
from storage import characters, scenes
from storage.characters import Character
from storage.database import Database

Record = dict[str, Any]
# So that a link stays short on any board.
_LONGEST_RECORD = 400


def packed(record: Record) -> str:
    text = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def in_pieces(record: Record) -> list[str]:
    """Pack a record as several, each with part of its lists, if it is long."""
    longest = max(
        (x for x in record if isinstance(record[x], list)), key=lambda x: len(record[x]), default=""
    )
    items = record.get(longest, [])
    if len(whole := packed(record)) <= _LONGEST_RECORD or len(items) < 2:
        return [whole]
    middle, name = len(items) // 2, {"name": record["name"]} if "name" in record else {}
    return in_pieces(record | {longest: items[:middle]}) + in_pieces(
        name | {longest: items[middle:]}
    )


def carrying(message: Message, record: Record) -> Message:
    """Hang a record's pieces on the message's ornaments, and on small dots if those run out."""
    pieces = in_pieces(record)

    def hung(spans: Line) -> Line:
        return tuple(
            x._replace(data=pieces.pop(0)) if pieces and x.is_ornament and x.text.strip() else x
            for x in spans
        )

    (first, *lines), *blocks = (tuple(map(hung, block)) for block in message.blocks)
    dots = (Span("·", Style.SMALL, is_ornament=True, data=each) for each in pieces)
    gap = (Span(" ", is_ornament=True),) if pieces else ()
    return replace(message, blocks=(((*first, *gap, *dots), *lines), *blocks))


def _takes(rulebook: Rulebook, check: Check, ability: Ability | None) -> str:
    """Spell what a roll takes, one letter for each of its fields."""
    used, heals = check.uses(), bool(ability and ability.heals)
    wounds = any(row.takes_weapon and row.gauge in rulebook.gauges for row in check.outcomes)
    letters = {
        "d": "difficulty" in used and rulebook.difficulties,
        "b": "bonus" in used and rulebook.bonus,
        "m": "mod" in used,
        "t": check.needs_threshold,
        "w": wounds and not heals,
        "o": check.can_succeed,
    }
    return "".join(letter for letter, is_taken in letters.items() if is_taken)


def _roll(rulebook: Rulebook, ability: Ability, language: Language) -> list[str]:
    return [ability.name.say(language), _takes(rulebook, rulebook.check_for(ability.key), ability)]


def _weapons(rulebook: Rulebook, items: Iterable[Item], language: Language) -> list[list[str]]:
    usable = ((x, rulebook.abilities[x.skill]) for x in items if x.skill and not x.heals)
    return [
        [item.name.say(language), _roll(rulebook, skill, language)[1] + "a" * bool(item.damage)]
        for item, skill in usable
        if skill.check
    ]


def game_record(rulebook: Rulebook, language: Language, narrators: Sequence[int] = ()) -> Record:
    common = sorted(
        (x for x in rulebook.abilities.values() if not x.granted),
        key=lambda x: fold(x.name.say(language)),
    )
    own_checks = {each.check for each in common}
    plain = (
        x for x in rulebook.checks.values() if "rank" not in x.uses() and x.key not in own_checks
    )
    has = {"hp": rulebook.hp, "xp": rulebook.levels, "fights": rulebook.initiative}
    return {
        "narrators": list(narrators),
        "rolls": [
            *(_roll(rulebook, each, language) for each in common if each.check),
            *([each.name.say(language), _takes(rulebook, each, None)] for each in plain),
        ],
        "unrolled": [each.name.say(language) for each in common if not each.check],
        "checks": [x.name.say(language) for x in rulebook.checks.values()],
        "difficulties": [x.name.say(language) for x in rulebook.difficulties.values()],
        "gauges": [
            x.name.say(language) for x in rulebook.gauges.values() if x.key != HP and not x.granted
        ],
        "bonus": rulebook.bonus.max if rulebook.bonus else 0,
        "money": rulebook.money.name.say(language) if rulebook.money else "",
        "hp": rulebook.hp.name.say(language) if rulebook.hp else "",
        "has": [name for name, part in has.items() if part],
    }


def character_record(character: Character, language: Language) -> Record:
    sheet, rulebook = character.sheet, character.sheet.rulebook
    held = [item for item, _ in holdings(sheet)]
    gifts = (x for x in rulebook.skills.values() if x.granted and sheet.has(x.key))
    record = {
        "name": character.name,
        "owner": character.owner_id,
        "weapons": _weapons(rulebook, held, language),
        "rolls": [_roll(rulebook, each, language) for each in gifts],
        "cures": [item.name.say(language) for item in held if item.heals],
        "gauges": [
            rulebook.gauges[x].name.say(language)
            for x in sheet.gauges
            if rulebook.gauges[x].granted
        ],
    }
    return {key: value for key, value in record.items() if value}


def ware_record(rulebook: Rulebook, item: Item, language: Language) -> Record:
    weapons = _weapons(rulebook, [item], language)
    return {
        "shop": [[item.name.say(language), item.price]],
        **({"weapons": weapons} if weapons else {}),
    }


def scene_record(db: Database, topic_id: int) -> Record:
    """Say who has appeared in the topic, and whether it has a fight."""
    named = (x for x in characters.several(db, scenes.mentioned_in(db, topic_id)) if not x.archived)
    batches: dict[str, list[str]] = {}
    for npc in characters.npcs_in(db, [topic_id]):
        if not npc.sheet.is_down:
            batches.setdefault(npc.batch, []).append(npc.name.removeprefix(npc.batch))
    return {
        "topic": topic_id,
        "cast": [each.name for each in named],
        "npcs": list(batches.items()),
        "round": fight_in(db, topic_id).round,
    }


def gm_records(game: Game, topic_id: int) -> list[Record]:
    """Return all that the admin page's composer knows, NPCs' sheets and weapons included."""
    db, rulebook, language = game.db, game.rulebook, game.language
    everyone = [
        *(x for x in characters.all_sheets(db) if not x.archived),
        *characters.npcs_in(db, [topic_id]),
    ]
    return [
        game_record(rulebook, language),
        {"foes": [each.name.say(language) for each in rulebook.npcs.values()]},
        {"wanted": [each.name for each in characters.wanted(db)]},
        *(character_record(x, language) | {"isLocal": x.topic_id is not None} for x in everyone),
        *(ware_record(rulebook, each, language) for each in for_sale(rulebook)),
        scene_record(db, topic_id),
    ]
