"""Where each known theme puts a post's author, body and signature. One row a theme."""

from dataclasses import replace

from forumbridge.forum.board import Theme

# The first match in a post counts. ``.signature_div`` and ``.sig-content`` are always left out.
KNOWN_THEMES = {
    "phpBB2": Theme("span.name strong", "td > .postbody > div"),
    "phpBB3": Theme("p.author a[href*='/u'], .postprofile dt > strong", ".content > div"),
    "PunBB": Theme("h4.username", ".entry-content > div:not([class]) > div"),
    "Invision": Theme(".postprofile-details > dt", ".post-entry > div:not([class])"),
    "ModernBB": Theme(".postprofile-name", ".content > div"),
    "AwesomeBB": Theme(".post-author-name", ".post-content", ".post-signature"),
    "Blank Theme": Theme(".post_pseudo", ".post_message > div"),
}


def themes_to_try(learnt: Theme) -> tuple[Theme, ...]:
    """The known themes, each with what was learnt in place of its own selectors."""
    merged = (
        replace(
            known,
            author=learnt.author or known.author,
            body=learnt.body or known.body,
            signature=learnt.signature or known.signature,
        )
        for known in KNOWN_THEMES.values()
    )
    return tuple(dict.fromkeys(merged))
