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
    Outcome.CRITICAL_SUCCESS: Text("Réussite critique", "Critical success"),
    Outcome.SUCCESS: Text("Réussite", "Success"),
    Outcome.FAILURE: Text("Échec", "Failure"),
    Outcome.CRITICAL_FAILURE: Text("Échec critique", "Critical failure"),
}

CONDITIONS = {
    Injury.UNHURT: Text("indemne", "unhurt"),
    Injury.GRAZED: Text("égratigné", "grazed"),
    Injury.WOUNDED: Text("blessé", "wounded"),
    Injury.BADLY_WOUNDED: Text("gravement blessé", "badly wounded"),
    Injury.UNCONSCIOUS: Text("inconscient", "unconscious"),
}

KINDS = {CharacterKind.PC: Text("PJ", "PC"), CharacterKind.NPC: Text("PNJ", "NPC")}

_FIELDS: dict[Field, Text] = {
    Detail.NAME: Text("Nom", "Name"),
    Detail.ALIASES: Text("Alias", "Aliases"),
    Detail.KIND: Text("Type", "Type"),
    Detail.OWNER: Text("Joueur", "Player"),
    Detail.FACTION: Text("Faction", "Faction"),
    Detail.GRADE: Text("Grade", "Grade"),
    Detail.NOTE: Text("Note du MJ", "GM note"),
    Detail.ARCHIVED: Text("Archivé", "Archived"),
    Detail.PORTRAIT: Text("Portrait", "Portrait"),
    WANTED: Text("Tête mise à prix", "Price on their head"),
    Tally.XP: Text("XP", "XP"),
    Tally.SKILL_POINTS: Text("Points de compétence", "Skill points"),
    Tally.ATTRIBUTE_POINTS: Text("Points d'attribut", "Attribute points"),
    LoanField.DEBT: Text("Dette", "Debt"),
    LoanField.DELAY: Text("Échéance", "Deadline"),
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
        return phrase("{x} (sujet à part)", "{x} (side story)", x=name_of(gauge, rulebook))
    if field == grant_of(key := field.partition(":")[2]):
        return phrase("accès à {x}", "access to {x}", x=name_of(key, rulebook))
    if field == rank_put_aside(key):
        return phrase("rang mis de côté ({x})", "rank put aside ({x})", x=name_of(key, rulebook))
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
    return Text(f"bonus {name.fr}", f"{name.en} bonus")


def lacks(character: Character, stat: Stat) -> GameError:
    return refusal(
        "{name} n'a pas accès à {x}. Seul le MJ peut l'accorder, en lui donnant une première "
        "valeur.",
        "{name} does not have {x}. Only the GM can grant it, by giving it a first value.",
        name=character.name,
        x=name_of(stat, character.sheet.rulebook),
    )
