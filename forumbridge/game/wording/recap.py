"""An award to many, in a few lines that name them all."""

from collections import defaultdict
from collections.abc import Sequence

from forumbridge.game.commands.results import CreditsChanged, HealthChanged, XpChanged
from forumbridge.game.text.phrases import joined, labelled, phrase, signed
from forumbridge.game.text.vocabulary import label_of
from forumbridge.game.wording.lines import Lines
from forumbridge.language import Text
from rules.sheet import Tally

Award = XpChanged | CreditsChanged | HealthChanged


def _share(award: Award) -> tuple[str, Text]:
    if isinstance(award, CreditsChanged):
        money = label_of(Tally.CREDITS, award.character.sheet.rulebook)
        return award.character.name, joined(" ", [money, signed(award.amount)])
    stat = Tally.XP if isinstance(award, XpChanged) else Tally.HP
    old, new = award.before.sheet, award.after.sheet
    share = joined(" ", [label_of(stat, new.rulebook), signed(new[stat] - old[stat])])
    if new.level != old.level:
        share += phrase("(passage au niveau {n})", "(now level {n})", n=new.level)
    return award.after.name, share


def recap(awards: Sequence[Award]) -> Lines:
    """For the GM: it gives what an NPC really lost or regained."""
    names = defaultdict(list)
    for name, share in map(_share, awards):
        names[share].append(name)
    return [[labelled(share, ", ".join(same))] for share, same in names.items()]
