"""Why a name that is known means nobody here."""

import re

from forumbridge.game.errors import GameError, refusal
from forumbridge.game.names.bearing import topic_of
from forumbridge.game.names.roster import Roster
from forumbridge.game.names.spelling import COUNT, EVERYONE
from forumbridge.game.text.folding import fold, key_of
from forumbridge.game.text.phrases import quoted
from storage.sheets import characters, names
from storage.sheets.names import Usage


def archived(name: str) -> GameError:
    return refusal(
        "La fiche de {name} est archivée. Réactivez-la sur la page d'administration.",
        "{name}'s sheet is archived. Bring it back on the admin page.",
        name=name,
    )


def why_absent(roster: Roster, typed: str) -> GameError | None:
    """None for a name never heard of, and for a player, who may not learn of other topics."""
    if roster.for_player:
        return None
    if key_of(typed) in EVERYONE:
        return refusal(
            "{typed} désigne les PJ qu'une balise a déjà nommés dans ce sujet, et il n'y en a pas "
            "encore. Nommez-les cette fois-ci.",
            "{typed} means the PCs that a tag has already named in this topic, and there is none "
            "yet. Name them this time.",
            typed=quoted(typed),
        )
    uncounted = re.sub(f" {COUNT.pattern}$", "", fold(typed))
    known = names.everywhere(roster.db, key_of(uncounted))
    for name in known:
        if name.usage in (Usage.TOPIC_NPC, Usage.BATCH):
            return refusal(
                "{typed} est un PNJ déclaré dans {topic}. Déclarez-le à nouveau ici, avec « pnj ».",
                "{typed} is an NPC declared in {topic}. Declare it again here, with “npc”.",
                typed=quoted(typed),
                topic=topic_of(roster.db, name),
            )
    former = [name.character_id for name in known if name.usage is Usage.FORMER]
    # A sheet that was renamed may be in disguise, so only an archived one is named.
    for sheet in characters.several(roster.db, former):
        if sheet.archived and key_of(sheet.name.partition(" ")[0]) == key_of(typed):
            return archived(sheet.name)
    return None
