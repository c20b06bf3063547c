"""``forumbridge demo``: the practice forum, with the bot and the admin page pointed at it."""

import logging
import secrets
from contextlib import closing

import click

from forumbridge.admin import create_app
from forumbridge.admin.web.credentials import set_password
from forumbridge.background import announced, practice_home
from forumbridge.button.script import board_script
from forumbridge.cli.console import start_logging, wording
from forumbridge.cli.servers import address_of, listen_near, poll_until_stopped, serve_in_background
from forumbridge.cli.service import ADMIN_PORT
from forumbridge.config import update_config
from forumbridge.file_system import write_private
from forumbridge.game.cheat_sheet import cheat_sections
from forumbridge.game.files.sheet_import import import_sheets
from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.home import Home
from forumbridge.language import Language, Text
from forumbridge.phrases import phrase
from forumbridge.practice.app import create_app as create_forum
from forumbridge.practice.board import PracticeBoard
from forumbridge.practice.other_games import GAMES
from forumbridge.practice.sample import load_sample, sample_rulebook
from forumbridge.practice.story import EXAMPLE_TAGS
from forumbridge.rulebook import presets
from forumbridge.rulebook.loading import preset
from forumbridge.worker.campaign import offline_game
from forumbridge.worker.connection import offline_board
from forumbridge.worker.poller import Poller
from forumbridge.worker.schedule import Schedule
from storage import progress

LOOPBACK = "127.0.0.1"


@click.command(help=wording("Start a practice forum, with the bot and its admin page."))
@click.option("--language", type=click.Choice(["fr", "en"]), help=wording("At first: fr."))
@click.option(
    "--rulebook",
    type=click.Choice(presets.NAMES),
    default=presets.DEFAULT,
    help=wording("The game to try."),
)
@click.pass_obj
def demo(campaign_home: Home, language: str | None, rulebook: str = presets.DEFAULT) -> None:

    start_logging(logging.WARNING)
    home = practice_home(campaign_home)
    game = GAMES.get(rulebook)
    if game:
        home = Home(home.path.with_name(f"{home.path.name}-{rulebook}"), reads_environment=False)
    home.create()
    admin_listener = listen_near(LOOPBACK, ADMIN_PORT)
    forum_listener = listen_near(LOOPBACK, ADMIN_PORT + 1)
    admin_url, forum_url = address_of(admin_listener), address_of(forum_listener)
    board = PracticeBoard(home.path / "practice-forum.json")
    examples = tuple(
        (e.purpose, e.tag) for tag in cheat_sections(preset(rulebook)) for e in tag.examples
    )
    sample = load_sample(board, Language(language or Language.FR), game, examples, not game)
    is_new = not home.config_file.exists()
    write_private(home.password_file, sample.bot_password)
    with closing(home.open_database()) as db:
        if is_new:
            text = presets.preset_text(rulebook) if game else sample_rulebook()
            adopt_rulebook(offline_game(db), "demo", text)
            import_sheets(offline_game(db), sample.party_csv, "demo")
        # The port may differ from last time, but the board is the same.
        progress.update(db, board_url=forum_url)
    first_settings = {
        "forum.engine": "forumactif",
        "forum.username": sample.bot_username,
        "forum.sections": sample.sections,
        "forum.gm_ids": sample.gm_ids,
        "forum.npc_ids": sample.npc_ids,
        "forum.start_after_post": max(board.posts, default=0),
        "forum.poll_seconds": 1,
        "forum.quiet_poll_seconds": 1,
        "forum.request_gap_seconds": 0,
        "sync.sheets_topic": sample.sheets_topic,
        "sync.profile": sample.profile_fields,
        "sync.private_word": True,
    }
    changes = {"language": language} if language else {}
    config = update_config(
        home, changes | {"forum.url": forum_url} | (first_settings if is_new else {})
    )
    with board.changing(), closing(offline_board(home, config)) as links:
        board.settings.script = board_script(config, links)
    password = secrets.token_hex(5)
    set_password(home, password)
    schedule = Schedule(Poller(home))
    serve_in_background(create_forum(board, f"{admin_url}/"), forum_listener)
    serve_in_background(create_app(home, schedule), admin_listener)
    tag = game.first_tag if game else EXAMPLE_TAGS[0]
    click.echo(_welcome(forum_url, admin_url, password, tag).say(config.language))
    with announced(home, admin_url) as presence:
        poll_until_stopped(schedule, presence)


def _welcome(forum_url: str, admin_url: str, password: str, tag: Text) -> Text:
    return phrase(
        "Practice forum: {forum_url}/\nAdmin page:     {admin_url}/  (password: {password})\nIn a "
        "topic, post as the GM: {tag}\nCtrl+C to stop.",
        forum_url=forum_url,
        admin_url=admin_url,
        password=password,
        tag=tag,
    )
