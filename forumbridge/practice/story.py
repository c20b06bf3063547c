"""The sample campaign's words. Its only tags are in code blocks, so none waits for an answer."""

from dataclasses import dataclass

from forumbridge.language import Text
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


BOARD_NAME = Text("Les Cendres de Varrak", "The Ashes of Varrak")
_PLAYER = Text("PJ", "PC")
MEMBERS = {
    BOT: Member(Text("Holodé", "Holodie"), Text("Droïde arbitre", "Referee droid")),
    GM: Member(Text("MJ", "GM"), Text("Maître du jeu", "Game master")),
    NPC: Member(Text("Figurants", "Extras"), Text("PNJ", "NPC")),
    KAEL: Member(
        Text("Kaël", "Kaël"),
        _PLAYER,
        Text("[i]Je ne fuis pas, je prends de l’avance.[/i]", "[i]Not running. Leading.[/i]"),
    ),
    MIRA: Member(Text("Mira", "Mira"), _PLAYER),
    BRAKKA: Member(Text("Brakka", "Brakka"), _PLAYER),
    ZEPHINE: Member(Text("Zéphine", "Zéphine"), _PLAYER),
}

_IN_PLAY = Text("En jeu", "In play")
PLACES = (
    Place(
        Text("La Bordure extérieure", "The Outer Rim"),
        Text(
            "Les scènes en cours. Le bot lit cette section et son sous-forum.",
            "The scenes under way. The bot reads this section and its sub-forum.",
        ),
        _IN_PLAY,
    ),
    Place(
        Text("HoloNet", "HoloNet"),
        Text("Contrats, primes et petites dettes.", "Contracts, bounties and small debts."),
        _IN_PLAY,
        SCENES,
    ),
    Place(
        Text("La cantina", "The cantina"),
        Text(
            "On y bavarde. Le bot ne lit pas cette section.",
            "For chatter. The bot does not read this section.",
        ),
        Text("Hors jeu", "Out of character"),
    ),
)

_SHOT = Text(
    "[jet Kaël | Armes de Tir | difficile | +2]", "[roll Kaël | Ranged Weapons | hard | +2]"
)
_GROUP = Text("[jet Kaël, Mira | Vigilance]", "[roll Kaël, Mira | Vigilance]")
_SHOPPING = Text(
    "[achat Kaël | blaster] [achat Mira | medpac]", "[buy Kaël | blaster] [buy Mira | medpac]"
)
_TROOPERS = Text(
    "[pnj Trooper x3] [initiative Kaël, Mira, Trooper]",
    "[npc Trooper x3] [initiative Kaël, Mira, Trooper]",
)
_ATTACK = Text("[jet Kaël | blaster | sur Trooper 1]", "[roll Kaël | blaster | on Trooper 1]")
_RIPOSTE = Text(
    "[jet Trooper 2 | blaster | sur Kaël | contre esquive] [tour]",
    "[roll Trooper 2 | blaster | on Kaël | against dodge] [round]",
)
_WOUND = Text("[dégâts Kaël | 18]", "[damage Kaël | 18]")
_AID = Text("[jet Mira | Premiers secours | sur Kaël]", "[roll Mira | First Aid | on Kaël]")
_XP = Text("[xp Kaël, Mira | 50]", "[xp Kaël, Mira | 50]")
_PAY = Text('[crédits Zéphine | +1 000 | "prime"]', '[credits Zéphine | +1,000 | "bounty"]')
_SHEET = Text("[fiche Kaël]", "[sheet Kaël]")
EXAMPLE_TAGS = (_SHOT, _GROUP, _WOUND, _AID, _XP, _PAY, _SHEET)
# These need the items and NPCs of equipment.toml.
EQUIPMENT_TAGS = (_SHOPPING, _TROOPERS, _ATTACK, _RIPOSTE)

_GUIDE = Text(
    f"""Une balise, c’est un mot-clé et ses champs entre crochets, n’importe où dans un message. \
Majuscules, accents et ordre des champs sont libres.

[b]Lancer un dé[/b], pour un personnage ou pour plusieurs :[code]{_SHOT.fr}\n{_GROUP.fr}[/code]\
[b]Faire des achats :[/b][code]{_SHOPPING.fr}[/code]\
[b]Mener un combat.[/b] Déclarez les adversaires, puis attaquez :\
[code]{_TROOPERS.fr}\n{_ATTACK.fr}\n{_RIPOSTE.fr}[/code]\
[b]Blesser et soigner :[/b][code]{_WOUND.fr}\n{_AID.fr}[/code]\
[b]Récompenser :[/b][code]{_XP.fr}\n{_PAY.fr}[/code]\
[b]Voir une fiche.[/b] Un joueur peut demander la sienne :[code]{_SHEET.fr}[/code]\
[b]Une faute de frappe ?[/b] Rien n’est lancé, et le bot vous dit quoi corriger : éditez votre \
message. Une balise citée, ou placée dans un bloc de code comme ici, n’est jamais exécutée.""",
    f"""A tag is a keyword and its fields in square brackets, anywhere in a post. Capitals, \
accents and the order of the fields are up to you.

[b]Roll a die[/b], for one character or several:[code]{_SHOT.en}\n{_GROUP.en}[/code]\
[b]Go shopping:[/b][code]{_SHOPPING.en}[/code]\
[b]Run a fight.[/b] Declare the foes, then attack:\
[code]{_TROOPERS.en}\n{_ATTACK.en}\n{_RIPOSTE.en}[/code]\
[b]Wound and heal:[/b][code]{_WOUND.en}\n{_AID.en}[/code]\
[b]Reward:[/b][code]{_XP.en}\n{_PAY.en}[/code]\
[b]See a sheet.[/b] A player may ask for their own:[code]{_SHEET.en}[/code]\
[b]A typo?[/b] Nothing is rolled, and the bot tells you what to mend: edit your post. A tag that \
is quoted, or in a code block as here, never runs.""",
)
_OPENING = Text(
    """Il pleut de la cendre sur le spatioport de Varrak. Au fond du hangar 12, le \
[i]Courlis[/i] attend, rampe baissée, quarante caisses de bacta dans la soute. Il ne manque que \
l’autorisation de décoller.

À sa place arrivent trois stormtroopers, et un officier qui tient votre manifeste entre \
deux doigts.""",
    """Ash is falling on Varrak's spaceport. At the back of Hangar 12 the [i]Curlew[/i] waits, \
ramp down, with forty crates of bacta in her hold. All you lack is clearance to lift off.

What comes instead is three stormtroopers, and an officer holding your manifest between \
two fingers.""",
)
_OFFICER = Text(
    "[b]« Quarante caisses de soupe. Réfrigérée. Sous scellés médicaux. »[/b] Le lieutenant "
    "sourit. [b]« Ouvrez-en une, j’ai justement faim. »[/b]",
    "[b]“Forty crates of soup. Chilled. Under medical seal.”[/b] The lieutenant smiles. "
    "[b]“Open one. I happen to be hungry.”[/b]",
)
_STALLING = Text(
    "Mira cherche la clé dans toutes ses poches, très lentement. Dans son dos, elle fait signe à "
    "Zéphine de chauffer les moteurs, et à Brakka de reposer ce chariot.",
    "Mira searches every pocket for the key, very slowly. Behind her back she signals Zéphine to "
    "warm the engines, and Brakka to put that trolley down.",
)
_AIMING = Text(
    "Kaël a repéré la conduite de refroidissement, juste au-dessus des casques blancs. Trente "
    "mètres, à contre-jour. Il dégaine. [b]« Attention, c’est chaud. »[/b]",
    "Kaël has spotted the coolant pipe, right above the white helmets. Thirty metres, into the "
    "light. He draws. [b]“Careful, it's hot.”[/b]",
)
_YOUR_TURN = Text(
    f"[i]À vous de mener la scène. Le tir est difficile, mais l’idée vaut bien +2. Répondez "
    f"ci-dessous avec le compte du MJ :[/i][code]{_SHOT.fr}[/code]",
    f"[i]The scene is yours. The shot is hard, but the idea is worth +2. Reply below from the "
    f"GM's account:[/i][code]{_SHOT.en}[/code]",
)
_CONTRACT = Text(
    "Dispensaire de Nouvelle-Sève cherche équipage discret pour quarante caisses de soupe. "
    "[b]1 000 crédits[/b] à la livraison. Ne pas goûter.",
    "New Sap clinic seeks a discreet crew for forty crates of soup. [b]1,000 credits[/b] on "
    "delivery. Do not taste.",
)
_AWAY = Text(
    "Je serai loin du clavier ce week-end. Si ça tourne mal, Brakka lance le chariot :)",
    "I am away this weekend. If things go badly, Brakka throws the trolley :)",
)

_FLASHBACK = Text(
    "[i]Dix ans plus tôt.[/i] Dans la cour du temple, Mira ferme les yeux devant une pierre deux "
    "fois plus lourde qu’elle. Kaël, lui, est venu voler les fruits du verger.\n\n[i]Pour que les "
    "blessures d’ici ne touchent pas la mission de ce soir, répondez avec le compte du MJ "
    ":[/i][code][sujet à part] [jet Mira | Télékinésie][/code]",
    "[i]Ten years earlier.[/i] In the temple yard, Mira shuts her eyes before a stone twice her "
    "weight. Kaël has come to steal fruit from the orchard.\n\n[i]So that wounds here do not touch "
    "tonight's mission, reply from the GM's account:[/i][code][side story] [roll Mira | "
    "Telekinesis][/code]",
)

_SHEETS = Text(
    "Le bot tient les fiches à jour ci-dessous, et les PV, l'XP et le niveau dans le profil de "
    "chaque joueur. Blessez quelqu'un, puis revenez voir.",
    "The bot keeps the sheets up to date below, and the HP, XP and level in each player's "
    "profile. Wound someone, then come back and look.",
)
SHEETS_TITLE = Text("Les fiches du groupe", "The party's sheets")
# By the key of the figure that each shows. The last is the players' own.
PROFILE_FIELDS = {
    "hp": (Text("PV", "HP"), FieldType.BAR),
    "xp": (Text("XP", "XP"), FieldType.INTEGER),
    "level": (Text("Niveau", "Level"), FieldType.INTEGER),
    "": (Text("Devise", "Motto"), FieldType.TEXT),
}

THREADS = (
    Thread(
        SCENES,
        Text("Les balises en deux minutes", "Tags in two minutes"),
        ((GM, _GUIDE),),
        pinned=True,
    ),
    Thread(HOLONET, Text("Cherche transporteur", "Carrier wanted"), ((NPC, _CONTRACT),)),
    Thread(CANTINA, Text("Absences", "Absences"), ((BRAKKA, _AWAY),)),
    Thread(
        SCENES,
        Text("Hangar 12", "Hangar 12"),
        ((GM, _OPENING), (NPC, _OFFICER), (MIRA, _STALLING), (KAEL, _AIMING), (GM, _YOUR_TURN)),
    ),
    Thread(CANTINA, SHEETS_TITLE, ((GM, _SHEETS),), pinned=True),
    Thread(SCENES, Text("Dix ans plus tôt", "Ten years earlier"), ((GM, _FLASHBACK),)),
)
