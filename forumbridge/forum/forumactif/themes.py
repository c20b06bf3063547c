"""How Forumactif marks a post, and where each known theme puts its parts. One row a theme."""

from forumbridge.forum.forumactif.links import member_id
from forumbridge.forum.posts.layouts import Layout, PostFormat, mark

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


POST_FORMAT = PostFormat(
    marker=mark("class", "post--", "post--N"),
    other_marks=(
        # The host writes its own links with no host name, unlike those that members paste.
        mark("href", "mode=quote", r"/post\?p=N&mode=quote"),
        mark("id", "id=", "pN"),
        mark("name", "name=", "N"),
    ),
    weak_marks=(mark("id", "id=", "N"), mark("href", "#", r"/t[0-9]+(?:p[0-9]+)?-[^#]*#N")),
    layouts=tuple(KNOWN_THEMES.values()),
    account_id=member_id,
    raw_html=True,
)
