"""What the imitations of phpBB and MyBB share. tests/live holds them to the real programs."""

import html
import math
import re
from collections import Counter

from werkzeug import Request, Response

_MARKUP = (
    (r"(?s)\[code\](.*?)\[/code\]", r"<div><code>\1</code></div>"),
    (r"(?s)\[quote[^\]]*\](.*?)\[/quote\]", r"<blockquote><cite>Zitat:</cite>\1</blockquote>"),
    (r"\[(/?)(?:b|color|size)(?:=#?\w+)?\]", r"<\1span>"),
    (r"\[hr\]", "<hr>"),
    (r"\r?\n", "<br>"),
)
CATEGORY_ID = 90
MOST_WRONG_LOGINS = 3


class Imitation:
    """Serves a practice board's contents, a method for each script, in German."""

    folder = "/brett"
    keeps_entities = False

    def __init__(self, data):
        self.data = data
        self.wrong_logins = Counter()

    @Request.application
    def __call__(self, request):
        script = request.path.removeprefix(f"{self.folder}/").removesuffix(".php") or "index"
        with self.data.lock:
            self.request = request
            self.reader = self.data.logged_in(self.login_key())
            answer = getattr(self, f"serve_{script}")()
        return answer if isinstance(answer, Response) else self.page(answer)

    def add_post(self, topic_id, author_id, source):
        return self.data.add_post(topic_id, author_id, source)

    def number(self, name, default=0):
        return self.request.args.get(name, default, int)

    def document(self, head, body, status=200, body_id="seite"):
        markup = f'<html><head>{head}</head><body id="{body_id}">{body}</body></html>'
        return Response(markup, status, mimetype="text/html")

    def render(self, post):
        markup = html.escape(post.source, quote=False)
        if self.keeps_entities:
            markup = re.sub(r"&amp;(#\d+;)", r"&\1", markup)
        for pattern, replacement in _MARKUP:
            markup = re.sub(pattern, replacement, markup)
        return post.html or markup

    def checked_login(self):
        """The account, if the form's password is right and no captcha is due."""
        name = self.request.form["username"]
        account = self.data.account_named(name)
        if account and account.password == self.request.form["password"] and not self.captcha_due():
            return account
        self.wrong_logins[name] += 1
        return None

    def captcha_due(self):
        return self.wrong_logins[self.request.form.get("username")] >= MOST_WRONG_LOGINS

    def floods(self):
        last = self.reader.last_posted_at
        return last is not None and self.data.clock() - last < self.data.settings.flood_seconds

    def editable(self, post_id):
        post = self.data.posts.get(post_id)
        is_own = post and self.reader and post.author_id == self.reader.id
        return post if is_own and not self.data.topics[post.topic_id].locked else None

    def deliver(self, recipient):
        form = self.request.form
        self.data.add_message(self.reader.id, recipient.id, form["subject"], form["message"])

    def children(self, parent_id):
        parent_id = None if parent_id == CATEGORY_ID else parent_id
        return [each for each in self.data.sections.values() if each.parent_id == parent_id]

    def trail(self, section_id):
        if section_id == CATEGORY_ID:
            return [CATEGORY_ID]
        parent_id = self.data.sections[section_id].parent_id
        return [*(self.trail(parent_id) if parent_id else [CATEGORY_ID]), section_id]

    def posts_under(self, section_id):
        topics = (t for t in self.data.topics.values() if section_id in self.trail(t.section_id))
        posts = (post for topic in topics for post in self.data.posts_in(topic.id))
        return sorted(posts, key=lambda post: post.id)

    def topics_in(self, section_id):
        topics = (each for each in self.data.topics.values() if each.section_id == section_id)
        return sorted(topics, key=lambda topic: (not topic.pinned, -topic.last_post_id))


def in_pages(things, size):
    return [things[n * size : (n + 1) * size] for n in range(math.ceil(len(things) / size) or 1)]
