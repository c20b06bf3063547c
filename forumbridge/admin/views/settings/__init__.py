"""The settings. Set-up shows some of the same views, one after the other."""

from flask import Blueprint, render_template

from forumbridge.admin.views.settings import (
    accounts,
    backup,
    board,
    checkup,
    options,
    replies,
    sections,
)
from forumbridge.admin.web import context
from forumbridge.button.script import board_script
from storage import board_names

blueprint = Blueprint("settings", __name__, url_prefix="/settings")


def add_board_pages(to: Blueprint) -> None:
    """Add the pages that the settings share with set-up."""
    for name, view in (
        ("board", board.show),
        ("sections", sections.show),
        ("accounts", accounts.show),
        ("checkup", checkup.show),
    ):
        to.add_url_rule(f"/{name}", name, view, methods=["GET", "POST"])
    to.add_url_rule("/sections/read", "read_sections", sections.read_again, methods=["POST"])
    to.add_url_rule("/accounts/remove", "remove_account", accounts.remove, methods=["POST"])
    to.add_url_rule("/accounts/read", "read_names", accounts.read_names, methods=["POST"])
    to.add_url_rule("/checkup/page", "unreadable_page", checkup.download_page)


@blueprint.get("/button")
def button() -> str:
    campaign = context.campaign()
    return render_template(
        "settings/button.html",
        config=campaign.config,
        script=board_script(campaign.config, campaign.board),
    )


@blueprint.get("")
def index() -> str:
    config, names = context.campaign().config, board_names.accounts(context.database())
    return render_template(
        "settings/index.html",
        config=config,
        look=replies.LOOKS[config.replies.style],
        sections=[
            each.name for each in sections.listed(config) if each.id in config.forum.sections
        ],
        accounts=[accounts.name_of(i, names) for i in config.forum.trusted_ids],
    )


add_board_pages(blueprint)
blueprint.add_url_rule(
    f"/<any({', '.join(options.FORMS)}):subject>", "options", options.show, methods=["GET", "POST"]
)
blueprint.add_url_rule("/replies", "replies", replies.show, methods=["GET", "POST"])
blueprint.add_url_rule("/password", "password", options.change_password, methods=["GET", "POST"])
blueprint.add_url_rule("/backup", "backup", backup.download)
