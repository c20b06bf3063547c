"""What the things of the game are called, where its rulebook does not say."""

from forumbridge.game.errors import GameError, refusal
from forumbridge.language import Text
from forumbridge.phrases import as_text, capitalised, phrase
from forumbridge.rulebook.loading import DEFAULT_RULEBOOK
from rules.rulebook import Outcome, Rulebook, Thing
from rules.sheet import (
    WANTED,
    Injury,
    Stat,
    Tally,
    gauge_and_topic,
    grant_of,
    is_item,
    item_of,
    rank_put_aside,
)
from storage.characters import Character, CharacterKind, Detail
from storage.ledger import Field, LoanField

OUTCOMES = {
    Outcome.CRITICAL_SUCCESS: phrase("Critical success"),
    Outcome.SUCCESS: phrase("Success"),
    Outcome.FAILURE: phrase("Failure"),
    Outcome.CRITICAL_FAILURE: phrase("Critical failure"),
}

CONDITIONS = {
    Injury.UNHURT: phrase("unhurt"),
    Injury.GRAZED: phrase("grazed"),
    Injury.WOUNDED: phrase("wounded"),
    Injury.BADLY_WOUNDED: phrase("badly wounded"),
    Injury.UNCONSCIOUS: phrase("unconscious"),
}

KINDS = {CharacterKind.PC: phrase("PC"), CharacterKind.NPC: phrase("NPC")}

_FIELDS: dict[Field, Text] = {
    Detail.NAME: phrase("Name"),
    Detail.ALIASES: phrase("Aliases"),
    Detail.KIND: phrase("Type"),
    Detail.OWNER: phrase("Player"),
    Detail.FACTION: phrase("Faction"),
    Detail.GRADE: phrase("Grade"),
    Detail.NOTE: phrase("GM note"),
    Detail.ARCHIVED: phrase("Archived"),
    Detail.PORTRAIT: phrase("Portrait"),
    WANTED: phrase("Price on their head"),
    Tally.XP: phrase("XP"),
    Tally.SKILL_POINTS: phrase("Skill points"),
    Tally.ATTRIBUTE_POINTS: phrase("Attribute points"),
    LoanField.DEBT: phrase("Debt"),
    LoanField.DELAY: phrase("Deadline"),
}
_OTHER_SPELLINGS: dict[Field, tuple[str, ...]] = {
    Detail.NAME: ("Personnage", "Character", "Nom du personnage"),
    Detail.ALIASES: ("Surnom",),
    Detail.OWNER: ("Owner",),
    Detail.PORTRAIT: ("Avatar", "Image", "Picture"),
    Detail.NOTE: ("Note", "Remarques", "Remarks", "Commentaires", "Comments"),
    Tally.XP: ("Expérience",),
}


def _thing(field: Field, rulebook: Rulebook) -> Thing | None:
    if is_item(field):
        return item_of(field, rulebook)
    tallies: dict[Field, Thing | None] = {Tally.AC: rulebook.armour, Tally.CREDITS: rulebook.money}
    return tallies.get(field) or rulebook.abilities.get(field) or rulebook.gauges.get(field)


def name_of(field: Field, rulebook: Rulebook) -> Text:
    """Name a field.

    One that the game has dropped, and that a history still shows, may have only its key.
    """
    gauge, topic_id = gauge_and_topic(field)
    if topic_id:
        return phrase("{x} (side story)", x=name_of(gauge, rulebook))
    if field == grant_of(key := field.partition(":")[2]):
        return phrase("access to {x}", x=name_of(key, rulebook))
    if field == rank_put_aside(key):
        return phrase("rank put aside ({x})", x=name_of(key, rulebook))
    thing = _thing(field, rulebook) or _thing(field, DEFAULT_RULEBOOK)
    return _FIELDS.get(field) or as_text(thing.name if thing else field)


def label_of(field: Field, rulebook: Rulebook) -> Text:
    return capitalised(name_of(field, rulebook))


def spellings_of(field: Field, rulebook: Rulebook) -> tuple[str, ...]:
    """Return every way to name it in a tag or a heading."""
    name, thing = label_of(field, rulebook), _thing(field, rulebook)
    return (name.fr, name.en, *(thing.words if thing else _OTHER_SPELLINGS.get(field, ())))


def bonus_label(rulebook: Rulebook) -> Text:
    name = rulebook.bonus.name if rulebook.bonus else None
    if name is None or "bonus" in name.fr.lower():
        return as_text(name or "bonus")
    return phrase("{name} bonus", name=name)


def lacks(character: Character, stat: Stat) -> GameError:
    return refusal(
        "{name} does not have {x}. Only the GM can grant it, by giving it a first value.",
        name=character.name,
        x=name_of(stat, character.sheet.rulebook),
    )
