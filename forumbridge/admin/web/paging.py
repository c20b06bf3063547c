"""One page of a long list. The ``pager`` macro draws its links."""

from dataclasses import dataclass
from urllib.parse import quote, urlencode

from flask import request


@dataclass(frozen=True)
class Paging:
    number: int
    last: int
    size: int

    @classmethod
    def of(cls, total: int, size: int) -> "Paging":
        """Return the page that the address asks for, or the nearest that exists."""
        last = max(1, -(-total // size))
        return cls(min(max(request.args.get("page", 1, type=int), 1), last), last, size)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    def url(self, number: int) -> str:
        """Return the address of another page, with the same filters."""
        kept = [item for item in request.args.items(multi=True) if item[0] != "page"]
        query = urlencode([*kept, ("page", number)])
        return f"{quote(request.script_root + request.path)}?{query}"
