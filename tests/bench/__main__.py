"""``python -m tests.bench [NAME ...]``"""

import logging
import os
import platform

import click

from tests.bench import (
    button,
    export,
    in_step,
    load,
    pages,
    play,
    reading,
    rulebooks,
    service,
    speed,
)

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        load.idle,
        load.answering,
        reading.a_real_sized_page,
        speed.against_the_minimal_script,
        speed.in_an_old_campaign,
        play.among_many_topics,
        play.in_a_long_fight,
        play.npcs_in_many_topics,
        play.worst_post_of_a_player,
        button.dice_button,
        rulebooks.under_the_largest_rulebook,
        rulebooks.odds_of_a_check,
        service.post_to_reply,
        in_step.board_in_step,
        load.quiet_day,
        speed.catching_up,
        pages.admin_pages,
        service.memory,
        export.export_memory,
    )
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
def main(names):
    click.echo(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    missed = 0
    logging.disable(logging.WARNING)
    for name in names or BENCHMARKS:
        for figure in BENCHMARKS[name]():
            missed += figure.value > figure.most
            verdict = "ok    " if figure.value <= figure.most else "MISSED"
            value = f"{round(figure.value, 2):g} (at most {figure.most:g})"
            click.echo(f"{verdict} {figure.measure}: {value} {figure.detail}")
    raise SystemExit(missed > 0)


main()
