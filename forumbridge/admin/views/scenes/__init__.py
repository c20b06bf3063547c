"""The Scene page of each active topic, and the players' requests."""

from flask import Blueprint

from forumbridge.admin.views.scenes import listing, requests, scene
from forumbridge.config.keys import LARGEST_ID

blueprint = Blueprint("scenes", __name__, url_prefix="/scenes")

_ID = f"int(max={LARGEST_ID})"
_REQUEST = f"/requests/<{_ID}:post_id>/<{_ID}:place>"

blueprint.add_url_rule("", view_func=listing.index)
blueprint.add_url_rule(f"/<{_ID}:topic_id>", view_func=scene.show, methods=["GET", "POST"])
blueprint.add_url_rule(f"{_REQUEST}/play", view_func=requests.play, methods=["POST"])
blueprint.add_url_rule(f"{_REQUEST}/decline", view_func=requests.decline, methods=["POST"])
