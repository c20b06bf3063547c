"""Checking a new rulebook's names against the tags, and putting it in force."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from forumbridge.folding import key_of
from forumbridge.game.catalogue import catalogue_of
from forumbridge.game.context import CommandContext
from forumbridge.game.features.fight_state import fight_in
from forumbridge.game.game import Game
from forumbridge.game.names.spelling import SEPARATORS
from forumbridge.game.tags.definition import TagDefinition
from forumbridge.game.tags.lexicon import key_in_lexicon
from forumbridge.game.writer import LedgerWriter, changes_to_reach, with_changes
from forumbridge.language import Language, Text
from forumbridge.phrases import joined, phrase, quoted
from forumbridge.rulebook.editing import key_for
from forumbridge.rulebook.faults import Fault, RulebookError
from forumbridge.rulebook.loading import read_with_faults
from forumbridge.rulebook.table import MAX_FAULTS
from rules.gauges import gauges_of, is_a_gauge, level_of
from rules.rulebook import HP, Rulebook
from rules.sheet import Sheet, Stat, item_of, item_stat, rank_put_aside
from storage import characters, fight_steps, gauge_steps, rulebooks
from storage.characters import Character
from storage.database import Database, transaction
from storage.fight_steps import Action, FightStep
from storage.ledger import CommandKind
from storage.origins import Origin, Source

_UNTYPABLE = re.compile(rf'[\[\]"{SEPARATORS}]')
_TAG_WORDS = "sur,on,brut,raw,secret,mod,rang,rank,seuil,threshold,dégâts,damage"
_HEADINGS = (
    "nom,name,personnage,character,alias,aliases,surnom,type,joueur,player,owner,faction,grade,"
    "note,archivé,archived,xp,niveau,level"
)
# By section: the words that its names would be taken for, in a tag or in a file of sheets.
_RESERVED = {
    "attributes": f"{_TAG_WORDS},{_HEADINGS}",
    "skills": f"{_TAG_WORDS},{_HEADINGS}",
    "difficulties": _TAG_WORDS,
    "checks": "sur,on,brut,raw,secret",
    **dict.fromkeys(("gauges", "armour", "money"), _HEADINGS),
}


def check_rulebook(text: str) -> Rulebook:
    """Read a rulebook, or raise ``RulebookError`` with every key at fault."""
    rulebook, faults = read_with_faults(text)
    if rulebook:
        faults += _name_faults(rulebook)
    if rulebook is None or faults:
        raise RulebookError(faults[:MAX_FAULTS])
    return rulebook


def spellings_in(rulebook: Rulebook) -> Iterator[tuple[str, str, str]]:
    """Return each way to type a thing: its dotted key, ``name`` or ``words``, and the text."""
    for path, thing in rulebook.things():
        yield from ((path, "name", n) for n in dict.fromkeys(thing.spellings[:2]) if n)
        yield from ((path, "words", word) for word in thing.words if word)


def bearer_of(rulebook: Rulebook, spelling: str, other_than: str = "") -> Text | None:
    """Say what a tag would take this word for, leaving out the thing with that dotted key."""
    read = key_in_lexicon(spelling)
    others = ((path, thing) for path, thing in rulebook.things() if path != other_than)
    return next(
        (what_is(path, rulebook) for path, x in others if read in map(key_in_lexicon, x.spellings)),
        None,
    )


# The name of each of these is also the keyword of a tag.
_WITH_A_TAG = ("gauges.", "armour", "money")
_KINDS = {
    "attributes": phrase("the attribute"),
    "skills": phrase("the skill"),
    "gauges": phrase("the gauge"),
    "difficulties": phrase("the difficulty"),
    "checks": phrase("the check"),
    "items": phrase("the item"),
    "npcs": phrase("the NPC"),
    "armour": phrase("the armour"),
    "money": phrase("the money"),
    "bonus": phrase("the bonus"),
}


def what_is(path: str, rulebook: Rulebook) -> Text:
    """Name the thing with this dotted key, and say what kind of thing it is."""
    return joined(" ", [_KINDS[path.partition(".")[0]], dict(rulebook.things())[path].name])


def _rival_tag(rulebook: Rulebook, spelling: str) -> TagDefinition | None:
    opened = catalogue_of(rulebook).with_keyword(key_in_lexicon(spelling))
    return next((each for each in opened if not each.names_a_value), None)


def _name_faults(rulebook: Rulebook) -> Iterator[Fault]:
    reserved = {
        name: set(map(key_in_lexicon, words.split(","))) for name, words in _RESERVED.items()
    }
    owners: dict[str, str] = {}
    for path, key, spelling in spellings_in(rulebook):
        read = key_in_lexicon(spelling)
        if _UNTYPABLE.search(read) or not any(letter.isalpha() for letter in read):
            cause = phrase(
                "cannot be typed in a tag: it needs a letter, and no bracket, no quote and none of "
                "| ; , :"
            )
        elif read in reserved.get(path.partition(".")[0], ()):
            cause = phrase("already has a meaning in tags or sheets: choose another word.")
        elif (first := owners.setdefault(read, path)) != path:
            cause = phrase("already means {other}.", other=what_is(first, rulebook))
        elif path.startswith(_WITH_A_TAG) and (tag := _rival_tag(rulebook, spelling)):
            cause = phrase("already opens the tag “{tag}”: choose another word.", tag=tag.keyword)
        else:
            continue
        yield Fault(f"{path}.{key}", quoted(spelling) + cause)


def adopt_rulebook(game: Game, by: str, text: str) -> Rulebook:
    """Put a rulebook in force. If it has faults, raise ``RulebookError`` and change nothing.

    Each gauge follows its new maximum, in the ledger, and a game with no fights ends those under
    way. The text that is already in force is not stored again.
    """
    text = check_rulebook(text).text
    with transaction(game.db):
        if text == game.rulebook.text:
            return game.rulebook
        context = CommandContext(game, Origin(game.now, by, Source.PAGE))
        before, old = concerned(game.db), game.rulebook
        rulebook = rulebooks.add(game.db, context.origin, text)
        writer, swapped = (
            LedgerWriter(context, CommandKind.RULEBOOK),
            _swapped_keys(game.db, old, rulebook),
        )
        for character in before:
            _carry_over(writer, character, context.stored(character.id), swapped)
        for topic_id in fights_ended_by(game.db, rulebook):
            fight_steps.add(game.db, FightStep(topic_id, writer.id, Action.END_FIGHT))
    return rulebook


def fights_ended_by(db: Database, rulebook: Rulebook) -> list[int]:
    """Return the topics whose fight or named states no tag of this rulebook could end."""
    fights = ((x, fight_in(db, x)) for x in fight_steps.topic_ids(db) if not rulebook.initiative)
    return [topic_id for topic_id, fight in fights if fight.is_on or fight.others]


def _swapped_keys(db: Database, old: Rulebook, new: Rulebook) -> set[str]:
    """Return the keys that were last a gauge's and are now a rank's, or the reverse."""
    swapped = set()
    for key in (new.gauges.keys() - old.gauges.keys()) | (
        new.abilities.keys() - old.abilities.keys()
    ):
        earlier = islice(rulebooks.that_had(db, key), 1, None)
        last = next((x for x in earlier if key in x.gauges or key in x.abilities), new)
        if (key in last.gauges) != (key in new.gauges):
            swapped.add(key)
    return swapped


def _carry_over(
    writer: LedgerWriter, was: Character, character: Character, swapped: set[str]
) -> None:
    """Bring a character from the old rulebook to the new, in such a way that it can go back."""
    db, old, rulebook = writer.context.db, was.sheet, character.sheet.rulebook
    values = _renamed_items(old, rulebook, writer.context.game.language)
    for key in swapped:
        aside = rank_put_aside(key)
        values |= {aside: old[key]} if key in rulebook.gauges else {aside: 0, key: old[aside]}
    renamed = with_changes(character, changes_to_reach(character, {}, values))
    for gauge in gauges_of(renamed.sheet):
        is_there = is_a_gauge(gauge, old.rulebook)
        # A new gauge is at 0 out of 0. One that comes back is where its story left it.
        level = level_of(old, gauge) if is_there else gauge_steps.replay(db, character.id, gauge)
        is_resized = level.maximum != renamed.sheet.maximum(gauge)
        values[gauge] = writer.resize(renamed, gauge, level) if is_resized else level.value
    writer.write(character, changes_to_reach(character, {}, values))


def _renamed_items(sheet: Sheet, rulebook: Rulebook, language: Language) -> dict[Stat, int]:
    """An item that the rulebook drops is kept under its name, and gets its key back with it."""
    values = Counter[Stat]()
    for stat, count in sheet.items.items():
        was, now = item_of(stat, sheet.rulebook), item_of(stat, rulebook)
        is_dropped = was.key in sheet.rulebook.items and now.key not in rulebook.items
        values[stat] += 0
        values[item_stat(was.name.say(language) if is_dropped else now.key)] += count
    return dict(values)


def concerned(db: Database) -> list[Character]:
    """Return every sheet, and the NPCs that are still on the scene."""
    npcs = (npc for npc in characters.all_topic_npcs(db) if not npc.archived)
    return [*characters.all_sheets(db), *npcs]


_VERSIONS_SEARCHED = 200


def new_key(game: Game, section: str, name: str) -> str:
    """Make a key for a new thing.

    One that was removed gets its old key, since sheets' values go by it.
    """
    taken = {thing.key for _, thing in game.rulebook.things()} | {HP}
    for version in rulebooks.history(game.db, _VERSIONS_SEARCHED):
        # Reading a rulebook is slow, and few of them hold the name.
        if _letters(name) in _letters(version.text):
            for path, thing in rulebooks.with_digest(game.db, version.digest).things():
                is_it = key_of(name) in (key_of(thing.name.fr), key_of(thing.name.en))
                if is_it and path.startswith(f"{section}.") and thing.key not in taken:
                    return thing.key
    return key_for(name, taken)


def _letters(text: str) -> bytes:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").lower().replace(b"'", b"")
