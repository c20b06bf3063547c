"""A new armour, grade or faction."""

from forumbridge.game.commands.sheets.values import ValueSet
from forumbridge.game.text.phrases import joined, labelled, phrase
from forumbridge.game.text.vocabulary import label_of
from forumbridge.game.wording.lines import Lines, Part, lines_of, quiet, remark, strong
from forumbridge.language import Text
from rules.sheet import Sheet, Tally
from storage.sheets.characters import Detail


def armour_of(sheet: Sheet) -> Text:
    """Its figure, and how much of that comes from an item."""
    worn = sheet.ac - sheet[Tally.AC]
    share = phrase(" (dont {n} d'équipement)", " ({n} from gear)", n=worn) if worn else ""
    return joined("", [label_of(Tally.AC, sheet.rulebook), " ", sheet.ac, share])


@lines_of.register
def _value_set(result: ValueSet) -> Lines:
    before, after = result.before, result.after
    old: str | int
    new: str | int
    parts: list[Part]
    if isinstance(result.field, Detail):
        old, new = getattr(before, result.field), getattr(after, result.field)
        news = Text("rejoint la faction", "joins the faction")
        if result.field is Detail.GRADE:
            news = Text("a désormais le grade", "now holds the grade")
        parts = [labelled(joined(" ", [after.name, news]), ""), strong(new)]
    else:
        old, new = before.sheet.ac, after.sheet.ac
        parts = [labelled(after.name, armour_of(after.sheet))]
    if old not in ("", new):
        parts.append(quiet(phrase(" (auparavant {x})", " (was {x})", x=old)))
    return [parts, *remark(result.reason)]
