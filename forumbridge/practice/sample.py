"""Fills the practice board with the sample campaign."""

import secrets
from dataclasses import dataclass, field
from importlib.resources import files

from forumbridge.language import Language, Text
from forumbridge.practice import story
from forumbridge.practice.board import PracticeBoard
from forumbridge.practice.story import BOT, GM, NPC, SCENES


@dataclass(frozen=True)
class Sample:
    """What the bot needs in order to run the sample campaign."""

    bot_username: str
    bot_password: str = field(repr=False)
    sections: tuple[int, ...]
    gm_ids: tuple[int, ...]
    npc_ids: tuple[int, ...]
    party_csv: bytes


def load_sample(board: PracticeBoard, language: Language) -> Sample:
    """Leaves a board that is already filled as it is."""
    with board.changing():
        if not board.accounts:
            _fill(board, language)
    bot = board.accounts[BOT]
    party = files("forumbridge.practice").joinpath("party.csv").read_bytes()
    return Sample(bot.name, bot.password or "", (SCENES,), (GM,), (NPC,), party)


def _fill(board: PracticeBoard, language: Language) -> None:
    def say(text: Text) -> str:
        return text.say(language)

    board.settings.name = say(story.BOARD_NAME)
    board.settings.example_tags = [say(tag) for tag in story.EXAMPLE_TAGS]
    for number, member in story.MEMBERS.items():
        board.add_account(
            say(member.name),
            secrets.token_urlsafe(16) if number == BOT else None,
            moderator=number == GM,
            rank=say(member.rank),
            signature=say(member.signature) if member.signature else "",
        )
    for place in story.PLACES:
        board.add_section(
            say(place.name),
            place.parent_id,
            category=say(place.category),
            description=say(place.description),
        )
    for thread in story.THREADS:
        (opener, opening), *replies = thread.posts
        topic = board.add_topic(thread.section_id, opener, say(thread.title), say(opening))
        board.pin_topic(topic.id, thread.pinned)
        for author_id, words in replies:
            board.add_post(topic.id, author_id, say(words))
