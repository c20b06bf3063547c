"""The ``forumbridge`` command."""

import argparse
from pathlib import Path
from typing import Any

import click

from forumbridge.cli import board, demo, files, rulebook, service
from forumbridge.cli.console import prepare_streams, tell, wording
from forumbridge.errors import ConfigError
from forumbridge.failures import EXPECTED, explain
from forumbridge.home import Home

_COMMANDS = (
    *(demo.demo, service.open_, service.stop, service.serve, board.poll, board.check, board.read),
    *(rulebook.rulebook, files.import_, files.export, files.backup, files.restore),
    *(board.script, service.reset_password),
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        """A failure that is no bug ends with its message, and without a traceback."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except EXPECTED as error:
            tell(explain(error))
            ctx.exit(2 if isinstance(error, ConfigError) else 1)


@click.group(
    cls=_Commands,
    commands=_COMMANDS,
    help=wording("The game master's assistant for play-by-post forums."),
)
@click.option(
    "--home",
    envvar="FORUMBRIDGE_HOME",
    type=click.Path(file_okay=False, path_type=Path),
    help=wording("The campaign's folder."),
)
@click.version_option(package_name="forumbridge")
@click.pass_context
def main(ctx: click.Context, home: Path | None) -> None:
    prepare_streams()
    ctx.obj = Home(home.expanduser()) if home else Home.default()


def launch_service() -> None:
    """Run ``serve``, with ``--home`` allowed among its options."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--home")
    known, others = parser.parse_known_args()
    home = ["--home", known.home] if known.home else []
    main([*home, "serve", *others], prog_name="forumbridge")
