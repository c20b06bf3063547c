"""What the GM is told of a post that did not simply run."""

from collections.abc import Sequence

from forumbridge.language import Text

REFUSED = Text(
    "Ce message a été refusé ; la réponse du bot dit pourquoi. Modifiez ses balises, ou corrigez "
    "les fiches puis relancez-le.",
    "This post was refused; the bot's reply says why. Edit its tags, or mend the sheets and run "
    "it again.",
)
EDITED = Text(
    "Les balises de ce message ont changé après leur résolution. Rien n'a été relancé. Pour "
    "changer un jet, corrigez-le ou annulez-le.",
    "The tags of this post changed after they were resolved. Nothing was run again. To change a "
    "roll, correct it or void it.",
)
MAYBE_POSTED_AGAIN = Text(
    "Ce message refusé a été modifié, mais un message plus récent du sujet a des balises. "
    "Lancez-le seulement si vous ne l'avez pas déjà republié.",
    "This refused post was edited, but a later post in the topic has tags. Run it only if you "
    "have not posted it again.",
)
PRESENTATION_EDITED = Text(
    "La présentation a été modifiée, peut-être après votre message. Relisez-la, puis lancez le "
    "message : la fiche sera faite d'après sa nouvelle version.",
    "The presentation was edited, perhaps after your post. Read it again, then run the post: the "
    "sheet will be made from its new version.",
)
ANSWERED_OTHERWISE = Text(
    "Le bot a répondu à ce message avant la restauration, et sa réponse serait maintenant "
    "différente : les balises, les fiches ou les règles ne sont plus les mêmes. Remettez-les comme "
    "elles étaient, puis lancez le message. Sinon, le lancer publie une nouvelle réponse, avec les "
    "mêmes dés.",
    "The bot answered this post before the restore, and its reply would now be different: the "
    "tags, the sheets or the rules are no longer the same. Put them back as they were, then run "
    "the post. Otherwise, running it publishes a new reply, with the same dice.",
)
REPLACES_THE_OLD_REPLY = Text(
    "Cette réponse remplace la précédente, après la restauration d'une sauvegarde.",
    "This reply replaces the earlier one, after a backup was restored.",
)
NOT_AS_PASTED = Text(
    "Sur le forum, ce message n'a pas les balises que vous avez collées. Seules celles-ci ont été "
    "lancées. Modifiez le message pour qu'il les montre.",
    "On the board, this post does not have the tags that you pasted. Only those were run. Edit the "
    "post so that it shows them.",
)


def maybe_pasted(post_id: int) -> Text:
    return Text(
        f"Vous avez déjà collé ces balises, avec le lien du message n° {post_id}. Si c'était ce "
        "message-ci, ignorez-le : le lancer les appliquerait une seconde fois.",
        f"You have already pasted these tags, with the link of post {post_id}. If this is the post "
        "that you meant, ignore it: running it would apply them a second time.",
    )


def edit_notice(post_id: int) -> Text:
    return Text(
        f"Les balises du message n° {post_id} ont été modifiées après leur résolution. Les "
        "résultats déjà donnés restent valables, et aucun dé n'est relancé.",
        f"The tags of post {post_id} were changed after they were resolved. The results already "
        "given stand, and no die is rolled again.",
    )


def untrusted(author: str, author_id: int | None) -> Text:
    number = Text(f" (compte n° {author_id})", f" (account {author_id})")
    fr, en = (number.fr, number.en) if author_id else ("", "")
    return Text(
        f"{author}{fr} n'est ni MJ ni PNJ : ces balises n'ont pas été lancées. S'il s'agit d'un "
        "oubli, ajoutez ce compte dans les réglages, puis lancez le message.",
        f"{author}{en} is neither a GM nor an NPC account, so these tags were not run. If that is "
        "an oversight, add the account in the settings, then run the post.",
    )


def request_granted(ruling: Sequence[str]) -> Text:
    """After a restore, the ruling is read back from these very words."""
    said = f" ({', '.join(ruling)})" if ruling else ""
    return Text(f"Demande acceptée{said}.", f"Request granted{said}.")


def request_check(code: str) -> Text:
    return Text(f"Contrôle {code}", f"Check {code}")


def too_often(limit: int) -> Text:
    return Text(
        f"Ce joueur a déjà eu {limit} réponses dans l'heure. Ce message attend votre accord.",
        f"This player has already had {limit} replies within the hour. This post waits for you.",
    )


def crashed(error: Exception) -> Text:
    name = type(error).__name__
    return Text(
        f"Ce message a provoqué une erreur interne ({name}) et rien n'en a été appliqué. "
        "Republiez ses balises plus simplement, et signalez l'erreur avec le journal.",
        f"This post caused an internal error ({name}) and none of it was applied. Post its tags "
        "again more simply, and please report the error with the log.",
    )
