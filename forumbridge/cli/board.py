"""The commands that read the board: ``poll``, ``check`` and ``read``."""

import json
import logging
from contextlib import closing
from pathlib import Path

import click

from forumbridge.button.script import board_script
from forumbridge.cli.console import language, show, start_logging, tell, wording
from forumbridge.config import Config, load_config
from forumbridge.errors import ConfigError
from forumbridge.failures import EXPECTED
from forumbridge.forum.board import Post, Theme
from forumbridge.forum.diagnosis.connection import Step, unreadable_page
from forumbridge.forum.engines import read_saved_page
from forumbridge.forum.http.site import PLAIN_HTTP, Site
from forumbridge.forum.http.tokens import mask_tokens
from forumbridge.game.posts.resolving import tags_in
from forumbridge.home import Home
from forumbridge.language import Language
from forumbridge.phrases import phrase
from forumbridge.worker.checkup import run_checkup
from forumbridge.worker.connection import offline_board
from forumbridge.worker.health import BotState
from forumbridge.worker.poller import Poller


def load_board_config(home: Home) -> Config:
    """Load the settings and refuse plain HTTP. ``serve`` does not, so its page can mend that."""
    config = load_config(home)
    if Site(config.forum.url).exposes_passwords and not config.forum.allow_plain_http:
        raise ConfigError(PLAIN_HTTP, "forum.url")
    return config


_CHECK = phrase("Or run 'forumbridge check'.")


@click.command(help=wording("Run one round, then exit."))
@click.option("--reread", is_flag=True, help=wording("Also read recent posts again, for edits."))
@click.pass_obj
def poll(home: Home, reread: bool) -> None:
    # Silent when all is well, since cron mails whatever is printed.
    start_logging(logging.ERROR)
    config = load_board_config(home)
    with closing(Poller(home)) as poller:
        problems = poller.poll(config, reread_recent=reread)
    health = poller.health
    if health.condition is BotState.WELL:
        return
    way_on = _CHECK if health.condition is BotState.SHUT_OUT else health.next_try(poller.clock())
    for text in filter(None, dict.fromkeys([*problems, health.cause, way_on])):
        tell(text)
    raise SystemExit(1)


@click.command(help=wording("Test the configuration against the forum, step by step."))
@click.option(
    "--post",
    "topic_id",
    metavar="TOPIC",
    type=click.IntRange(min=1),
    help=wording(
        "Also post a test message in the topic of that number, and learn the theme from it."
    ),
)
@click.option(
    "--save-page",
    type=click.Path(dir_okay=False, path_type=Path),
    help=wording("Save the page that could not be read, with tokens masked, for a bug report."),
)
@click.pass_obj
def check(home: Home, topic_id: int | None, save_page: Path | None) -> None:
    steps = run_checkup(home, load_board_config(home), topic_id)
    for step in steps:
        _report(step)
    page = unreadable_page(steps)
    if save_page and page:
        save_page.write_bytes(mask_tokens(page))
        tell(phrase("Page saved to {save_page}.", save_page=str(save_page)))
    if not all(step.passed for step in steps):
        raise SystemExit(1)


def _report(step: Step) -> None:
    verdict = phrase("OK    ") if step.passed else phrase("FAILED")
    text = verdict + step.title
    if step.detail:
        text = phrase("{text}\n       {detail}", text=text, detail=step.detail)
    (show if step.passed else tell)(text)


_NO_TAG = phrase("(no tag)")
_INFERRED = phrase(
    "The theme is unknown, so authors and texts are inferred from the page's structure. On the "
    "board, the bot has them confirmed before it runs a tag."
)


@click.command(help=wording("Show the posts and tags in a saved topic page."))
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help=wording("As JSON."))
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
    """Return the theme that the bot has learnt, if any: the command needs no configuration."""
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


@click.command(help=wording("Print the dice button's script, to paste into the board."))
@click.pass_obj
def script(home: Home) -> None:
    config = load_config(home)
    with closing(offline_board(home, config)) as board:
        click.echo(board_script(config, board), nl=False)
