"""What the things of the game are called."""

from forumbridge.language import Text
from rules.health import Condition
from rules.roll import Difficulty, Outcome
from rules.sheet import Tally
from rules.skills import Attribute, Skill
from storage.characters import Detail, Kind
from storage.ledger import Field, LoanField

SKILLS = {
    Skill.ACROBATICS: Text("Acrobatie", "Acrobatics"),
    Skill.MELEE_WEAPONS: Text("Armes de Mêlée", "Melee Weapons"),
    Skill.RANGED_WEAPONS: Text("Armes de Tir", "Ranged Weapons"),
    Skill.ATHLETICS: Text("Athlétisme", "Athletics"),
    Skill.KNOWLEDGE: Text("Connaissance", "Knowledge"),
    Skill.DEMOLITION: Text("Démolition", "Demolition"),
    Skill.STEALTH: Text("Discrétion", "Stealth"),
    Skill.ANIMAL_HANDLING: Text("Dressage", "Animal Handling"),
    Skill.SLEIGHT_OF_HAND: Text("Habileté", "Sleight of Hand"),
    Skill.COMPUTERS: Text("Informatique", "Computers"),
    Skill.INTIMIDATION: Text("Intimidation", "Intimidation"),
    Skill.THROWING: Text("Lancer", "Throwing"),
    Skill.MECHANICS: Text("Mécanique", "Mechanics"),
    Skill.PILOTING: Text("Pilotage", "Piloting"),
    Skill.FIRST_AID: Text("Premiers secours", "First Aid"),
    Skill.INVESTIGATION: Text("Renseignements", "Investigation"),
    Skill.RESISTANCE: Text("Résistance", "Resistance"),
    Skill.SURVIVAL: Text("Survie", "Survival"),
    Skill.DECEPTION: Text("Tromperie", "Deception"),
    Skill.VIGILANCE: Text("Vigilance", "Vigilance"),
}

ATTRIBUTES = {
    Attribute.DEXTERITY: Text("Dextérité", "Dexterity"),
    Attribute.STRENGTH: Text("Force", "Strength"),
    Attribute.WISDOM: Text("Sagesse", "Wisdom"),
}

DIFFICULTIES = {
    Difficulty.VERY_EASY: Text("très facile", "very easy"),
    Difficulty.EASY: Text("facile", "easy"),
    Difficulty.MEDIUM: Text("moyenne", "medium"),
    Difficulty.HARD: Text("difficile", "hard"),
    Difficulty.VERY_HARD: Text("très difficile", "very hard"),
}

OUTCOMES = {
    Outcome.CRITICAL_SUCCESS: Text("Réussite critique", "Critical success"),
    Outcome.SUCCESS: Text("Réussite", "Success"),
    Outcome.FAILURE: Text("Échec", "Failure"),
    Outcome.CRITICAL_FAILURE: Text("Échec critique", "Critical failure"),
}

CONDITIONS = {
    Condition.UNHURT: Text("indemne", "unhurt"),
    Condition.GRAZED: Text("égratigné", "grazed"),
    Condition.WOUNDED: Text("blessé", "wounded"),
    Condition.BADLY_WOUNDED: Text("gravement blessé", "badly wounded"),
    Condition.UNCONSCIOUS: Text("inconscient", "unconscious"),
}

KINDS = {Kind.PC: Text("PJ", "PC"), Kind.NPC: Text("PNJ", "NPC")}

FIELDS: dict[Field, Text] = {
    Detail.NAME: Text("Nom", "Name"),
    Detail.ALIASES: Text("Alias", "Aliases"),
    Detail.KIND: Text("Type", "Type"),
    Detail.OWNER: Text("Joueur", "Player"),
    Detail.FACTION: Text("Faction", "Faction"),
    Detail.GRADE: Text("Grade", "Grade"),
    Detail.NOTE: Text("Note du MJ", "GM note"),
    Detail.ARCHIVED: Text("Archivé", "Archived"),
    Tally.XP: Text("XP", "XP"),
    Tally.CREDITS: Text("Crédits", "Credits"),
    Tally.HP: Text("PV", "HP"),
    Tally.AC: Text("CA", "AC"),
    Tally.SKILL_POINTS: Text("Points de compétence", "Skill points"),
    Tally.ATTRIBUTE_POINTS: Text("Points d'attribut", "Attribute points"),
    LoanField.DEBT: Text("Dette", "Debt"),
    LoanField.DELAY: Text("Échéance", "Deadline"),
}
FIELDS.update(ATTRIBUTES.items())
FIELDS.update(SKILLS.items())

_OTHER_SPELLINGS: dict[Field | Difficulty, tuple[str, ...]] = {
    Skill.MELEE_WEAPONS: ("Mêlée",),
    Skill.RANGED_WEAPONS: ("Tir", "Ranged"),
    Skill.FIRST_AID: ("Secours",),
    Attribute.DEXTERITY: ("Dex",),
    Attribute.STRENGTH: ("For", "Str"),
    Attribute.WISDOM: ("Sag", "Wis"),
    Difficulty.VERY_EASY: ("TF",),
    Difficulty.MEDIUM: ("moyen",),
    Difficulty.VERY_HARD: ("TD",),
    Detail.NAME: ("Personnage", "Character", "Nom du personnage"),
    Detail.ALIASES: ("Surnom",),
    Detail.OWNER: ("Owner",),
    Detail.NOTE: ("Note", "Remarques", "Remarks", "Commentaires", "Comments"),
    Tally.XP: ("Expérience",),
    Tally.HP: ("Points de vie", "Hit points"),
}


def spellings(thing: Field | Difficulty) -> tuple[str, ...]:
    """Every way to name it in a tag or a heading."""
    name = DIFFICULTIES[thing] if isinstance(thing, Difficulty) else FIELDS[thing]
    return (name.fr, name.en, *_OTHER_SPELLINGS.get(thing, ()))
