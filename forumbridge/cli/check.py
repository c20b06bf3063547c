"""``forumbridge check``: the configuration against the board, step by step."""

from pathlib import Path

import click

from forumbridge.cli.board_config import load_board_config
from forumbridge.cli.console import show, tell, wording
from forumbridge.forum.diagnosis.step import Step, unreadable_page
from forumbridge.forum.http.tokens import mask_tokens
from forumbridge.home import Home
from forumbridge.language import Text
from forumbridge.worker.gm.checkup import run_checkup


@click.command(
    help=wording(
        "Vérifie la configuration sur le forum, étape par étape.",
        "Test the configuration against the forum, step by step.",
    )
)
@click.option(
    "--post",
    "topic_id",
    metavar="TOPIC",
    type=click.IntRange(min=1),
    help=wording(
        "Publie aussi un message de test dans le sujet de ce numéro, et apprend le thème.",
        "Also post a test message in the topic of that number, and learn the theme from it.",
    ),
)
@click.option(
    "--save-page",
    type=click.Path(dir_okay=False, path_type=Path),
    help=wording(
        "Enregistre la page illisible, jetons masqués, pour un rapport de bogue.",
        "Save the page that could not be read, with tokens masked, for a bug report.",
    ),
)
@click.pass_obj
def check(home: Home, topic_id: int | None, save_page: Path | None) -> None:
    steps = run_checkup(home, load_board_config(home), topic_id)
    for step in steps:
        _report(step)
    page = unreadable_page(steps)
    if save_page and page:
        save_page.write_bytes(mask_tokens(page))
        tell(Text(f"Page enregistrée dans {save_page}.", f"Page saved to {save_page}."))
    if not all(step.passed for step in steps):
        raise SystemExit(1)


def _report(step: Step) -> None:
    verdict = Text("OK    ", "OK    ") if step.passed else Text("ÉCHEC ", "FAILED")
    text = verdict + step.title
    if step.detail:
        text = Text(f"{text.fr}\n       {step.detail.fr}", f"{text.en}\n       {step.detail.en}")
    (show if step.passed else tell)(text)
