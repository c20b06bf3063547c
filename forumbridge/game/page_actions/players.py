"""What players may look at, and what the GM may want to say to one."""

from dataclasses import dataclass
from math import ceil, floor, sqrt

from forumbridge.game.game import Game
from forumbridge.game.limits import MAX_NAME_LENGTH
from forumbridge.game.text.folding import key_of
from forumbridge.game.text.phrases import phrase
from forumbridge.game.text.vocabulary import bonus_label
from forumbridge.game.wording.lines import message_of
from forumbridge.language import Text
from forumbridge.message import Message
from rules.roll import FACES
from rules.rulebook import Rulebook
from storage import rulebooks
from storage.database import Database
from storage.dice import roll_log
from storage.sheets import characters, names
from storage.sheets.characters import Character, Kind
from storage.sheets.names import Usage

# Ten for each face: below that, the normal law is too rough to give a range.
ENOUGH_DICE = 10 * FACES
_MOST_SIDES_CHARTED = 100


@dataclass(frozen=True)
class DiceTally:
    """The dice that everyone has seen, beside what a fair die would give."""

    counts: dict[int, int]
    sides: int = FACES

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def enough(self) -> int:
        return ENOUGH_DICE * self.sides // FACES

    @property
    def expected(self) -> float:
        return self.total / self.sides

    @property
    def usual_range(self) -> tuple[int, int] | None:
        """Where a fair die leaves a face's count about 19 times out of 20."""
        if self.total < self.enough:
            return None
        spread = 1.96 * sqrt(self.expected * (1 - 1 / self.sides))
        return ceil(self.expected - spread - 0.5), floor(self.expected + spread + 0.5)


def dice_to_chart(db: Database) -> list[int]:
    """By their sides: that of the game's first check, then the others that have been thrown."""
    terms = rulebooks.current(db).first_check.dice.dice
    own = [term.sides for term in terms if isinstance(term.sides, int)]
    found = dict.fromkeys([*own, *roll_log.dice_thrown(db)])
    return [sides for sides in found if 1 < sides <= _MOST_SIDES_CHARTED] or [FACES]


def dice_tally(db: Database, sides: int | None = None) -> DiceTally:
    """By default, of the game's own die."""
    offered = dice_to_chart(db)
    sides = sides if sides and sides in offered else offered[0]
    return DiceTally(roll_log.face_counts(db, sides), sides)


def player_character(db: Database, name: str) -> Character | None:
    """By name, since the gaps between ids would tell how many NPCs there are."""
    bearers = names.matching(db, None, [key_of(name[: 2 * MAX_NAME_LENGTH])])
    found = characters.several(db, [n.character_id for n in bearers if n.usage is Usage.NAME])
    return next((each for each in found if each.kind is Kind.PC and not each.archived), None)


def _reward(rulebook: Rulebook) -> Text | str:
    if rulebook.bonus is None:
        return ""
    label = bonus_label(rulebook)
    article = "an" if label.en.startswith("RP") else "the"
    return Text(
        f", et peuvent vous valoir un {label.fr}", f", and can earn you {article} {label.en}"
    )


def short_post_note(game: Game, character: Character) -> Message:
    return short_post_words(game, character.name)


def short_post_words(game: Game, name: str) -> Message:
    paragraphs = [
        phrase("Bonjour,", "Hello,"),
        phrase(
            "Merci pour votre dernier message avec {name}. Je l'ai trouvé un peu court : quelques "
            "lignes de plus sur ses gestes, ses paroles ou ses pensées donneraient aux autres de "
            "quoi rebondir{reward}.",
            "Thank you for your last post as {name}. I found it a little short: a few more lines "
            "on what the character does, says or thinks would give the others something to build "
            "on{reward}.",
            reward=_reward(game.rulebook),
            name=name,
        ),
        phrase(
            "Il n'y a bien sûr aucune pénalité. Si le temps ou les idées vous manquent, "
            "parlons-en. À bientôt en jeu !",
            "There is no penalty, of course. If you are short of time or ideas, let us talk. "
            "See you in the game!",
        ),
    ]
    return message_of([[[paragraph]] for paragraph in paragraphs], game.language)
