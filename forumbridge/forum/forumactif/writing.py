"""The forms to reply, quote, edit and write in private, and what the board's answers mean."""

import re
from collections.abc import Callable, Collection

from forumbridge.forum.abilities import MAY_NOT_EDIT, MAY_NOT_WRITE, EditForm
from forumbridge.forum.board import Form, Post
from forumbridge.forum.delivery import Delivery, SendResult
from forumbridge.forum.forumactif import notices
from forumbridge.forum.forumactif.links import read_post_link
from forumbridge.forum.http import session
from forumbridge.forum.http.forms import control, field, fill, find_form, read_form
from forumbridge.forum.http.page import Page
from forumbridge.forum.http.site import Site
from forumbridge.forum.markup.bbcode import Quoted
from forumbridge.forum.markup.nodes import Node, parse_page
from forumbridge.forum.markup.render import full_width
from forumbridge.forum.posts.pieces import CutPage
from forumbridge.phrases import phrase

_FORM_TAG = re.compile(r"<form\s[^<>]*", re.I)
SESSION_TOKEN = re.compile(r"logout=[^<>\s]{0,40}?\btid=(\w+)")
_USUAL_FIELDS = {"message", "mode", "t", "lt", "tid", "auth[]", "post", "attach_sig", "notify"}
_QUOTE = re.compile(r'\s*\[quote="([^\n]{1,100}?)"\](.*)\[/quote\]\s*', re.S)
_NO_QUOTE = phrase("It does not give the post as a quote; the topic may be locked.")
_TOO_LONG = Delivery(
    SendResult.REFUSED,
    phrase("The board finds the reply too long. Raise its limit, or post the reply by hand."),
)
_ANTISPAM = Delivery(
    SendResult.REFUSED,
    phrase(
        "The board's antispam filter refused the reply. Exempt the bot's account from it, or post "
        "the reply by hand."
    ),
)
_CAPTCHA = Delivery(
    SendResult.REFUSED,
    phrase(
        "The board asks for a captcha to post, which the bot does not work around. Post this reply "
        "yourself, and exempt the bot's account from the captcha."
    ),
    turned_away=True,
)
_REFUSALS = (
    (notices.FLOOD, session.FLOOD),
    (notices.NEW_POST, session.STALE_FORM),
    (notices.ANTISPAM, _ANTISPAM),
    (notices.LOCKED, session.LOCKED),
    (notices.TOO_LONG, _TOO_LONG),
    (notices.NO_PERMISSION, session.NO_PERMISSION),
)


def quick_reply_form(page: Page, cut_page: CutPage, site: Site, topic_id: int) -> Form | None:
    """Return the board's own form under the posts.

    In any doubt return None, so that the full form is used.
    """
    tail = cut_page.pieces[-1].markup
    starts = [tag.start() for tag in _FORM_TAG.finditer(tail) if "quick_reply" in tag[0]]
    node = parse_page(tail[starts[-1] :].partition("</form")[0]).find("form") if starts else None
    if node is None or site.address(node.get("action"), page.address) != f"{site.root}post":
        return None
    form = read_form(node, page, site, "post")
    # The page's head holds the session's token, which no other member can know.
    token = SESSION_TOKEN.search(cut_page.head)
    genuine = field(form, "tid") == token[1] if token else dict(form.fields).keys() <= _USUAL_FIELDS
    return form if genuine and _replies_to(form, topic_id) else None


def full_reply_form(
    page: Page, site: Site, topic_id: int, usual: Callable[[], Collection[str]] = tuple
) -> Form | Delivery:
    root = page.root
    node = _editor(root)
    if node is None:
        return _refusal(notices.wording(root, usual())) or session.NO_PERMISSION
    form = read_form(node, page, site, "post")
    if not _replies_to(form, topic_id):
        raise page.unreadable(phrase("Its form is no reply to this topic."))
    return form


def quoted_post(page: Page, site: Site, topic_id: int, post_id: int) -> Post | None:
    root = page.root
    node = _editor(root)
    if node is None and notices.MISSING.search(notices.wording(root)):
        return None
    form = read_form(node, page, site, "post") if node else Form("", ())
    quote = _QUOTE.fullmatch(field(form, "message") or "")
    if quote is None or not field(form, "t"):
        raise page.unreadable(_NO_QUOTE)
    if field(form, "t") != str(topic_id):
        return None
    return Quoted(quote[1], None, quote[2]).as_post(post_id, with_html=True)


def judge_answer(
    page: Page, site: Site, sent: Form, usual: Callable[[], Collection[str]] = tuple
) -> Delivery:
    """Say what became of a reply.

    ``usual`` gives the phrases that the theme shows on every page.
    """
    if page.location is not None:
        if (site.address(page.location) or "").startswith(f"{site.root}login"):
            return session.LOGGED_OUT
        return _stored([page.location], site, sent) or session.NOT_UNDERSTOOD
    root = page.root
    editor = _editor(root)
    if editor is not None and editor.get("id") != "quick_reply" and control(editor, "post_confirm"):
        return _CAPTCHA
    if editor is not None:
        return _shown_again(page, editor, usual())
    # A widget of recent topics links to posts too, but never by this address.
    links = [link.get("href") for link in root.find_all("a") if "viewtopic" in link.get("href")]
    stored = _stored(links, site, sent)
    if notices.MODERATED.search(
        _notice(root, stored) if stored else notices.wording(root, usual())
    ):
        return session.MODERATED
    if stored:
        return stored
    if page.status in (404, 410):
        return Delivery(SendResult.REFUSED, session.NOT_FOUND)
    return (None if links else _refusal(notices.wording(root, usual()))) or session.NOT_UNDERSTOOD


def _notice(root: Node, stored: Delivery) -> str:
    """Return the words around the link to the new post. The rest of the page is the theme's."""
    links = (x for x in root.find_all("a") if x.get("href").endswith(f"#{stored.post_id}"))
    link = next((x for x in links if "viewtopic" in x.get("href")), None)
    return notices.wording(link.parent) if link and link.parent else ""


def _shown_again(page: Page, editor: Node, usual: Collection[str]) -> Delivery:
    if editor.get("id") == "quick_reply":
        # The topic itself, which may well hold the reply.
        return session.NOT_UNDERSTOOD
    # Under the form come the topic's posts, whose words are not the board's.
    refusal = _refusal(notices.wording(page.root, usual, up_to=editor))
    return (
        refusal
        if refusal and (refusal.too_soon or refusal in (_TOO_LONG, _ANTISPAM))
        else session.STALE_FORM
    )


def _stored(links: list[str], site: Site, sent: Form) -> Delivery | None:
    last_known = field(sent, "lt") or ""
    floor = int(last_known) if re.fullmatch(r"[0-9]{1,12}", last_known) else 0
    for link in filter(None, (read_post_link(each, site) for each in links)):
        if str(link.topic_id or field(sent, "t")) == field(sent, "t") and link.post_id > floor:
            return Delivery(SendResult.STORED, post_id=link.post_id)
    return None


def _refusal(text: str) -> Delivery | None:
    found = next((delivery for notice, delivery in _REFUSALS if notice.search(text)), None)
    return session.flood(text) if found == session.FLOOD else found


def _editor(root: Node) -> Node | None:
    """Return the first form for a post.

    A review of the topic, with its posts' HTML, may follow it.
    """
    forms = root.find_all("form")
    return next(
        (each for each in forms if control(each, "message") and control(each, "mode")), None
    )


def _replies_to(form: Form, topic_id: int) -> bool:
    return field(form, "mode") == "reply" and field(form, "t") == str(topic_id)


_RECIPIENT = "username[]"
_SENT = re.compile(
    "message (?:privé )?a (?:bien )?été envoyé|message has been sent|mensaje ha sido enviado"
    "|mensagem foi enviada|nachricht wurde (?:ge|ver)sendet",
    re.I,
)
_NO_SUCH_MEMBER = re.compile("do not exist|n'existent pas", re.I)


def edit_form(page: Page, site: Site, post_id: int) -> EditForm | Delivery:
    for node in page.root.find_all("form"):
        if node.find("input", value="editpost") is None:
            continue
        form = fill(read_form(node, page, site, "post"), {"delete": None})
        if field(form, "p") == str(post_id):
            return EditForm(form, field(form, "message") or "")
    return MAY_NOT_EDIT


def judge_edit(page: Page, site: Site, sent: Form, usual: Collection[str]) -> Delivery:
    """The answer is a reply's, but its link leads to an old post."""
    root = page.root
    links = [link.get("href") for link in root.find_all("a") if "viewtopic" in link.get("href")]
    onward = filter(None, (read_post_link(each, site) for each in [page.location or "", *links]))
    if not find_form(root, "message") and any(str(x.post_id) == field(sent, "p") for x in onward):
        return Delivery(SendResult.STORED)
    delivery = judge_answer(page, site, sent, lambda: usual)
    if delivery.result is SendResult.STORED:
        return session.NOT_UNDERSTOOD
    return MAY_NOT_EDIT if delivery in (session.LOCKED, session.NO_PERMISSION) else delivery


def message_form(page: Page, site: Site) -> Form | Delivery:
    node = find_form(page.root, _RECIPIENT)
    form = read_form(node, page, site, "post") if node else None
    has_recipient = form and any(value for name, value in form.fields if name == _RECIPIENT)
    return form if form and has_recipient else MAY_NOT_WRITE


def judge_message(page: Page, site: Site, usual: Collection[str]) -> Delivery:
    if page.location is not None:
        is_login = (site.address(page.location) or "").startswith(f"{site.root}login")
        return session.LOGGED_OUT if is_login else session.NOT_UNDERSTOOD
    root = page.root
    wording = notices.wording(root, usual)
    if _SENT.search(wording):
        return Delivery(SendResult.STORED)
    if notices.FLOOD.search(wording):
        return session.flood(wording)
    if any(x.search(wording) for x in (_NO_SUCH_MEMBER, notices.MISSING, notices.NO_PERMISSION)):
        return MAY_NOT_WRITE
    # An empty form may follow a message that went. Only one that still holds it proves otherwise.
    node = find_form(root, _RECIPIENT)
    kept = node and field(read_form(node, page, site, "post"), "message")
    return session.STALE_FORM if kept else session.NOT_UNDERSTOOD


# Other parentheses stay as they are: every reply has some, and must read well on any board.
_SIGNS = r"[\[\]<>&@#{^]|[:;=](?!\s)|(?<=www)\.|(?:(?<=[8B])|(?<=[8B]-))\)"
# An entity ends in ";", which with the next character could itself make a smiley.
_FOR_ENTITIES = re.compile(rf"(?:{_SIGNS})[DdPpOo()-]*", re.I)
_FOR_LOOK_ALIKES = re.compile(_SIGNS, re.I)


def with_entities(text: str) -> str:
    return _FOR_ENTITIES.sub(lambda run: "".join(f"&#{ord(each)};" for each in run[0]), text)


def with_look_alikes(text: str) -> str:
    return _FOR_LOOK_ALIKES.sub(lambda sign: full_width(sign[0]), text)
