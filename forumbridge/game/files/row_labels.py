"""Telling a character's name from the label of a row of totals, or of a group of rows."""

import re

from forumbridge.game.limits import MAX_NAME_LENGTH
from forumbridge.game.text.folding import fold

_TOTAL = re.compile(
    r"\W*(sous[- ]?|sub-?|grand )?(total|totals|totaux|somme|sum|moyennes?|averages?)\b.*"
    r"|.*\b(total|totaux)\W*"
)
_GROUP = re.compile(
    r"\b(personnages|persos|joueurs|joueuses|pjs?|pnjs?|anciens|actifs|inactifs|absents|morts"
    r"|archives|allies|ennemis|groupe|equipe|equipage"
    r"|characters|players|pcs|npcs|former|retired|inactive|enemies|party|group|team|crew)\b"
    r"|^les |^[*#] |^[-=*#_~]{2}|:( |$)"
)


def looks_like_a_total(label: str) -> bool:
    return bool(_TOTAL.fullmatch(fold(label[:MAX_NAME_LENGTH])))


def looks_like_a_heading(label: str) -> bool:
    """Or like a footnote."""
    return len(label) > MAX_NAME_LENGTH or bool(_GROUP.search(fold(label)))
