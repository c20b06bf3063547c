"""Names that a post is about to bring in, seen while its tags are only being found."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

from forumbridge.game.names.loose import singular_key
from forumbridge.game.names.roster import Bearers, Roster
from forumbridge.game.names.spelling import SMALL_WORDS
from storage.sheets.names import Usage


@dataclass(frozen=True)
class RosterWithNewcomers(Roster):
    """Nobody bears them yet, so it can tell whether a tag reads, and not whom it means."""

    words: Set[str] = frozenset()  # of their names: folded, and in the singular

    def among(self, keys: Sequence[str]) -> dict[str, Bearers]:
        expected = {key: Bearers(Usage.TOPIC_NPC, ()) for key in keys if self._expects(key)}
        return expected | super().among(keys)

    def opening_none(self, atoms: Sequence[str]) -> set[str]:
        return {atom for atom in super().opening_none(atoms) if not self._expects(atom)}

    def _expects(self, key: str) -> bool:
        name = key.rstrip("0123456789").removesuffix(" ")
        words = [word for word in name.split() if word not in ("-", "'")]
        is_whole = bool(words) and name[-1].isalpha() and words[-1] not in SMALL_WORDS
        return is_whole and all(singular_key(word) in self.words for word in words)
