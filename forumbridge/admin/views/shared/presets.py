"""The ready-made games, as set-up and the rulebook's page offer them."""

from dataclasses import dataclass

from flask_babel import lazy_gettext

from forumbridge.admin.web import context
from forumbridge.admin.web.translation import say
from forumbridge.rulebook.presets import DEFAULT, NAMES
from forumbridge.rulebook.reading import preset

_SUMMARIES = {
    DEFAULT: lazy_gettext(
        "You roll a d20 under the skill's rank, with the difficulty and the RP bonus. "
        "Twenty skills, HP, AC, XP and credits."
    ),
    "faces": lazy_gettext(
        "The players roll dice whose faces read Miss, Hit or Triumph. No stats to keep."
    ),
    "d100": lazy_gettext("You roll a d100, which succeeds at or under a stat."),
    "d20": lazy_gettext("You add an attribute and a skill to a d20, to reach the difficulty."),
    "2d6": lazy_gettext(
        "The players add a stat to 2d6: 10 or more succeeds, and 7 to 9 succeeds at a price."
    ),
    "pool": lazy_gettext("You roll a handful of d10, and count those that show 6 or more."),
}


@dataclass(frozen=True)
class Offer:
    key: str
    name: str
    summary: str
    is_in_force: bool


def offered_presets() -> list[Offer]:
    text = context.rulebook().text
    return [
        Offer(key, say(preset(key).name), _SUMMARIES[key], preset(key).text == text)
        for key in NAMES
    ]
