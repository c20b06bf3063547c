import re

import click
import pytest

from forumbridge import config
from forumbridge.cli import main
from forumbridge.config import parse_config
from tests.release import interface

# The targets of buttons that the page no longer has. No manual has named them.
GIVEN_UP = re.compile(r"gone: route POST /(alerts/left_aside/|scenes/\*$)")


def test_every_command_flag_key_route_and_tag_of_a_release_is_still_there(release, tmp_path):
    listed = (release / "interface.txt").read_text("utf-8")
    kinds = {line.split()[0] for line in listed.splitlines()}
    assert kinds == {"command", "key", "route", "tag", "required"}
    found = interface.breaks(listed, interface.listing(tmp_path))
    if breaks := [each for each in found if not GIVEN_UP.match(each)]:
        pytest.fail("\n".join([f"{len(breaks)} breaks of {release.name}:", *breaks]), False)


def test_what_is_lost_or_newly_required_is_named_and_what_is_added_is_not(tmp_path, monkeypatch):
    before = interface.listing(tmp_path)
    poll = main.get_command(click.Context(main), "poll")
    monkeypatch.setattr(poll, "params", [click.Option(["--board"], required=True)])
    monkeypatch.setitem(main.commands, "new", click.Command("new", params=[click.Argument(["a"])]))
    monkeypatch.delitem(config.KEYS, "forum.npc_ids")
    monkeypatch.setattr(interface, "REQUIRED_KEYS", ("language",))
    others = [tag for tag in interface.DEFINITIONS if tag.keyword.en != "loan"]
    monkeypatch.setattr(interface, "DEFINITIONS", others)

    breaks = interface.breaks(before + "route GET /old\n", interface.listing(tmp_path))
    assert {
        "gone: command forumbridge poll: --reread",
        "gone: key forum.npc_ids",
        "gone: route GET /old",
        "gone: tag prêt means loan",
        "newly required command forumbridge poll: --board VALUE",
        "newly required key language",
    } <= set(breaks)
    assert not [line for line in breaks if "forumbridge new" in line or "forum.url" in line]


def test_a_configuration_with_every_key_of_the_first_release_is_accepted():
    forum = {
        "engine": "phpbb",
        "url": "https://board.invalid",
        "username": "Holodé",
        "sections": [3, 7],
        "gm_ids": [2],
        "npc_ids": [],
        "start_after_post": 0,
        "poll_seconds": 1,
        "quiet_poll_seconds": 86_400,
        "request_gap_seconds": 0.5,
        "resend_after_seconds": 0,
        "max_reply_bytes": 500,
        "allow_plain_http": True,
    }
    document = {
        "language": "en",
        "forum": forum,
        "house_rules": {"tie_succeeds": True, "first_aid_revives": True},
        "theme": {"author": ".a", "body": ".b", "signature": "", "entities_escape": False},
        "alerts": {"webhook_url": "https://chat.invalid/hook"},
        "admin": {"public_pages": True},
    }
    for engine in ("forumactif", "phpbb", "mybb"):
        config = parse_config(document | {"forum": forum | {"engine": engine}})
        assert (config.forum.engine, config.theme.body) == (engine, ".b")
