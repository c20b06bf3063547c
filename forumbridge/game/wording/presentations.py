"""A recruit's new sheet, with what its presentation said and was not read."""

from forumbridge.game.commands.results import SheetShown
from forumbridge.game.presentations.approving import Approved
from forumbridge.game.text.phrases import joined, labelled, phrase, quoted
from forumbridge.game.wording.lines import Lines, lines_of, quiet, verdict
from forumbridge.language import Text

_MOST_UNREAD = 30

NOTHING_READ = Text(
    "Aucune valeur n'a été lue : complétez la fiche sur la page d'administration.",
    "No value was read: complete the sheet on the admin page.",
)


@lines_of.register
def _approved(result: Approved) -> Lines:
    character, unread = result.character, result.unread
    if character.owner_id:
        player = labelled(Text("joueur", "player"), result.player or str(character.owner_id))
    else:
        player = Text("sans joueur", "no player")
    title = verdict(Text("Fiche validée", "Sheet approved"), good=True)
    lines: Lines = [[title, " · ", player], *lines_of(SheetShown(character, ()))]
    if character.sheet.rulebook.abilities and not result.values:
        lines.append([NOTHING_READ])
    if unread:
        shown = [quoted(line) for line in unread[:_MOST_UNREAD]]
        if more := len(unread) - len(shown):
            shown.append(phrase("et {n} de plus", "and {n} more", n=more))
        lines.append([quiet(labelled(Text("Non lu", "Not read"), joined(", ", shown)))])
    return lines
