"""Fills the practice board with the sample campaign."""

import secrets
from dataclasses import astuple, dataclass, field
from importlib.resources import files

from forumbridge.language import Language, Text
from forumbridge.phrases import phrase, phrase_for
from forumbridge.practice import story
from forumbridge.practice.board import PracticeBoard
from forumbridge.practice.other_games import SampleGame
from forumbridge.practice.story import BOT, GM, NPC, SCENES
from forumbridge.rulebook import presets

_MOST_TAGS = 8  # offered under the reply box
_IN_PLAY = story.Place(
    phrase_for("practice forum", "Scenes"), phrase("The bot reads this section."), phrase("In play")
)


@dataclass(frozen=True)
class Sample:
    """What the bot needs in order to run the sample campaign."""

    bot_username: str
    bot_password: str = field(repr=False)
    sections: tuple[int, ...]
    gm_ids: tuple[int, ...]
    npc_ids: tuple[int, ...]
    party_csv: bytes
    sheets_topic: int | None = None
    profile_fields: dict[str, int] = field(default_factory=dict)


def load_sample(
    board: PracticeBoard,
    language: Language,
    game: SampleGame | None = None,
    examples: tuple[tuple[Text, Text], ...] = (),
    has_equipment: bool = False,
) -> Sample:
    """Leaves a board that is already filled as it is.

    With no ``game``, it is the default one's campaign. Another comes with ``examples``: its tags,
    each after what it is for. ``has_equipment`` says that the bot plays ``sample_rulebook``.
    """
    with board.changing():
        if not board.accounts:
            _fill(board, language, game, examples, has_equipment)
    bot = board.accounts[BOT]
    party = files("forumbridge.practice").joinpath("party.csv").read_bytes()
    party = game.party_csv.encode() if game else party
    titles = astuple(story.SHEETS_TITLE)
    sheets_topic = next((each.id for each in board.topics.values() if each.title in titles), None)
    fields = {key: id_ for key, id_ in zip(story.PROFILE_FIELDS, board.fields, strict=False) if key}
    return Sample(
        bot.name, bot.password or "", (SCENES,), (GM,), (NPC,), party, sheets_topic, fields
    )


def sample_rulebook() -> str:
    """The default game, with a few items and NPCs."""
    equipment = files("forumbridge.practice").joinpath("equipment.toml").read_text("utf-8")
    return presets.preset_text(presets.DEFAULT) + equipment


def _fill(
    board: PracticeBoard,
    language: Language,
    game: SampleGame | None,
    examples: tuple[tuple[Text, Text], ...],
    has_equipment: bool,
) -> None:
    def say(text: Text) -> str:
        return text.say(language)

    tags = (*story.EXAMPLE_TAGS, *(story.EQUIPMENT_TAGS if has_equipment else ()))
    if game:
        tags = (game.first_tag, *(tag for _, tag in examples[:_MOST_TAGS]))
    board.settings.name = say(game.board_name if game else story.BOARD_NAME)
    board.settings.example_tags = [say(tag) for tag in tags]
    for number, member in story.MEMBERS.items():
        board.add_account(
            say(member.name),
            secrets.token_urlsafe(16) if number == BOT else None,
            moderator=number in (GM, BOT),
            rank=say(member.rank),
            signature=say(member.signature) if member.signature else "",
        )
    for name, type_ in () if game else story.PROFILE_FIELDS.values():
        board.add_field(say(name), type_)
    for place in (_IN_PLAY,) if game else story.PLACES:
        board.add_section(
            say(place.name),
            place.parent_id,
            category=say(place.category),
            description=say(place.description),
        )
    for thread in game.threads(examples) if game else story.THREADS:
        (opener, opening), *replies = thread.posts
        topic = board.add_topic(thread.section_id, opener, say(thread.title), say(opening))
        board.pin_topic(topic.id, thread.pinned)
        for author_id, words in replies:
            board.add_post(topic.id, author_id, say(words))
