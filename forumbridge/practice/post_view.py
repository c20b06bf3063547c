"""A post as the post template sees it."""

from collections.abc import Collection
from dataclasses import dataclass

from markupsafe import Markup

from forumbridge.phrases import phrase
from forumbridge.practice.bbcode import Renderer
from forumbridge.practice.pages import date_of, link_to_post, post_template, say
from forumbridge.practice.records import Account, Post, Topic
from forumbridge.practice.visit import current_visit


@dataclass(frozen=True)
class PostView:
    """An address is empty where the reader gets no such link. The advert has the id 0."""

    id: int
    author: str
    body: Markup
    author_id: int = 0
    profile_url: str = ""
    rank: str = ""
    signature: str = ""
    title: str = ""
    url: str = ""
    date: str = ""
    edited: bool = False
    quote_url: str = ""
    edit_url: str = ""
    delete_url: str = ""


def may_post_in(member: Account, section_id: int) -> bool:
    return member.moderator or not current_visit().board.sections[section_id].read_only


def may_reply(member: Account | None, topic: Topic) -> bool:
    if member is None:
        return False
    return may_post_in(member, topic.section_id) and (member.moderator or not topic.locked)


def may_change(member: Account | None, topic: Topic, post: Post) -> bool:
    if member is None:
        return False
    board = current_visit().board
    limit = board.settings.edit_seconds
    in_time = limit is None or board.clock() - post.posted_at < limit
    return member.moderator or (member.id == post.author_id and in_time and not topic.locked)


def rendered(source: str, seed: int = 0, disabled: Collection[str] = ()) -> Markup:
    """``disabled`` names the boxes of the full form that were ticked."""
    visit = current_visit()
    renderer = Renderer(
        visit.language,
        visit.board.settings.raw_html and "disable_html" not in disabled,
        visit.board.account_named,
        bbcode="disable_bbcode" not in disabled,
        smileys="disable_smilies" not in disabled,
    )
    return Markup(renderer.render(source, seed))


def review(topic: Topic) -> list[PostView]:
    """The latest posts, newest first, as the full form shows them below itself."""
    board = current_visit().board
    latest = topic.post_ids[-board.settings.posts_per_page :]
    return [_view(topic, board.posts[number]) for number in reversed(latest)]


def posts_markup(topic: Topic, post_ids: list[int], *, with_advert: bool = False) -> Markup:
    board = current_visit().board
    views = [_view(topic, board.posts[number]) for number in post_ids]
    if with_advert:
        views.insert(1, _advert())
    template = post_template(board.settings.post_template)
    return Markup("\n".join(template.render(post=view) for view in views))


def _view(topic: Topic, post: Post) -> PostView:
    visit = current_visit()
    member, author = visit.member, visit.board.accounts[post.author_id]
    action = f"/post?p={post.id}&mode="
    changeable = may_change(member, topic, post)
    return PostView(
        id=post.id,
        author=author.name,
        body=rendered(post.source, post.id, post.disabled)
        if post.html is None
        else Markup(post.html),
        author_id=author.id,
        profile_url=f"/u{author.id}" if member else "",
        rank=author.rank,
        signature=rendered(author.signature),
        title=topic.title if post.id == topic.post_ids[0] else f"Re: {topic.title}",
        url=link_to_post(topic, post.id),
        date=date_of(post),
        edited=post.edited,
        quote_url=action + "quote" if may_reply(member, topic) else "",
        edit_url=action + "editpost" if changeable else "",
        delete_url=action + "delete" if changeable else "",
    )


def _advert() -> PostView:
    slogan = say(phrase("Second-hand droids, hardly ever blown up."))
    return PostView(0, say(phrase("Sponsored content")), Markup.escape(slogan))
