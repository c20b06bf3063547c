"""Where each known theme puts a post's author, body and signature. One row a theme."""

from dataclasses import dataclass

from forumbridge.forum.board import Theme


@dataclass(frozen=True)
class Layout:
    """CSS selectors, of which the first match in a post counts."""

    author: str
    body: str
    # Beside ``.signature_div`` and ``.sig-content``, which are always left out.
    signature: str = ""
    # Otherwise a name found past the start of the body is the post's own HTML.
    author_may_follow: bool = False


KNOWN_THEMES = {
    "phpBB2": Layout("span.name strong", "td > .postbody > div"),
    "phpBB3": Layout(
        "p.author a[href*='/u'], .postprofile dt > strong", ".content > div", "", True
    ),
    "PunBB": Layout("h4.username", ".entry-content > div:not([class]) > div"),
    "Invision": Layout(".postprofile-details > dt", ".post-entry > div:not([class])"),
    "ModernBB": Layout(".postprofile-name", ".content > div"),
    "AwesomeBB": Layout(".post-author-name", ".post-content", ".post-signature", True),
    "Blank Theme": Layout(".post_pseudo", ".post_message > div"),
}


def layouts_to_try(learnt: Theme) -> tuple[Layout, ...]:
    """The known themes, each with what was learnt in place of its own selectors."""
    merged = (
        Layout(
            learnt.author or known.author,
            learnt.body or known.body,
            learnt.signature or known.signature,
            bool(learnt.author) or known.author_may_follow,
        )
        for known in KNOWN_THEMES.values()
    )
    # With both selectors learnt the rows are alike, but for a signature that is not this theme's.
    return tuple(merged)[:1] if learnt.author and learnt.body else tuple(merged)
