"""Why the game refuses something."""

from collections.abc import Sequence

from forumbridge.errors import ForumbridgeError
from forumbridge.language import Text
from forumbridge.phrases import Value, joined, phrase


class GameError(ForumbridgeError):
    """``field`` names the argument at fault, and ``fixes`` are what a tag could say instead."""

    causes: tuple["GameError", ...]  # each fault, with its own field
    span: tuple[int, int] | None = None  # where it stands in a tag, if no field says

    def __init__(self, text: Text, field: str | None = None, fix: str | None = None) -> None:
        super().__init__(text)
        self.field = field
        self.fixes: tuple[str, ...] = () if fix is None else (fix,)
        self.causes = (self,)

    def about(self, field: str | None, fix: str | None = None) -> "GameError":
        return GameError(self.text, field, fix)

    def either(self, *fixes: str) -> "GameError":
        """Make it a question, with a way to write each answer."""
        self.fixes = fixes
        return self

    def at(self, span: tuple[int, int]) -> "GameError":
        self.span = self.span or span
        return self


def refusal(english: str, /, **values: Value) -> GameError:
    """Make a ``GameError`` from its sentence, with ``values`` filled in as by ``phrase``."""
    return GameError(phrase(english, **values))


class SeveralErrors(GameError):
    """Its text has one fault a line."""

    def __init__(self, errors: Sequence[GameError]) -> None:
        super().__init__(joined("\n", [error.text for error in errors]), errors[0].field)
        self.causes = tuple(errors)


class StaleSheet(GameError):
    def __init__(self, name: str) -> None:
        text = phrase(
            "{name}'s sheet has changed in the meantime. Check it, then try again.", name=name
        )
        super().__init__(text, "version")
