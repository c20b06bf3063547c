"""Why a post, or a page of posts, could not be read. Alike on every engine."""

from forumbridge.language import Text

NO_AUTHOR = Text("L'auteur du message est introuvable.", "The post's author was not found.")
NO_BODY = Text("Le texte du message est introuvable.", "The post's text was not found.")
NO_AUTHOR_OR_BODY = Text(
    "Ni l'auteur ni le texte du message ne sont reconnus.",
    "Neither the post's author nor its text is recognised.",
)
# On every post of a page, these mean that the theme is not the expected one.
THEME_FAULTS = (NO_AUTHOR, NO_BODY, NO_AUTHOR_OR_BODY)
AUTHOR_IN_DOUBT = Text(
    "Le HTML du message imite peut-être le nom de son auteur.",
    "The post's HTML may be imitating its author's name.",
)
BROKEN_QUOTE = Text(
    "Une citation contient du HTML mal fermé : on ne sait pas où elle s'arrête.",
    "A quote holds badly closed HTML, so there is no telling where it ends.",
)
TOO_MANY_POSTS = Text("Elle contient trop de messages.", "It holds too many posts.")
