"""What the board's notices mean, in the languages of its hosts.

Wording only refines a reason: a notice in any other language still gets a safe outcome.
"""

import re
from collections.abc import Collection, Iterator

from forumbridge.forum.errors import Busy, Unreachable
from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.nodes import Node
from forumbridge.phrases import phrase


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
    "si peu de temps après",
    "so soon after",
    "(?:espera|esperar|espere|aguarde|attendez|patientez|wait|warte\\w*) [0-9]+ (?:se[cg]|sek)",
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
    "(?:s[oó]lo|solamente|[uú]nicamente) l[oa]s .{1,60} pueden",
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
NEW_POST = _any(
    "nouveau message a été (?:posté|publié|envoyé)",
    "new (?:message|post|reply) has been (?:posted|made)",
    "nuevo mensaje (?:ha sido|fue|se ha) (?:publicado|enviado)",
    "nova mensagem foi (?:publicada|enviada|postada)",
    "neue[rn]? (?:beitrag|nachricht) (?:wurde|ist)",
)
ANTISPAM = _any("anti-? ?spam")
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


_REQUEST_LIMIT = _any("request limit exceeded", "too many requests")
LOGINS_EXHAUSTED = _any(
    "(?:maximum|máximo)\\b.{1,40}(?:tentatives|essais|attempts|intentos|tentativas)"
)
_DOWN = _any("back online soon", "general error", "erreur générale", "maintenance", "mantenimiento")
_SLOW_DOWN = phrase("The board's host is limiting requests. The bot waits, then goes on.")
_HOST_DOWN = phrase(
    "The board is down at its host, for maintenance or by a fault. The bot will try again."
)


def raise_for_host_page(page: Page) -> None:
    """Raise if this page, which has no ``_userdata``, is the host's answer in the board's place."""
    text = page.root.text
    if _REQUEST_LIMIT.search(text):
        raise Busy(_SLOW_DOWN)
    if _DOWN.search(text):
        raise Unreachable(_HOST_DOWN)


def wording(root: Node, usual: Collection[str] = (), up_to: Node | None = None) -> str:
    """Return the page's text less its links and fields, which hold what members wrote.

    ``usual`` are the ``phrases`` of ordinary pages: the theme's words, and no notice.
    """
    return " ".join(text for text in _texts(root, up_to) if _without_numbers(text) not in usual)


def phrases(root: Node) -> set[str]:
    return {_without_numbers(text) for text in _texts(root)}


def _texts(root: Node, up_to: Node | None = None) -> Iterator[str]:
    pending: list[Node | str] = [root]
    while pending:
        node = pending.pop()
        if not isinstance(node, str):
            if node == up_to:
                pending.clear()
            is_members = node.name in ("a", "textarea", "select", "title")
            pending += [] if is_members else node.children[::-1]
        elif text := " ".join(node.replace("’", "'").split()):
            yield text


def _without_numbers(text: str) -> str:
    return re.sub("[0-9]+", "", text)


def says_gone(root: Node) -> bool:
    text = wording(root)
    return bool(MISSING.search(text) or NO_PERMISSION.search(text))
