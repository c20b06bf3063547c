"""Just enough of phpBB's addresses, structure and habits."""

import time
from html import escape
from urllib.parse import quote_plus

from werkzeug.utils import redirect

from tests.forum.contract.imitation import CATEGORY_ID, Imitation, in_pages

SID = "sid=0123456789abcdef0123456789abcdef"


class PhpbbImitation(Imitation):
    refuses_young_forms = False

    def login_key(self):
        return self.request.cookies.get("phpbb3_x_k", "")

    def page(self, body, head="", status=200):
        bar = '<a href="./ucp.php?mode=login">Anmelden</a>'
        if self.reader:
            bar = f"""<li id="username_logged_in"><span class="username">{self.reader.name}</span>
                <a href="./ucp.php?mode=logout&amp;{SID}">Abmelden</a></li>"""
        answer = self.document(head, bar + body, status, "phpbb")
        answer.set_cookie("phpbb3_x_u", str(self.reader.id if self.reader else 1))
        return answer

    def message(self, text, status=200, head=""):
        return self.page(f'<div class="panel" id="message"><p>{text}</p></div>', head, status)

    def token(self):
        return f"""<input type="hidden" name="creation_time" value="{int(time.time())}">
            <input type="hidden" name="form_token" value="gut">"""

    def token_is_good(self):
        is_young = int(self.request.form["creation_time"]) == int(time.time())
        return self.request.form["form_token"] == "gut" and not (
            is_young and self.refuses_young_forms
        )

    def member(self, account_id):
        return f"""<a class="username" href="./memberlist.php?mode=viewprofile&amp;u={account_id}"
            >{self.data.accounts[account_id].name}</a>"""

    def last_post(self, post):
        link = f'<a href="./viewtopic.php?p={post.id}&amp;{SID}#p{post.id}"></a>'
        return self.member(post.author_id) + link

    def page_links(self, script, count, size, here):
        others = (start for start in range(0, count * size, size) if start != here)
        links = (f'<a class="button" href="./{script}&amp;start={n}">·</a>' for n in others)
        return f'<div class="pagination">{"".join(links).replace("&amp;start=0", "")}</div>'

    def editor(self, hidden, text="", error=""):
        return f"""<form id="postform" action="{escape(self.request.full_path)}">
            {error}{self.token()}
            <input type="hidden" name="{hidden}" value="to"><input name="subject">
            <textarea name="message">{escape(text)}</textarea>
            <input type="submit" name="post"></form>"""

    def compose(self):
        recipient = self.data.accounts.get(self.number("u"))
        hidden = f"address_list[u][{recipient.id}]" if recipient else "nobody"
        if "post" not in self.request.form:
            return self.editor(hidden)
        if self.floods():
            return self.editor(hidden, error='<p class="error">Nicht so schnell.</p>')
        self.deliver(recipient)
        return self.message("Gesendet.", head='<meta http-equiv="refresh" content="3; url=x">')

    def edit(self):
        if not (post := self.editable(self.number("p"))):
            return self.message("Nicht erlaubt.")
        if "post" not in self.request.form:
            return self.editor("edit_post_message_checksum", post.source)
        self.data.edit_post(post.id, self.request.form["message"])
        return redirect(f"viewtopic.php?p={post.id}#p{post.id}")

    def serve_ucp(self):
        if self.request.args.get("mode") == "compose":
            return self.compose()
        error = ""
        if self.request.method == "POST":
            if self.token_is_good() and (account := self.checked_login()):
                answer = redirect(f"index.php?{SID}")
                answer.set_cookie("phpbb3_x_k", self.data.log_in(account.id))
                return answer
            error = '<div class="error">Falsches Passwort.</div>'
        captcha = '<input type="hidden" name="confirm_id">' if self.captcha_due() else ""
        return f"""<form action="./ucp.php?mode=login&amp;{SID}">{error}{captcha}{self.token()}
            <input name="username"><input name="password">
            <input type="submit" name="login"></form>"""

    def section_rows(self, parent_id, heading=""):
        rows = ""
        for section in self.children(parent_id):
            posts = self.posts_under(section.id)
            children = "".join(
                f'<a class="subforum" href="./viewforum.php?f={each.id}">{each.name}</a>'
                for each in self.children(section.id)
            )
            rows += f"""<li class="row"><dl><dt>
                <a class="forumtitle" href="./viewforum.php?f={section.id}">{section.name}</a>
                {children}</dt><dd class="posts">{len(posts)} <dfn>Beiträge</dfn></dd>
                <dd class="lastpost">{self.last_post(posts[-1]) if posts else "Keine"}</dd>
                </dl></li>"""
        return rows and f'<div class="forabg"><li class="header">{heading}</li>{rows}</div>'

    def serve_index(self):
        return self.section_rows(None, f'<a href="./viewforum.php?f={CATEGORY_ID}">Spiel</a>')

    def serve_viewforum(self):
        section_id, start = self.number("f"), self.number("start")
        if section_id not in (*self.data.sections, CATEGORY_ID):
            return self.message("Kein Forum.", 404)
        size = self.data.settings.topics_per_page
        topics = self.topics_in(section_id)
        pages = in_pages(topics, size)
        start = start if start < len(topics) else (len(pages) - 1) * size
        rows = "".join(
            f"""<li class="row {"sticky" * topic.pinned}"><dl><dt>
            <a class="topictitle" href="./viewtopic.php?t={topic.id}">{escape(topic.title)}</a></dt>
            <dd class="posts">{len(topic.post_ids) - 1}</dd>
            <dd class="lastpost">{self.last_post(self.data.posts[topic.last_post_id])}</dd>
            </dl></li>"""
            for topic in topics[start : start + size]
        )
        trail = "".join(f'<a href="./viewforum.php?f={n}">·</a>' for n in self.trail(section_id))
        return f"""<form action="./viewforum.php?f={section_id}&amp;start={start}"></form>
            <ul id="nav-breadcrumbs">{trail}</ul>{self.section_rows(section_id)}
            {self.page_links(f"viewforum.php?f={section_id}", len(pages), size, start)}
            <div class="{"forumbg" if rows else "panel"}"><ul>{rows}</ul></div>"""

    def serve_viewtopic(self):
        asked = self.data.posts.get(self.number("p"))
        topic = self.data.topics.get(asked.topic_id if asked else self.number("t"))
        if topic is None:
            return self.message("Kein Thema.", 404)
        size = self.data.settings.posts_per_page
        own = [post for post in self.data.pending_posts() if post.topic_id == topic.id]
        posts = self.data.posts_in(topic.id) + own
        pages = in_pages(posts, size)
        start = posts.index(asked) // size * size if asked else self.number("start")
        start = start if start < len(posts) else (len(pages) - 1) * size
        script = f"viewtopic.php?t={topic.id}"
        body = self.page_links(script, len(pages), size, start)
        body += "".join(map(self.post, posts[start : start + size]))
        body += f'<form action="./{script}&amp;start={start}"></form>'
        if self.data.settings.quick_reply and not topic.locked:
            body += self.reply_form(topic, "qr_postform")
        return self.page(body, f'<link rel="canonical" href="/{script}&amp;start={start}">')

    def post(self, post):
        notice = '<p class="post-notice unapproved">Ungeprüft</p>' * post.pending
        return f"""<div id="p{post.id}" class="post">
            <p class="author">{self.member(post.author_id)}</p>
            {notice}<div class="content">{self.render(post)}</div>
            <div class="signature">{self.data.accounts[post.author_id].signature}</div></div>"""

    def reply_form(self, topic, form_id="postform", error="", text=""):
        return f"""<form id="{form_id}" action="./posting.php?mode=reply&amp;t={topic.id}">{error}
            <input name="subject" value="Re"><textarea name="message">{escape(text)}</textarea>
            {self.token()}
            <input type="hidden" name="topic_cur_post_id" value="{topic.last_post_id}">
            <input type="submit" name="preview"><input type="submit" name="post"></form>"""

    def serve_posting(self):
        if self.request.args.get("mode") == "edit":
            return self.edit()
        quoted, form = self.data.posts.get(self.number("p")), self.request.form
        topic = self.data.topics[quoted.topic_id if quoted else self.number("t")]
        if not self.reader:
            return "Bitte anmelden."
        if topic.locked:
            return self.message("Dieses Thema ist gesperrt.")
        if quoted:
            name = self.data.accounts[quoted.author_id].name
            about = f"post_id={quoted.id} time=1 user_id={quoted.author_id}"
            return self.reply_form(topic, text=f'[quote="{name}" {about}]{quoted.source}[/quote]')
        if "post" not in form or form["topic_cur_post_id"] != str(topic.last_post_id):
            return self.reply_form(topic)
        if self.floods() or not self.token_is_good():
            return self.reply_form(topic, error='<p class="error">Nicht so schnell.</p>')
        post = self.add_post(topic.id, self.reader.id, form["message"])
        if post.pending:
            return self.message("Wartet.", head='<meta http-equiv="refresh" content="10; url=x">')
        return redirect(f"viewtopic.php?p={post.id}#p{post.id}")

    def serve_memberlist(self):
        named = self.data.account_named(self.request.args.get("un", ""))
        account = named or self.data.accounts.get(self.number("u"))
        if account is None:
            return self.message("Kein Mitglied.", 404)
        return self.page(
            f"""<dl class="profile-details"><dt>Name</dt><dd><span>{account.name}</span></dd></dl>
            <a href="./ucp.php?i=zebra&amp;add={quote_plus(account.name)}">Freund</a>
            <a href="./search.php?author_id={account.id}">Beiträge</a>""",
            f'<link rel="canonical" href="/memberlist.php?mode=viewprofile&amp;u={account.id}">',
        )
