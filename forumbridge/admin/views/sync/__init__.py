"""What the bot keeps up to date on the board: its settings, and the private word."""

from flask import Blueprint

from forumbridge.admin.views.sync import fields, options, private_word
from forumbridge.forum.member_fields import Place

blueprint = Blueprint("sync", __name__)

_PLACE = f"/settings/sync/<any({', '.join(Place)}):place>"
blueprint.add_url_rule("/settings/sync", "index", options.show, methods=["GET", "POST"])
blueprint.add_url_rule("/settings/sync/check", "check", options.check_again, methods=["POST"])
blueprint.add_url_rule(_PLACE, "fields", fields.show, methods=["GET", "POST"])
blueprint.add_url_rule(f"{_PLACE}/read", "read_fields", fields.read_again, methods=["POST"])
blueprint.add_url_rule(f"{_PLACE}/resume", "resume", fields.resume, methods=["POST"])
blueprint.add_url_rule("/private-word", "private_word", private_word.send, methods=["POST"])
blueprint.add_app_template_global(private_word.offer, "private_word_offer")
