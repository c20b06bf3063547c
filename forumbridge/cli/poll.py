"""``forumbridge poll``: one round, for cron."""

import atexit
import gc
import logging
from contextlib import closing

import click

from forumbridge.cli.board_config import load_board_config
from forumbridge.cli.console import start_logging, tell, wording
from forumbridge.home import Home
from forumbridge.worker.poller import Poller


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
    # Spares the collections at exit, a tenth of the time of a poll with nothing to do.
    atexit.register(gc.freeze)
    config = load_board_config(home)
    with closing(Poller(home)) as poller:
        problems = poller.poll(config, reread_recent=reread)
    for problem in dict.fromkeys(problems):
        tell(problem)
    if problems:
        raise SystemExit(1)
