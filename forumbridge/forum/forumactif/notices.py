"""What the board's notices mean, in the languages of its hosts.

Wording only refines a reason: a notice in any other language still gets a safe outcome.
"""

import re

from forumbridge.forum.markup.scan import Node, unescape


def _any(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases), re.I)


EXPIRED_PASSWORD = _any(
    "mot de passe a expiré",
    "password has expired",
    "contraseña ha (?:expirado|caducado)",
    "passwort ist abgelaufen",
    "senha expirou",
)
FLOOD = _any(
    "contrôle d[eu] flood",
    "flood control",
    "(?:si|aussi|trop) (?:tôt|rapidement|vite) après",
    "so soon after",
    "tan (?:pronto|rápido) (?:después|tras)",
    "so (?:schnell|kurz) nach",
    "tão (?:rapidamente|depressa)",
)
LOCKED = _any(
    "(?:sujet|forum) est verrouillé",
    "(?:topic|forum) is locked",
    "(?:tema|foro|tópico|fórum) está (?:cerrado|bloqueado|trancado)",
    "(?:thema|forum) ist gesperrt",
)
NO_PERMISSION = _any(
    "seuls les .{1,60} peuvent",
    "(?:n'avez|n'êtes) pas (?:la permission|le droit|autorisé)",
    "vous ne pouvez pas répondre",
    "sorry, but only",
    "you (?:cannot|can't|may not) reply",
    "(?:do not have permission|are not (?:allowed|authori[sz]ed))",
    "s[oó]lo los .{1,60} pueden",
    "(?:apenas|somente) .{1,60} podem",
    "keine berechtigung",
)
MODERATED = _any(
    "(?:approuvé|validé)e? par un (?:modérateur|administrateur)",
    "(?:en attente d|attend l|soumis à )[e' ]{0,2}(?:approbation|validation|modération)",
    "approved by an? (?:moderator|administrator)",
    "(?:awaiting|awaits|pending) (?:approval|moderation|validation)",
    "(?:aprobado|aprovada) por u[nm] moderador",
    "von einem moderator (?:freigegeben|genehmigt)",
)
TOO_LONG = _any("message (?:est trop long|is too long)", "longueur de votre message dépasse")
MISSING = _any(
    "n'existe (?:pas|plus)",
    "(?:aucun|n'y a pas de) message (?:dans ce sujet|sur cette page|n'existe)",
    "(?:does not|doesn't) exist",
    "no (?:posts exist|such)",
    "no existe",
    "não existe",
    "existiert nicht",
)


def wording(root: Node) -> str:
    """The page's text less its links and fields, which hold what members wrote."""
    parts: list[str] = []
    pending: list[Node | str] = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            parts.append(node)
        elif node.name not in ("a", "textarea", "select", "title"):
            pending += node.children[::-1]
    return " ".join(unescape(" ".join(parts)).replace("’", "'").split())


def says_gone(root: Node) -> bool:
    text = wording(root)
    return bool(MISSING.search(text) or NO_PERMISSION.search(text))
