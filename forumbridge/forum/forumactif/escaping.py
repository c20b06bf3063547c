"""Keeps text from becoming BBCode, HTML, a mention, a hashtag, a variable, a link or a smiley."""

import re

from forumbridge.forum.markup.render import full_width

# Other parentheses stay as they are: every reply has some, and must read well on any board.
_SIGNS = r"[\[\]<>&@#{^]|[:;=](?!\s)|(?<=www)\.|(?:(?<=[8B])|(?<=[8B]-))\)"
# An entity ends in ";", which with the next character could itself make a smiley.
_FOR_ENTITIES = re.compile(rf"(?:{_SIGNS})[DdPpOo()-]*", re.I)
_FOR_LOOK_ALIKES = re.compile(_SIGNS, re.I)


def with_entities(text: str) -> str:
    return _FOR_ENTITIES.sub(lambda run: "".join(f"&#{ord(each)};" for each in run[0]), text)


def with_look_alikes(text: str) -> str:
    return _FOR_LOOK_ALIKES.sub(lambda sign: full_width(sign[0]), text)
