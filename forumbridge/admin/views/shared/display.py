"""What the templates need to show the game: its words, its numbers and links to the board."""

from enum import StrEnum

from flask import Blueprint, request, url_for
from flask.blueprints import BlueprintSetupState

from forumbridge.admin.web import context
from forumbridge.admin.web.translation import say
from forumbridge.game.text import vocabulary
from forumbridge.game.text.folding import fold
from forumbridge.game.text.phrases import as_text
from forumbridge.game.wording.history import change_text, history_line
from forumbridge.game.wording.rolls import EVENTS, roll_title, threshold_breakdown
from forumbridge.language import Text
from rules.progression import xp_for_level
from rules.sheet import Tally
from rules.skills import Attribute, Skill
from storage.origins import Origin

blueprint = Blueprint("game_display", __name__)

_FILTERS = ("show", "name", "character_id", "skill", "outcome", "topic_id")
_WORDS: dict[StrEnum, Text] = {
    member: word
    for words in (
        vocabulary.FIELDS,
        vocabulary.OUTCOMES,
        vocabulary.CONDITIONS,
        vocabulary.KINDS,
        EVENTS,
    )
    for member, word in words.items()
}


@blueprint.record_once
def _install(state: BlueprintSetupState) -> None:
    environment = state.app.jinja_env
    environment.filters.update(
        word=lambda member: say(_WORDS[member]),
        figure=lambda number: say(as_text(number)),
        change=lambda change: say(change_text(change)),
        working=lambda terms: say(threshold_breakdown(terms)),
        roll_title=lambda number: say(roll_title(number)),
    )
    environment.globals.update(
        Attribute=Attribute,
        Tally=Tally,
        skills_by_name=lambda: sorted(Skill, key=lambda skill: fold(say(_WORDS[skill]))),
        history_line=history_line,
        xp_for_level=xp_for_level,
        post_url_of=post_url_of,
        same_list=same_list,
    )


def post_url_of(origin: Origin) -> str | None:
    if origin.post_id and origin.topic_id and context.config():
        return context.campaign().board.post_url(origin.topic_id, origin.post_id)
    return None


def same_list(**place: int | None) -> str:
    """This page with its filters, at another place in its list."""
    assert request.endpoint
    kept = {name: value for name, value in request.args.items() if name in _FILTERS and value}
    return url_for(request.endpoint, **(kept | place | (request.view_args or {})))  # type: ignore[arg-type]
