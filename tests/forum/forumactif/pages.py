"""Small pages with the structure of each stock theme."""

from typing import NamedTuple


class Look(NamedTuple):
    post: str
    # A section's row, on the index or above a listing.
    section: str
    topic: str
    around_rows: str


_TABLE, _LIST = "<table>{}</table>", '<ul class="topiclist">{}</ul>'
_LIST_SECTION = (
    '<li class="row"><dl><dd class="dterm"><h3><a href="{href}" class="forumtitle">{name}</a></h3>'
    '{subs}</dd><dd class="posts">9</dd><dd class="lastpost"><span>{last}</span></dd></dl></li>'
)
_LIST_TOPIC = (
    '<li class="row"><dl><dd class="dterm">{label}<h2><a class="topictitle" href="{href}">{title}'
    '</a></h2>{pages} von {starter}</dd><dd class="posts">{replies} <dfn>Antworten</dfn></dd>'
    '<dd class="views">77</dd><dd class="lastpost"><span>{author} {last}</span></dd></dl></li>'
)
_TABLE_SECTION = (
    '<tr><td><h3 class="hierarchy"><span><a class="forumlink" href="{href}">{name}</a></span></h3>'
    "<span>{subs}</span></td><td>4</td><td>9</td><td><span>{last}</span></td></tr>"
)
_TABLE_TOPIC = (
    '<tr><td><img src="/folder.gif"></td><td>{label}<a class="topictitle" href="{href}">{title}</a>'
    "<p>12</p>{pages}</td><td><span>{replies}</span></td><td>{starter}</td><td>77</td>"
    "<td><span>12:30<br>{author} {last}</span></td></tr>"
)

LOOKS = {
    "phpBB2": Look(
        '<tr class="post post--{id}" id="p{id}"><td><span class="name"><a name="{id}"></a>'
        '<strong>{author}</strong></span><br><span class="postdetails">Rang</span></td><td><table>'
        '<tr><td><div class="vote"><div>+</div></div><div class="postbody"><div>{body}</div>'
        '<div class="clear"></div><div class="signature_div">{signature}</div></div></td></tr>'
        '</table></td></tr><tr class="post--{id}"><td><a href="#top">Haut</a></td><td></td></tr>',
        _TABLE_SECTION,
        _TABLE_TOPIC,
        _TABLE,
    ),
    "phpBB3": Look(
        '<div id="p{id}" class="post row1 post--{id}"><div class="inner"><div class="postbody">'
        '<p class="author"><img alt="Message">&nbsp;par&nbsp;{author} Hier à 12:30</p>'
        '<div class="clearfix"></div><div class="content clearfix"><div>{body}</div></div>'
        '<div class="signature_div">{signature}</div></div><div class="postprofile"><dl><dt>'
        "<img><br><strong>{author}</strong></dt><dd>Rang</dd></dl></div></div></div>",
        _LIST_SECTION,
        _LIST_TOPIC,
        _LIST,
    ),
    "PunBB": Look(
        '<div class="post post--{id}"><div class="postmain"><div class="postbody">'
        '<div class="user"><h4 class="username">{author}</h4><div>Rang</div></div>'
        '<div class="post-entry"><div class="entry-content">'
        '<div class="vote"><div>+</div></div><div><div>{body}</div></div>'
        '<p>Édité</p></div></div></div><div class="sig-content">{signature}</div></div></div>',
        _TABLE_SECTION,
        '<tr><td class="tcl">{label}<h2><a class="topictitle" href="{href}">{title}</a></h2>{pages}'
        ' por {starter}</td><td class="tc2">{replies}</td><td class="tc3">77</td>'
        '<td class="tcr">12:30 por {author} {last}</td></tr>',
        _TABLE,
    ),
    "Invision": Look(
        '<div class="post clearfix post--{id}"><div class="postbody"><div class="postprofile">'
        '<dl class="postprofile-details"><dt><img alt="avatar"><br>{author}</dt><dd>Rang</dd></dl>'
        '</div><div><p class="author">by {author} today</p></div><div class="post-entry">'
        '<div class="vote">+</div><div>{body}</div>Edited</div>'
        '<div class="signature_div">{signature}</div></div></div>',
        _TABLE_SECTION,
        _TABLE_TOPIC,
        _TABLE,
    ),
    "ModernBB": Look(
        '<div class="post row2 post--{id}"><div class="postprofile"><dl><dt>'
        '<div class="postprofile-avatar"></div><div class="postprofile-name">{author}</div></dt>'
        '</dl></div><div class="postbody"><div class="content"><div>{body}</div></div>'
        '<div class="signature_div">{signature}</div></div></div>',
        _LIST_SECTION,
        _LIST_TOPIC,
        _LIST,
    ),
    "AwesomeBB": Look(
        '<div class="post-wrap row1 post--{id}"><div class="post-body"><div class="post">'
        '<div class="post-content">{body}<div class="post-signature">{signature}</div></div></div>'
        '<aside><div class="post-author"><span class="post-author-name">{author}</span>'
        "<span>Rang</span></div></aside></div></div>",
        '<div class="forum-section"><div><h3><a href="{href}">{name}</a></h3>{subs}</div>'
        '<div class="forum-lastpost">{last}</div></div>',
        '<div class="posts-section"><div><i>chat_bubble</i></div><div><div><h3>{label}'
        '<a href="{href}">{title}</a></h3><p>by {starter} {pages}</p></div><div>'
        '<span class="posts-statistics-replies">{replies} <span>Replies</span></span></div>'
        "<div><span><span>{author}</span>{last}</span></div></div></div>",
        "<div>{}</div>",
    ),
    "Blank Theme": Look(
        '<div class="post post_row post--{id}"><!-- Profil --><div class="post_profile">'
        '<span class="post_pseudo">{author}</span></div><div class="post_message postbody content">'
        "<div>{body}</div><!-- Signature -->"
        '<div class="signature_div">{signature}</div></div></div>',
        '<div class="forum_row"><a href="{href}" class="forumtitle">{name}</a><div>{subs}</div>'
        "<div>{last}</div></div>",
        '<div class="topicslist_row"><div>{label}<a class="topictitle" href="{href}">{title}</a>'
        '{pages}<span>{starter}</span></div><div class="posts">{replies} réponses</div>'
        "<div>{author} {last}</div></div>",
        "<div>{}</div>",
    ),
}
NAMES = {2: "MJ", 4: "Kaël"}


def member(number):
    name = f'<span style="color:#009"><strong>{NAMES[number]}</strong></span>'
    return f'<a href="/u{number}">{name}</a>'


def page(content, title="Forum"):
    return (
        f'<!DOCTYPE html><html><head><title>{title}</title><script>if (_userdata["user_id"] == 5);'
        '</script><script>_userdata["session_logged_in"] = 1; _userdata["username"] = '
        '"Holod\\u00e9"; _userdata["user_id"] = 1;</script></head><body>'
        f'<a href="/login?logout=1&amp;tid=abc">Logout</a>{content}</body></html>'
    )


def post(theme, number, author_id, body, signature="[xp Mira | 500]"):
    author = member(author_id) if author_id else "Contenu sponsorisé"
    return LOOKS[theme].post.format(id=number, author=author, body=body, signature=signature)


def topic(theme, *posts, above="", below=""):
    around = _TABLE if theme == "phpBB2" else "<div>{}</div>"
    return page(above + around.format("".join(posts)) + below)


def section_row(look, number, last_post=None, subs=()):
    last = (
        f'<a href="/t9-fin" title="Fin">Fin</a> {member(2)} <a href="/t9-fin#{last_post}"><img></a>'
    )
    return look.section.format(
        href=f"/f{number}-lieu",
        name=f"Lieu {number}",
        subs=", ".join(f'<a href="/f{sub}-lieu" class="gensmall">Lieu {sub}</a>' for sub in subs),
        last=last if last_post else "",
    )


def topic_row(look, number, last_post, label="", title=None):
    return look.topic.format(
        href=f"/t{number}-sujet",
        title=title or f"Sujet {number}",
        label=label and f"<strong>{label}</strong>",
        pages=f'<a href="/t{number}-sujet">1</a>, <a href="/t{number}p15-sujet">2</a>',
        starter=member(4),
        author=member(2),
        replies=17,
        last=f'<a href="/t{number}p15-sujet#{last_post}"><img alt="Dernier"></a>',
    )
