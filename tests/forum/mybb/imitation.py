"""Just enough of MyBB's addresses, structure and habits."""

import json
import re
import time
from html import escape

from werkzeug import Response
from werkzeug.utils import redirect

from tests.forum.contract.imitation import CATEGORY_ID, Imitation, in_pages

HEAD = '<script>var my_post_key = "gut";</script>'
KEY = '<input type="hidden" name="my_post_key" value="gut">'
# A topic's page opens with the page links of its section.
SECTION_PAGES = """<div class="pagination"><span class="pagination_current">1</span>
    <a href="forumdisplay.php?fid=1&amp;page=7">7</a></div>"""
MAX_POST_BYTES = 65_535


class MybbImitation(Imitation):
    keeps_entities = True
    # With the board's "friendly redirection pages" off, success is a bare redirect.
    redirect_pages = True

    def __init__(self, data):
        super().__init__(data)
        self.soft_deleted = set()

    def login_key(self):
        return self.request.cookies.get("mybbuser", "").partition("_")[2]

    def add_post(self, topic_id, author_id, source):
        if last := self.merges_with(topic_id, author_id):
            merged = f"{last.source}\n[hr]\n{source}"
            if len(merged.encode()) <= MAX_POST_BYTES:
                self.data.edit_post(last.id, merged)
                return last
        return super().add_post(topic_id, author_id, source)

    def merges_with(self, topic_id, author_id):
        last = self.data.posts_in(topic_id)[-1]
        is_recent = self.data.clock() - last.posted_at <= 3600
        return last if last.author_id == author_id and is_recent else None

    def page(self, body, trail=()):
        bar = '<a href="member.php?action=login">Anmelden</a>'
        if self.reader:
            bar = self.member(self.reader.id) + '<a href="member.php?action=logout">Abmelden</a>'
        crumbs = "".join(f'<a href="forumdisplay.php?fid={n}">·</a>' for n in trail)
        head = HEAD if self.reader else HEAD.replace("gut", "gast")
        return self.document(head, f'{bar}<div class="navigation">{crumbs}</div>{body}')

    def message(self, text):
        return f"""<table class="tborder"><tr><td class="thead">Brett</td></tr>
            <tr><td class="trow1">{text}</td></tr></table>"""

    def lead_to(self, address, forced=False):
        if not (forced or self.redirect_pages):
            return redirect(address)
        refresh = f'<meta http-equiv="refresh" content="2;URL={escape(address)}">'
        return self.document(refresh + HEAD, self.message("Danke."))

    def member(self, account_id):
        name = self.data.accounts[account_id].name
        return f'<a href="member.php?action=profile&amp;uid={account_id}">{name}</a>'

    def date(self, post):
        age = self.data.clock() - post.posted_at
        day, _, hour = time.strftime("%d.%m.%Y %H:%M", time.gmtime(post.posted_at)).partition(" ")
        if age < 3600:
            return f'<span title="{day}, {hour}">vor {age // 60:.0f} Minuten</span>'
        return f'<span title="{day}">Heute</span>, {hour}' if age < 86400 else f"{day}, {hour}"

    def last_post(self, post):
        link = f'<a href="showthread.php?tid={post.topic_id}&amp;action=lastpost">Zuletzt</a>'
        return f"<span>{self.date(post)}<br>{link}: {self.member(post.author_id)}</span>"

    def one_page(self, script, things, size):
        pages = in_pages(things, size)
        asked = len(pages) if self.request.args.get("page") == "last" else self.number("page", 1)
        here = asked if asked <= len(pages) else 1
        links = "".join(
            f'<span class="pagination_current">{n}</span>'
            if n == here
            else f'<a href="{script}&amp;page={n}">{n}</a>'
            for n in range(1, len(pages) + 1)
        )
        return pages[here - 1], f'<div class="pagination">{links}</div>' * (len(pages) > 1)

    def serve_member(self):
        if self.request.args.get("action") == "profile":
            account = self.data.accounts.get(self.number("uid"))
            return (
                f'<span class="largetext">{account.name}</span>' if account else self.message("?")
            )
        error = ""
        if self.request.method == "POST":
            if account := self.checked_login():
                answer = self.lead_to("index.php")
                answer.set_cookie("mybbuser", f"{account.id}_{self.data.log_in(account.id)}")
                return answer
            error = '<div class="error">Falsches Passwort.</div>'
        captcha = '<input type="hidden" name="imagehash">' if self.captcha_due() else ""
        return f"""{error}<form action="member.php">{captcha}{KEY}
            <input name="username"><input name="password"></form>"""

    def serve_usercp(self):
        return '<a href="usercp.php?action=options">·</a>' if self.reader else self.message("Nein.")

    def editor(self, action, text="", more=""):
        shown = re.sub(r"&amp;(#\d+;)", r"&\1", escape(text, quote=False))
        return f"""<form action="{escape(self.request.full_path)}">{KEY}{more}<input name="subject">
            <textarea name="message">{shown}</textarea>
            <input type="hidden" name="action" value="{action}"></form>"""

    def serve_private(self):
        if not self.request.form:
            account = self.data.accounts.get(self.number("uid"))
            name = account.name if account else ""
            return self.editor("do_send", more=f'<textarea name="to">{name}, </textarea>')
        if self.floods():
            return f'<div class="error">Nicht so schnell.</div>{self.editor("do_send")}'
        self.deliver(self.data.account_named(self.request.form["to"]))
        return self.lead_to("private.php")

    def serve_editpost(self):
        if not (post := self.editable(self.number("pid"))):
            return self.message("Nicht erlaubt.")
        if not self.request.form:
            return self.editor("do_editpost", post.source)
        self.data.edit_post(post.id, self.request.form["message"])
        return self.lead_to(f"showthread.php?tid={post.topic_id}&pid={post.id}#pid{post.id}")

    def serve_xmlhttp(self):
        start = self.request.args["query"].casefold()
        found = (a for a in self.data.accounts.values() if a.name.casefold().startswith(start))
        return Response(json.dumps([{"uid": each.id, "text": each.name} for each in found]))

    def section_rows(self, parent_id):
        rows = ""
        for section in self.children(parent_id):
            posts = self.posts_under(section.id)
            children = "".join(
                f'<a href="forumdisplay.php?fid={each.id}" title="">{each.name}</a>'
                for each in self.children(section.id)
            )
            rows += f"""<tr><td><span class="forum_status" id="mark_read_{section.id}"></span></td>
                <td><a href="forumdisplay.php?fid={section.id}">{section.name}</a>
                ({time.monotonic_ns()} Leser) {children}</td>
                <td>{len(posts)}</td><td>{self.last_post(posts[-1]) if posts else "Nie"}
                </td></tr>"""
        return rows

    def serve_index(self):
        return f"""<table><thead><tr><td><a href="forumdisplay.php?fid={CATEGORY_ID}">Spiel</a></td>
            </tr></thead><tbody id="cat_{CATEGORY_ID}_e">{self.section_rows(None)}</tbody>
            </table>"""

    def serve_forumdisplay(self):
        section_id = self.number("fid")
        if section_id not in (*self.data.sections, CATEGORY_ID):
            return self.message("Kein Forum.")
        script = f"forumdisplay.php?fid={section_id}"
        size = self.data.settings.topics_per_page
        topics, links = self.one_page(script, self.topics_in(section_id), size)
        rows = "".join(
            f"""<tr><td class="{"forumdisplay_sticky" * topic.pinned}"><span id="tid_{topic.id}">
            <a href="showthread.php?tid={topic.id}">{escape(topic.title)}</a></span></td>
            <td><a href="misc.php?action=whoposted&amp;tid={topic.id}">{len(topic.post_ids) - 1}</a>
            </td><td>{time.monotonic_ns()} Ansichten</td>
            <td>{self.last_post(self.data.posts[topic.last_post_id])}</td></tr>"""
            for topic in topics
        )
        body = f"""<table>{self.section_rows(section_id)}</table>{links}
            <table><tr><td><a href="{script}&amp;sortby=subject">Thema</a></td></tr>{rows}
            </table>"""
        return self.page(body, self.trail(section_id)[:-1])

    def serve_showthread(self):
        topic, asked = self.data.topics.get(self.number("tid")), self.number("pid")
        if topic is None or (asked and asked not in topic.post_ids):
            return self.message("Kein Thema.")
        script = f"showthread.php?tid={topic.id}"
        if self.request.args.get("action") == "lastpost":
            return redirect(f"{script}&pid={topic.last_post_id}#pid{topic.last_post_id}")
        posts = [self.data.posts[asked]] if asked else self.data.posts_in(topic.id)
        posts, body = self.one_page(script, posts, self.data.settings.posts_per_page)
        body += "".join(self.post(topic, post) for post in posts)
        if self.data.settings.quick_reply and not topic.locked:
            body += self.reply_form(topic)
        return self.page(SECTION_PAGES + body, self.trail(topic.section_id))

    def post(self, topic, post):
        if post.id in self.soft_deleted:
            return f'<div class="post deleted_post_hidden" id="post_{post.id}">Gelöscht</div>'
        return f"""<a id="pid{post.id}"></a><div class="post" id="post_{post.id}">
            <div class="author_information">{self.member(post.author_id)}</div>
            <a href="showthread.php?pid={post.id}">#{topic.post_ids.index(post.id) + 1}</a>
            <div class="post_body" id="pid_{post.id}">{self.render(post)}</div>
            <div class="signature">{self.data.accounts[post.author_id].signature}</div></div>"""

    def reply_form(self, topic, text=""):
        return f"""<form action="newreply.php?tid={topic.id}">{KEY}<input name="subject" value="RE">
            <textarea name="message">{escape(text)}</textarea>
            <input type="submit" name="previewpost"></form>"""

    def serve_newreply(self):
        topic, form = self.data.topics[self.number("tid")], self.request.form
        if not self.reader or topic.locked:
            return self.message("Hier dürfen Sie nicht antworten.")
        if self.number("replyto") in topic.post_ids:
            post = self.data.posts[self.number("replyto")]
            name, about = self.data.accounts[post.author_id].name, f"pid='{post.id}' dateline='1'"
            return self.reply_form(topic, f'[quote="{name}" {about}]\n{post.source}\n[/quote]\n\n')
        if not form or "previewpost" in form:
            return self.reply_form(topic)
        if form["my_post_key"] != "gut":
            return self.message("Falscher Schlüssel.")
        if self.floods() and not self.merges_with(topic.id, self.reader.id):
            return f'<div class="error">Nicht so schnell.</div>{self.reply_form(topic)}'
        post = self.add_post(topic.id, self.reader.id, form["message"])
        anchor = "" if post.pending else f"&pid={post.id}#pid{post.id}"
        return self.lead_to(f"showthread.php?tid={topic.id}{anchor}", forced=post.pending)
