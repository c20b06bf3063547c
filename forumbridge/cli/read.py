"""``forumbridge read``: what the bot sees in a saved topic page."""

import json
from pathlib import Path

import click

from forumbridge.cli.console import language, tell, wording
from forumbridge.config import load_config
from forumbridge.failures import EXPECTED
from forumbridge.forum.board import Post, Theme
from forumbridge.forum.engines import read_saved_page
from forumbridge.game.posts.resolving import tags_in
from forumbridge.home import Home
from forumbridge.language import Language, Text

_NO_TAG = Text("(aucune balise)", "(no tag)")
_INFERRED = Text(
    "Thème inconnu : les auteurs et les textes sont déduits de la structure de la page. Sur le "
    "forum, le bot les fait confirmer avant de lancer une balise.",
    "The theme is unknown, so authors and texts are inferred from the page's structure. On the "
    "board, the bot has them confirmed before it runs a tag.",
)


@click.command(
    help=wording(
        "Montre les messages et les balises d'une page de sujet enregistrée.",
        "Show the posts and tags in a saved topic page.",
    )
)
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help=wording("En JSON.", "As JSON."))
@click.pass_obj
def read(home: Home, file: Path, as_json: bool) -> None:
    engine, posts = read_saved_page(file.read_bytes(), _theme(home))
    if any(post.inferred for post in posts):
        tell(_INFERRED)
    if as_json:
        document = {"engine": engine, "posts": [_as_json(post) for post in posts]}
        click.echo(json.dumps(document, ensure_ascii=False, indent=2))
    else:
        reader = language()
        click.echo("\n\n".join([engine, *(_as_text(post, reader) for post in posts)]))


def _theme(home: Home) -> Theme:
    """What the bot has learnt, if anything: the command needs no configuration."""
    try:
        return load_config(home).theme
    except EXPECTED:
        return Theme()


def _as_json(post: Post) -> dict[str, object]:
    fields = {"id": post.id, "author": post.author, "author_id": post.author_id, "text": post.text}
    fault = {"fault": post.fault.en} if post.fault else {}
    inferred = {"inferred": True} if post.inferred else {}
    return {**fields, "tags": list(tags_in(post.text)), **fault, **inferred}


def _as_text(post: Post, reader: Language) -> str:
    account = f" (u{post.author_id})" if post.author_id else ""
    words = post.fault.say(reader) if post.fault else post.text
    lines = [f"#{post.id} {post.author}{account}"]
    lines += [f"  | {text}" for text in words.splitlines() if text.strip()]
    lines += [f"  > {' '.join(tag.split())}" for tag in tags_in(post.text) or [_NO_TAG.say(reader)]]
    # A post must not be able to drive the terminal.
    return "\n".join("".join(c if c.isprintable() else " " for c in text) for text in lines)
