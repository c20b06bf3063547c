"""Who wrote a post, as far as the game cares."""

from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    GM = "gm"
    NPC = "npc"
    PLAYER = "player"


@dataclass(frozen=True)
class Author:
    account_id: int | None
    name: str
    role: Role
