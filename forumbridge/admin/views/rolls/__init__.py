"""The roll log, rolling from the page, and amending a roll."""

from flask import Blueprint

from forumbridge.admin.views.rolls import amending, log, rolling
from forumbridge.config.keys import LARGEST_ID

blueprint = Blueprint("rolls", __name__, url_prefix="/rolls")

_ROLL = f"/<int(max={LARGEST_ID}):number>"

blueprint.add_url_rule("", view_func=log.index)
blueprint.add_url_rule(_ROLL, view_func=log.roll)
blueprint.add_url_rule("/new", view_func=rolling.new, methods=["GET", "POST"])
blueprint.add_url_rule(f"{_ROLL}/correct", view_func=amending.correct, methods=["GET", "POST"])
blueprint.add_url_rule(f"{_ROLL}/void", view_func=amending.void, methods=["GET", "POST"])
blueprint.add_url_rule(f"{_ROLL}/reveal", view_func=amending.reveal, methods=["GET", "POST"])
