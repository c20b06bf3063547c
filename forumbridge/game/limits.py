"""How much of anything the game accepts."""

from forumbridge.game.errors import refusal
from forumbridge.language import Text
from forumbridge.phrases import phrase
from rules.rulebook import Rulebook
from rules.sheet import Sheet, Stat, Tally

MAX_DICE = 100  # rolls in a post, however many dice each throws
MAX_PLAYER_ROLLS = 10
MAX_TAGS = 100
MAX_NPCS = 100
MAX_FIGHTERS = 100
MAX_STATES = 10  # named ones, on one character in one topic
MAX_ROUNDS = 1_000  # that such a state lasts
MAX_TAG_LENGTH = 500
# Words, numbers and signs. Anyone can post, so the work of reading a player's tag is bounded.
MAX_PLAYER_TAG_WORDS = 40
MAX_PLAYER_TAGS = 20
MAX_NAME_LENGTH = 60
MAX_ALIASES = 10
MAX_ITEM_KINDS = 200
MAX_AMOUNT = 1_000_000_000
MAX_RATE_PERCENT = 1_000
MAX_DAYS = 3_650
MAX_ATTRIBUTE = 1_000
# Amounts add up, so a sheet holds more than one tag may move. Spreadsheets keep 15 digits.
MAX_BALANCE = 10**15 - 1


def stat_range(stat: Stat, rulebook: Rulebook) -> tuple[int, int]:
    if stat in rulebook.abilities:
        return rulebook.abilities[stat].min, rulebook.abilities[stat].max
    if stat in (Tally.SKILL_POINTS, Tally.ATTRIBUTE_POINTS):
        return -MAX_BALANCE, MAX_BALANCE
    return 0, MAX_BALANCE


def check_range(value: int, low: int, high: int, label: Text, field: str) -> None:
    if not low <= value <= high:
        raise refusal(
            "{label}: this must be a number from {low} to {high}.", label=label, low=low, high=high
        ).about(field)


def check_amount(amount: int, low: int = 1) -> None:
    check_range(amount, low, MAX_AMOUNT, phrase("Amount"), "amount")


def check_item_kinds(before: Sheet, after: Sheet) -> None:
    if len(after.items) > max(MAX_ITEM_KINDS, len(before.items)):
        raise refusal(
            "A sheet holds {most} kinds of item at most. Take some away first.", most=MAX_ITEM_KINDS
        ).about("items")


def check_length(text: str, longest: int, field: str) -> None:
    if len(text) > longest:
        raise refusal(
            "This text is too long: {longest} characters at most.", longest=longest
        ).about(field)
