"""Why the game refuses something."""

from collections.abc import Sequence

from forumbridge.errors import ForumbridgeError
from forumbridge.language import Text
from forumbridge.phrases import Value, joined, phrase


class GameError(ForumbridgeError):
    """``field`` names the argument at fault, and ``fix`` is what a tag could say in its place."""

    causes: tuple["GameError", ...]  # each fault, with its own field

    def __init__(self, text: Text, field: str | None = None, fix: str | None = None) -> None:
        super().__init__(text)
        self.field = field
        self.fix = fix
        self.causes = (self,)

    def about(self, field: str | None, fix: str | None = None) -> "GameError":
        return GameError(self.text, field, fix)


def refusal(fr: str, en: str, /, **values: Value) -> GameError:
    """Make a ``GameError`` from its sentence, with ``values`` filled in as by ``phrase``."""
    return GameError(phrase(fr, en, **values))


class SeveralErrors(GameError):
    """Its text has one fault a line."""

    def __init__(self, errors: Sequence[GameError]) -> None:
        super().__init__(joined("\n", [error.text for error in errors]), errors[0].field)
        self.causes = tuple(errors)


class StaleSheet(GameError):
    def __init__(self, name: str) -> None:
        text = phrase(
            "La fiche de {name} a changé entre-temps. Vérifiez-la, puis recommencez.",
            "{name}'s sheet has changed in the meantime. Check it, then try again.",
            name=name,
        )
        super().__init__(text, "version")
