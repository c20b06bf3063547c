"""A party and a scene for each preset but the default one, whose campaign is in ``story``."""

from dataclasses import dataclass

from forumbridge.language import Text
from forumbridge.practice.story import GM, MIRA, SCENES, Thread


@dataclass(frozen=True)
class SampleGame:
    board_name: Text
    title: Text
    opening: Text
    answer: Text  # Mira's
    first_tag: Text
    party_csv: str
    players_roll: bool = False

    def threads(self, examples: tuple[tuple[Text, Text], ...]) -> tuple[Thread, ...]:
        """``examples`` are the game's tags, each after what it is for."""
        guide = Text(
            "".join(f"[b]{purpose.fr}[/b][code]{tag.fr}[/code]" for purpose, tag in examples),
            "".join(f"[b]{purpose.en}[/b][code]{tag.en}[/code]" for purpose, tag in examples),
        )
        fr, en = (
            ("de Mira ou du MJ", "Mira's or the GM's")
            if self.players_roll
            else ("du MJ", "the GM's")
        )
        your_turn = Text(
            f"[i]À vous. Répondez avec le compte {fr} :[/i][code]{self.first_tag.fr}[/code]",
            f"[i]Your turn. Reply from {en} account:[/i][code]{self.first_tag.en}[/code]",
        )
        return (
            Thread(SCENES, Text("Les balises de ce jeu", "This game's tags"), ((GM, guide),), True),
            Thread(SCENES, self.title, ((GM, self.opening), (MIRA, self.answer), (GM, your_turn))),
        )


GAMES = {
    "faces": SampleGame(
        Text("L'Académie des Brumes", "The Academy of Mists"),
        Text("Duel dans la cour", "A duel in the yard"),
        Text(
            "La cloche sonne minuit. Kaël attend près du puits, une rapière à la main.",
            "The bell strikes midnight. Kaël waits by the well, a rapier in his hand.",
        ),
        Text("Mira salue, puis se fend sans prévenir.", "Mira salutes, then lunges unannounced."),
        Text("[jet Mira | Attaque | sur Kaël]", "[roll Mira | Attack | on Kaël]"),
        "nom,joueur\nKaël,4\nMira,5\nBrakka,6\nZéphine,7\n",
        players_roll=True,
    ),
    "d100": SampleGame(
        Text("Port-Grisaille", "Greyharbour"),
        Text("L'entrepôt du quai nord", "The warehouse on the north quay"),
        Text(
            "La porte est fermée de l'intérieur, et pourtant l'entrepôt est vide.",
            "The door is bolted from inside, and yet the warehouse is empty.",
        ),
        Text(
            "Mira lève sa lanterne vers le plancher.", "Mira holds her lantern to the floorboards."
        ),
        Text("[jet Mira | Perception | facile]", "[roll Mira | Perception | easy]"),
        "nom,joueur,couronnes,armure,Physique,Adresse,Mental,Social,Combat,Tir,Perception,Médecine\n"
        "Kaël,4,12,1,45,60,35,40,55,60,35,10\nMira,5,30,0,30,45,65,50,25,30,60,55\n"
        "Brakka,6,4,2,70,35,30,25,65,20,30,5\nZéphine,7,55,0,35,55,45,70,30,40,45,20\n",
    ),
    "d20": SampleGame(
        Text("Les Terres de l'Aube", "The Dawnlands"),
        Text("Le pont de corde", "The rope bridge"),
        Text(
            "Il manque une planche sur trois, et les tambours se rapprochent.",
            "One plank in three is missing, and the drums are getting closer.",
        ),
        Text("Mira serre son sac et prend son élan.", "Mira tightens her pack and takes a run-up."),
        Text("[jet Mira | Athlétisme | facile]", "[roll Mira | Athletics | easy]"),
        "nom,joueur,po,armure,Force,Agilité,Esprit,Charisme,Mêlée,Athlétisme,Tir,Magie,Médecine\n"
        "Kaël,4,20,2,2,3,1,1,3,2,4,0,0\nMira,5,35,0,1,1,4,2,0,2,1,4,3\n"
        "Brakka,6,5,4,4,1,0,1,5,3,0,0,0\nZéphine,7,60,1,0,3,2,3,1,1,3,1,1\n",
    ),
    "2d6": SampleGame(
        Text("Les Toits de Sombrelune", "The Roofs of Duskmoon"),
        Text("Le bal du gouverneur", "The governor's ball"),
        Text(
            "Le majordome relit vos invitations pour la troisième fois.",
            "The butler reads your invitations for the third time.",
        ),
        Text("Mira lui demande des nouvelles de sa mère.", "Mira asks after his mother."),
        Text("[jet Mira | Ruse]", "[roll Mira | Cunning]"),
        "nom,joueur,Audace,Ruse,Cœur,Flair\nKaël,4,2,1,0,1\nMira,5,0,2,1,1\n"
        "Brakka,6,2,0,2,0\nZéphine,7,1,1,0,2\n",
        players_roll=True,
    ),
    "pool": SampleGame(
        Text("Nuits blanches", "Sleepless Nights"),
        Text("Le dernier métro", "The last train"),
        Text(
            "La rame s'arrête à une station qui ne figure sur aucun plan.",
            "The train stops at a station that is on no map.",
        ),
        Text(
            "Mira déchiffre les signes gravés sur le quai.",
            "Mira studies the marks on the platform.",
        ),
        Text("[jet Mira | Occultisme | difficile]", "[roll Mira | Occult | hard]"),
        "nom,joueur,Vigueur,Finesse,Esprit,Présence,Bagarre,Tir,Enquête,Occultisme,Médecine\n"
        "Kaël,4,3,3,2,2,3,3,1,0,0\nMira,5,1,2,4,2,0,1,3,3,2\n"
        "Brakka,6,4,2,1,2,4,1,0,0,1\nZéphine,7,2,3,2,4,1,2,2,1,0\n",
    ),
}
