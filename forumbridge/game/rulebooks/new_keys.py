"""The key of something that the GM adds by its name alone."""

import unicodedata

from forumbridge.game.game import Game
from forumbridge.game.text.folding import key_of
from forumbridge.rulebook.editing import key_for
from rules.rulebook import HP
from storage import rulebooks

_VERSIONS_SEARCHED = 200


def new_key(game: Game, section: str, name: str) -> str:
    """The one that it had before it was removed, if it was, since the sheets' values go by it."""
    taken = {thing.key for _, thing in game.rulebook.things()} | {HP}
    for version in rulebooks.history(game.db, _VERSIONS_SEARCHED):
        # Reading a rulebook is slow, and few of them hold the name.
        if _letters(name) in _letters(version.text):
            for path, thing in rulebooks.with_digest(game.db, version.digest).things():
                is_it = key_of(name) in (key_of(thing.name.fr), key_of(thing.name.en))
                if is_it and path.startswith(f"{section}.") and thing.key not in taken:
                    return thing.key
    return key_for(name, taken)


def _letters(text: str) -> bytes:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").lower().replace(b"'", b"")
