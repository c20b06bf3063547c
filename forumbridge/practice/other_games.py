"""A party and a scene for each preset but the default one, whose campaign is in ``story``."""

from dataclasses import dataclass

from forumbridge.language import Text
from forumbridge.phrases import joined, phrase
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
        guide = joined(
            "", (joined("", ["[b]", x, "[/b][code]", tag, "[/code]"]) for x, tag in examples)
        )
        whose = phrase("Mira's or the GM's") if self.players_roll else phrase("the GM's")
        your_turn = phrase(
            "[i]Your turn. Reply from {whose} account:[/i][code]{tag}[/code]",
            whose=whose,
            tag=self.first_tag,
        )
        return (
            Thread(SCENES, phrase("This game's tags"), ((GM, guide),), True),
            Thread(SCENES, self.title, ((GM, self.opening), (MIRA, self.answer), (GM, your_turn))),
        )


GAMES = {
    "faces": SampleGame(
        phrase("The Academy of Mists"),
        phrase("A duel in the yard"),
        phrase("The bell strikes midnight. Kaël waits by the well, a rapier in his hand."),
        phrase("Mira salutes, then lunges unannounced."),
        phrase("[roll Mira | Attack | on Kaël]"),
        "nom,joueur\nKaël,4\nMira,5\nBrakka,6\nZéphine,7\n",
        players_roll=True,
    ),
    "d100": SampleGame(
        phrase("Greyharbour"),
        phrase("The warehouse on the north quay"),
        phrase("The door is bolted from inside, and yet the warehouse is empty."),
        phrase("Mira holds her lantern to the floorboards."),
        phrase("[roll Mira | Perception | easy]"),
        "nom,joueur,couronnes,armure,Physique,Adresse,Mental,Social,Combat,Tir,Perception,Médecine\n"
        "Kaël,4,12,1,45,60,35,40,55,60,35,10\nMira,5,30,0,30,45,65,50,25,30,60,55\n"
        "Brakka,6,4,2,70,35,30,25,65,20,30,5\nZéphine,7,55,0,35,55,45,70,30,40,45,20\n",
    ),
    "d20": SampleGame(
        phrase("The Dawnlands"),
        phrase("The rope bridge"),
        phrase("One plank in three is missing, and the drums are getting closer."),
        phrase("Mira tightens her pack and takes a run-up."),
        phrase("[roll Mira | Athletics | easy]"),
        "nom,joueur,po,armure,Force,Agilité,Esprit,Charisme,Mêlée,Athlétisme,Tir,Magie,Médecine\n"
        "Kaël,4,20,2,2,3,1,1,3,2,4,0,0\nMira,5,35,0,1,1,4,2,0,2,1,4,3\n"
        "Brakka,6,5,4,4,1,0,1,5,3,0,0,0\nZéphine,7,60,1,0,3,2,3,1,1,3,1,1\n",
    ),
    "2d6": SampleGame(
        phrase("The Roofs of Duskmoon"),
        phrase("The governor's ball"),
        phrase("The butler reads your invitations for the third time."),
        phrase("Mira asks after his mother."),
        phrase("[roll Mira | Cunning]"),
        "nom,joueur,Audace,Ruse,Cœur,Flair\nKaël,4,2,1,0,1\nMira,5,0,2,1,1\n"
        "Brakka,6,2,0,2,0\nZéphine,7,1,1,0,2\n",
        players_roll=True,
    ),
    "pool": SampleGame(
        phrase("Sleepless Nights"),
        phrase("The last train"),
        phrase("The train stops at a station that is on no map."),
        phrase("Mira studies the marks on the platform."),
        phrase("[roll Mira | Occult | hard]"),
        "nom,joueur,Vigueur,Finesse,Esprit,Présence,Bagarre,Tir,Enquête,Occultisme,Médecine\n"
        "Kaël,4,3,3,2,2,3,3,1,0,0\nMira,5,1,2,4,2,0,1,3,3,2\n"
        "Brakka,6,4,2,1,2,4,1,0,0,1\nZéphine,7,2,3,2,4,1,2,2,1,0\n",
    ),
}
