"""The sample campaign's words. Its only tags are in code blocks, so none waits for an answer."""

from dataclasses import dataclass

from forumbridge.language import Text
from forumbridge.phrases import phrase
from forumbridge.practice.records import FieldType

# Ids, in the order in which the board gives them. party.csv names the players by theirs.
BOT, GM, NPC, KAEL, MIRA, BRAKKA, ZEPHINE = range(1, 8)
SCENES, HOLONET, CANTINA = range(1, 4)


@dataclass(frozen=True)
class Member:
    name: Text
    rank: Text
    signature: Text | None = None


@dataclass(frozen=True)
class Place:
    name: Text
    description: Text
    category: Text
    parent_id: int | None = None


@dataclass(frozen=True)
class Thread:
    section_id: int
    title: Text
    # Each with its author's id.
    posts: tuple[tuple[int, Text], ...]
    pinned: bool = False


BOARD_NAME = phrase("The Ashes of Varrak")
_PLAYER = phrase("PC")
MEMBERS = {
    BOT: Member(phrase("Holodie"), phrase("Referee droid")),
    GM: Member(phrase("GM"), phrase("Game master")),
    NPC: Member(phrase("Extras"), phrase("NPC")),
    KAEL: Member(phrase("Kaël"), _PLAYER, phrase("[i]Not running. Leading.[/i]")),
    MIRA: Member(phrase("Mira"), _PLAYER),
    BRAKKA: Member(phrase("Brakka"), _PLAYER),
    ZEPHINE: Member(phrase("Zéphine"), _PLAYER),
}

_IN_PLAY = phrase("In play")
PLACES = (
    Place(
        phrase("The Outer Rim"),
        phrase("The scenes under way. The bot reads this section and its sub-forum."),
        _IN_PLAY,
    ),
    Place(phrase("HoloNet"), phrase("Contracts, bounties and small debts."), _IN_PLAY, SCENES),
    Place(
        phrase("The cantina"),
        phrase("For chatter. The bot does not read this section."),
        phrase("Out of character"),
    ),
)

_SHOT = phrase("[roll Kaël | Ranged Weapons | hard | +2]")
_GROUP = phrase("[roll Kaël, Mira | Vigilance]")
_SHOPPING = phrase("[buy Kaël | blaster] [buy Mira | medpac]")
_TROOPERS = phrase("[npc Trooper x3] [initiative Kaël, Mira, Trooper]")
_ATTACK = phrase("[roll Kaël | blaster | on Trooper 1]")
_RIPOSTE = phrase("[roll Trooper 2 | blaster | on Kaël | against dodge] [round]")
_WOUND = phrase("[damage Kaël | 18]")
_AID = phrase("[roll Mira | First Aid | on Kaël]")
_XP = phrase("[xp Kaël, Mira | 50]")
_PAY = phrase('[credits Zéphine | +1,000 | "bounty"]')
_SHEET = phrase("[sheet Kaël]")
EXAMPLE_TAGS = (_SHOT, _GROUP, _WOUND, _AID, _XP, _PAY, _SHEET)
# These need the items and NPCs of equipment.toml.
EQUIPMENT_TAGS = (_SHOPPING, _TROOPERS, _ATTACK, _RIPOSTE)

_GUIDE = phrase(
    "A tag is a keyword and its fields in square brackets, anywhere in a post. Capitals, accents "
    "and the order of the fields are up to you.\n\n[b]Roll a die[/b], for one character or "
    "several:[code]{shot}\n{group}[/code][b]Go shopping:[/b][code]{shopping}[/code][b]Run a "
    "fight.[/b] Declare the foes, then attack:[code]{troopers}\n{attack}\n{riposte}[/code][b]Wound "
    "and heal:[/b][code]{wound}\n{aid}[/code][b]Reward:[/b][code]{xp}\n{pay}[/code][b]See a "
    "sheet.[/b] A player may ask for their own:[code]{sheet}[/code][b]A typo?[/b] Nothing is "
    "rolled, and the bot tells you what to mend: edit your post. A tag that is quoted, or in a "
    "code block as here, never runs.",
    shot=_SHOT,
    group=_GROUP,
    shopping=_SHOPPING,
    troopers=_TROOPERS,
    attack=_ATTACK,
    riposte=_RIPOSTE,
    wound=_WOUND,
    aid=_AID,
    xp=_XP,
    pay=_PAY,
    sheet=_SHEET,
)
_OPENING = phrase(
    "Ash is falling on Varrak's spaceport. At the back of Hangar 12 the [i]Curlew[/i] waits, ramp "
    "down, with forty crates of bacta in her hold. All you lack is clearance to lift off.\n\nWhat "
    "comes instead is three stormtroopers, and an officer holding your manifest between two "
    "fingers."
)
_OFFICER = phrase(
    "[b]“Forty crates of soup. Chilled. Under medical seal.”[/b] The lieutenant smiles. [b]“Open "
    "one. I happen to be hungry.”[/b]"
)
_STALLING = phrase(
    "Mira searches every pocket for the key, very slowly. Behind her back she signals Zéphine to "
    "warm the engines, and Brakka to put that trolley down."
)
_AIMING = phrase(
    "Kaël has spotted the coolant pipe, right above the white helmets. Thirty metres, into the "
    "light. He draws. [b]“Careful, it's hot.”[/b]"
)
_YOUR_TURN = phrase(
    "[i]The scene is yours. The shot is hard, but the idea is worth +2. Reply below from the GM's "
    "account:[/i][code]{shot}[/code]",
    shot=_SHOT,
)
_CONTRACT = phrase(
    "New Sap clinic seeks a discreet crew for forty crates of soup. [b]1,000 credits[/b] on "
    "delivery. Do not taste."
)
_AWAY = phrase("I am away this weekend. If things go badly, Brakka throws the trolley :)")

_FLASHBACK = phrase(
    "[i]Ten years earlier.[/i] In the temple yard, Mira shuts her eyes before a stone twice her "
    "weight. Kaël has come to steal fruit from the orchard.\n\n[i]So that wounds here do not touch "
    "tonight's mission, reply from the GM's account:[/i][code][side story] [roll Mira | "
    "Telekinesis][/code]"
)

_SHEETS = phrase(
    "The bot keeps the sheets up to date below, and the HP, XP and level in each player's profile. "
    "Wound someone, then come back and look."
)
SHEETS_TITLE = phrase("The party's sheets")
# By the key of the figure that each shows. The last is the players' own.
PROFILE_FIELDS = {
    "hp": (phrase("HP"), FieldType.BAR),
    "xp": (phrase("XP"), FieldType.INTEGER),
    "level": (phrase("Level"), FieldType.INTEGER),
    "": (phrase("Motto"), FieldType.TEXT),
}

THREADS = (
    Thread(SCENES, phrase("Tags in two minutes"), ((GM, _GUIDE),), pinned=True),
    Thread(HOLONET, phrase("Carrier wanted"), ((NPC, _CONTRACT),)),
    Thread(CANTINA, phrase("Absences"), ((BRAKKA, _AWAY),)),
    Thread(
        SCENES,
        phrase("Hangar 12"),
        ((GM, _OPENING), (NPC, _OFFICER), (MIRA, _STALLING), (KAEL, _AIMING), (GM, _YOUR_TURN)),
    ),
    Thread(CANTINA, SHEETS_TITLE, ((GM, _SHEETS),), pinned=True),
    Thread(SCENES, phrase("Ten years earlier"), ((GM, _FLASHBACK),)),
)
