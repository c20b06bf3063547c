"""Finds the topics of a listing from its links, whatever the style."""

import re
from dataclasses import dataclass
from itertools import islice, takewhile

from forumbridge.forum.board import TopicLink
from forumbridge.forum.markup.nodes import Node
from forumbridge.forum.sections import digest
from forumbridge.forum.selfhosted.links import IdsUnder, LinkKinds, links, plain_links

_ROWS = ("li", "tr")


@dataclass(frozen=True)
class ListedTopic:
    id: int
    title: Node
    row: Node
    # The row's link to the topic's last post.
    last_link: Node | None

    def is_marked(self, pattern: str) -> bool:
        """Styles name a row's kind in a class or an icon's file, mostly by the stock word."""
        nodes = (self.row, *self.row.find_all())
        return any(re.search(pattern, f"{x.get('class')} {x.get('src')}") for x in nodes)

    def to_look_up(self, address: str, replies: int | None, *, pinned: bool) -> TopicLink:
        words = self.row.text
        if views := self.row.find(class_="views"):
            words = words.replace(views.text, "")
        stamp = digest([words if replies is None else ""])
        is_global = self.is_marked("global")
        return TopicLink(self.id, self.title.text, address, stamp, replies, pinned, is_global)


def listed_topics(root: Node, kinds: LinkKinds) -> list[ListedTopic]:
    """List the topics in order. With no last-post link, some may be a menu's or a widget's."""
    titles = [(id_, link) for id_, link in plain_links(root, kinds.topic_id) if link.text]
    topics, sections = IdsUnder(titles), IdsUnder(plain_links(root, kinds.section_id))
    last_posts = IdsUnder(links(root, kinds.last_post))

    def listed(topic_id: int, title: Node) -> ListedTopic:
        around = list(takewhile(lambda node: len(topics(node)) == 1, title.ancestors()))
        # A section's row links to its last topic, after its own title.
        own = [x for x in around if all(y.order > title.order for y in sections(x).values())]
        linked = [node for node in own if last_posts(node)]
        rows = [node for node in linked or own if node.name in _ROWS]
        row = [*rows, *linked, *own[::-1], title][0]
        last_links = [link for _, link in links(row, kinds.last_post)]
        return ListedTopic(topic_id, title, row, last_links[-1] if last_links else None)

    found = [listed(*each) for each in titles]
    looks = {_look(topic.title) for topic in found if topic.last_link}
    kept: dict[int, ListedTopic] = {}
    for topic in found:
        if topic.last_link or not looks or _look(topic.title) in looks:
            first = kept.setdefault(topic.id, topic)
            if topic.last_link and not first.last_link:
                del kept[topic.id]
                kept[topic.id] = topic
    return list(kept.values())


def _look(title: Node) -> tuple[str, ...]:
    """Return a key that is the same for all the titles of one listing."""
    return (*title.get("class").split()[:1], *(x.name for x in islice(title.ancestors(), 3)))
