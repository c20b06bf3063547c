"""Who did something, when and from where."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from storage.records import stamp, to_columns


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
        return to_columns(self, stamp)
