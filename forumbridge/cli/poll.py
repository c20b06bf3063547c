"""``forumbridge poll``: one round, for cron."""

import logging
from contextlib import closing

import click

from forumbridge.cli.board_config import load_board_config
from forumbridge.cli.console import start_logging, tell, wording
from forumbridge.home import Home
from forumbridge.language import Text
from forumbridge.worker.poller import Poller
from forumbridge.worker.status.health import Condition

_CHECK = Text("Ou lancez « forumbridge check ».", "Or run 'forumbridge check'.")


@click.command(help=wording("Fait un seul passage sur le forum.", "Run one round, then exit."))
@click.option(
    "--reread",
    is_flag=True,
    help=wording(
        "Relit aussi les messages récents, pour voir leurs modifications.",
        "Also read recent posts again, for edits.",
    ),
)
@click.pass_obj
def poll(home: Home, reread: bool) -> None:
    # Silent when all is well, since cron mails whatever is printed.
    start_logging(logging.ERROR)
    config = load_board_config(home)
    with closing(Poller(home)) as poller:
        problems = poller.poll(config, reread_recent=reread)
    health = poller.health
    if health.condition is Condition.WELL:
        return
    way_on = _CHECK if health.condition is Condition.SHUT_OUT else health.next_try(poller.clock())
    for text in filter(None, dict.fromkeys([*problems, health.cause, way_on])):
        tell(text)
    raise SystemExit(1)
