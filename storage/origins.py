"""Who did something, when and from where."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from storage.rows import Row, stamp


class Source(StrEnum):
    POST = "post"
    PASTED = "pasted"
    PAGE = "page"
    IMPORT = "import"


@dataclass(frozen=True)
class Origin:
    at: datetime
    author: str
    source: Source
    post_id: int | None = None
    topic_id: int | None = None

    def columns(self) -> dict[str, object]:
        return {**vars(self), "at": stamp(self.at)}


def origin_in(row: Row) -> Origin:
    at = datetime.fromisoformat(row["at"])
    return Origin(at, row["author"], Source(row["source"]), row["post_id"], row["topic_id"])
