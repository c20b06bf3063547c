"""``python -m tests.soak``"""

import tempfile
import time
from pathlib import Path

import click

from tests.soak.run import soak


@click.command()
@click.option("--seed", default=1, show_default=True)
@click.option("--posts", default=1000, show_default=True)
@click.option("--kills", default=200, show_default=True)
@click.option("--without-read-back", is_flag=True, help="Shows that the soak can fail.")
def main(seed, posts, kills, without_read_back):
    folder, began = Path(tempfile.mkdtemp(prefix="soak-")), time.monotonic()
    outcome = soak(folder, seed, posts, kills, read_back=not without_read_back)
    audit = outcome.audit
    click.echo(", ".join(f"{name} {count}" for name, count in sorted(outcome.mishaps.items())))
    click.echo(", ".join(f"{count} {name}" for name, count in sorted(outcome.deeds.items())))
    click.echo(
        f"Seed {seed}: {outcome.posts} posts, {audit.dice} dice (checksum {audit.dice_checksum}), "
        f"{outcome.kills} kills, "
        f"{sum(outcome.mishaps.values())} mishaps, {time.monotonic() - began:.0f} s.\n"
        f"{audit.lost} lost, {audit.doubled} doubled, {audit.changed_dice} changed dice, "
        f"{audit.renumbered} renumbered, "
        f"{outcome.tracebacks} tracebacks. The sheets "
        f"{'equal' if audit.same_sheets else 'DIFFER FROM'} the offline replay.\n"
        f"Out of step on the board: {', '.join(outcome.differences) or 'nothing'}.\n"
        f"The home and its log are in {folder}."
    )
    raise SystemExit(not audit.passed or outcome.tracebacks > 0 or bool(outcome.differences))


main()
