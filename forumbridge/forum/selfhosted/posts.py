"""Cuts a topic page into posts, and reads each one's author and words."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from bs4 import Tag

from forumbridge.forum import bounds
from forumbridge.forum.board import Post, Theme
from forumbridge.forum.http.page import Page
from forumbridge.forum.markup.scan import Node, scan
from forumbridge.forum.markup.soup import parse, read_words, select, select_first
from forumbridge.forum.markup.tree import PastBounds
from forumbridge.forum.markup.words import Attributes
from forumbridge.forum.selfhosted.links import IdReader
from forumbridge.language import Text

# Shows as nothing, and keeps a bracket from opening BBCode.
ZERO_WIDTH_SPACE = "\u200b"

NO_POST = Text("Aucun message n'y a été reconnu.", "No post was recognised on it.")
_TOO_MANY_POSTS = Text("Elle compte trop de messages.", "It holds too many posts.")
_NO_AUTHOR = Text(
    "L'auteur du message est introuvable. Donnez son sélecteur (author) dans [theme].",
    "The post's author was not found. Give its selector (author) in [theme].",
)
_NO_BODY = Text(
    "Le texte du message est introuvable. Donnez son sélecteur (body) dans [theme].",
    "The post's text was not found. Give its selector (body) in [theme].",
)


@dataclass(frozen=True)
class PostLayout:
    """Where one program puts the parts of a post."""

    # Matches the ``id`` of a post's outer element, with the post's own id as its group.
    marker: re.Pattern[str]
    author: str
    body: str
    account_id: IdReader
    # Deleted, or waiting for approval: shown to some accounts, yet no part of the topic.
    is_withheld: Callable[[Node], bool]
    smiley: Callable[[Attributes], str]

    def read_saved(self, page: bytes, theme: Theme) -> tuple[Post, ...]:
        saved = Page(page)
        if posts := self.read(saved, scan(saved.text), theme):
            return posts
        raise saved.unreadable(NO_POST)

    def find(self, root: Node) -> dict[Node, int]:
        """Each post's element and id, in page order."""
        marked = ((node, self._id_of(node)) for node in root.find_all())
        return {node: post_id for node, post_id in marked if post_id}

    def is_in_post(self, node: Node) -> bool:
        return any(self._id_of(each) for each in node.ancestors())

    def read(self, page: Page, root: Node, theme: Theme) -> tuple[Post, ...]:
        """Empty only if every post of the page is withheld."""
        found = self.find(root)
        if not 0 < len(found) <= bounds.MAX_POSTS_A_PAGE:
            raise page.unreadable(_TOO_MANY_POSTS if found else NO_POST)
        # Each stops where the next starts, so that an unclosed element swallows no one's words.
        ends = [node.start for node in list(found)[1:]] + [len(page.text)]
        posts = tuple(
            self.read_one(post_id, page.text[node.start : min(node.end, end)], theme)
            for (node, post_id), end in zip(found.items(), ends, strict=True)
            if not self.is_withheld(node)
        )
        for missing in (_NO_BODY, _NO_AUTHOR):
            if posts and all(post.fault == missing for post in posts):
                raise page.unreadable(missing)
        return posts

    def read_one(self, post_id: int, markup: str, theme: Theme) -> Post:
        try:
            post = parse(markup)
        except PastBounds as error:
            return Post(post_id, "", None, "", fault=error.text)
        body = select_first(post, theme.body or self.body)
        if body is None:
            return Post(post_id, "", None, "", fault=_NO_BODY)
        # Taken out first, so that nothing in it can pass for the author.
        body.extract()
        author = next(
            (tag for tag in select(post, theme.author or self.author) if _name(tag)), None
        )
        if author is None:
            return Post(post_id, "", None, "", fault=_NO_AUTHOR)
        signatures = select(body, theme.signature) if theme.signature else []
        words = read_words(body, signatures, self.smiley)
        text = words.text.replace(ZERO_WIDTH_SPACE, "")
        author_id = self._author_id(author)
        return Post(post_id, _name(author), author_id, text, words.has_quote, words.breaks_quotes)

    def _id_of(self, node: Node) -> int | None:
        marked = "id" in node.source and self.marker.fullmatch(node.get("id"))
        return int(marked[1]) if marked else None

    def _author_id(self, author: Tag) -> int | None:
        around = [author, *author.find_all("a"), *author.find_parents("a")]
        ids = (self.account_id(str(tag.get("href", ""))) for tag in around)
        return next((account_id for account_id in ids if account_id), None)


def _name(tag: Tag) -> str:
    return " ".join(tag.get_text().split())
