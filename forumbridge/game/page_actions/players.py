"""What players may look at, and what the GM may want to say to one."""

from dataclasses import dataclass
from math import ceil, floor, sqrt

from forumbridge.game.game import Game
from forumbridge.game.limits import MAX_NAME_LENGTH
from forumbridge.game.text.folding import key_of
from forumbridge.game.text.phrases import phrase
from forumbridge.game.wording.lines import message_of
from forumbridge.message import Message
from rules.roll import FACES
from storage import characters, names, roll_log
from storage.characters import Character, Kind
from storage.database import Database
from storage.names import Usage

# Ten for each face: below that, the normal law is too rough to give a range.
ENOUGH_DICE = 10 * FACES


@dataclass(frozen=True)
class DiceTally:
    """The dice that everyone has seen, beside what a fair die would give."""

    counts: dict[int, int]

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def expected(self) -> float:
        return self.total / FACES

    @property
    def usual_range(self) -> tuple[int, int] | None:
        """Where a fair die leaves a face's count about 19 times out of 20."""
        if self.total < ENOUGH_DICE:
            return None
        spread = 1.96 * sqrt(self.expected * (1 - 1 / FACES))
        return ceil(self.expected - spread - 0.5), floor(self.expected + spread + 0.5)


def dice_tally(db: Database) -> DiceTally:
    return DiceTally(roll_log.face_counts(db))


def player_character(db: Database, name: str) -> Character | None:
    """By name, since the gaps between ids would tell how many NPCs there are."""
    bearers = names.matching(db, None, [key_of(name[: 2 * MAX_NAME_LENGTH])])
    found = characters.several(db, [n.character_id for n in bearers if n.usage is Usage.NAME])
    return next((each for each in found if each.kind is Kind.PC and not each.archived), None)


def short_post_note(game: Game, character: Character) -> Message:
    paragraphs = [
        phrase("Bonjour,", "Hello,"),
        phrase(
            "Merci pour votre dernier message avec {name}. Je l'ai trouvé un peu court : quelques "
            "lignes de plus sur ses gestes, ses paroles ou ses pensées donneraient aux autres de "
            "quoi rebondir, et peuvent vous valoir un bonus RP.",
            "Thank you for your last post as {name}. I found it a little short: a few more lines "
            "on what the character does, says or thinks would give the others something to build "
            "on, and can earn you an RP bonus.",
            name=character.name,
        ),
        phrase(
            "Il n'y a bien sûr aucune pénalité. Si le temps ou les idées vous manquent, "
            "parlons-en. À bientôt en jeu !",
            "There is no penalty, of course. If you are short of time or ideas, let us talk. "
            "See you in the game!",
        ),
    ]
    return message_of([[[paragraph]] for paragraph in paragraphs], game.language)
