"""What the templates need to show the game: its words, its numbers and links to the board."""

from urllib.parse import urlsplit

from flask import Blueprint, request, url_for
from flask.blueprints import BlueprintSetupState

from forumbridge.admin.web import context, guard
from forumbridge.admin.web.gm import can_tell_topic
from forumbridge.admin.web.translation import say
from forumbridge.folding import fold
from forumbridge.game import vocabulary
from forumbridge.game.features.gauges import state_name
from forumbridge.game.features.history import change_text, history_line
from forumbridge.game.features.inventory import holdings
from forumbridge.game.features.money import amount_of_money
from forumbridge.game.features.rolls.contests import beaten_by
from forumbridge.game.features.rolls.wording import (
    EVENTS,
    amount_breakdown,
    outcome_name,
    roll_title,
    threshold_breakdown,
    throw_breakdown,
    what_is_rolled,
)
from forumbridge.language import Text
from forumbridge.phrases import as_text
from rules.sheet import WANTED, Injury, Sheet, Tally, stats_of
from storage import progress
from storage.origins import Origin

blueprint = Blueprint("game_display", __name__)

_FILTERS = ("show", "name", "character_id", "skill", "outcome", "topic_id")
_WORDS: dict[str, Text] = {
    member: word
    for words in (vocabulary.OUTCOMES, vocabulary.CONDITIONS, vocabulary.KINDS, EVENTS)
    for member, word in words.items()
}
_TONES = {Injury.WOUNDED: "warn", Injury.BADLY_WOUNDED: "bad", Injury.UNCONSCIOUS: "bad"}


@blueprint.record_once
def _install(state: BlueprintSetupState) -> None:
    environment = state.app.jinja_env
    environment.filters.update(
        word=lambda member: say(_WORDS[member]) if member in _WORDS else _label(member),
        label=_label,
        figure=lambda number: say(as_text(number)),
        money=lambda amount: say(amount_of_money(amount, context.rulebook())),
        change=lambda change: say(change_text(change, context.rulebook())),
        working=lambda terms: say(threshold_breakdown(terms)),
        rolled=lambda terms: say(what_is_rolled(terms)),
        roll_title=lambda number: say(roll_title(number)),
    )
    environment.globals.update(
        Tally=Tally,
        rulebook=context.rulebook,
        stats_of=stats_of,
        skills_by_name=lambda: sorted(context.rulebook().skills, key=lambda k: fold(_label(k))),
        holdings=holdings,
        money_name=money_name,
        state_name=state_name,
        gauge_tone=_gauge_tone,
        outcome_name=outcome_name,
        beaten_by=lambda roll: beaten_by(context.database(), roll),
        WANTED=WANTED,
        allow_pictures=guard.allow_pictures,
        board_name=_board_name,
        throw_breakdown=throw_breakdown,
        amount_breakdown=amount_breakdown,
        history_line=lambda item: history_line(item, context.rulebook()),
        post_url_of=post_url_of,
        same_list=same_list,
        can_tell_topic=can_tell_topic,
    )


def _label(field: str) -> str:
    return say(vocabulary.label_of(field, context.rulebook()))


def money_name() -> str:
    return say(vocabulary.name_of(Tally.CREDITS, context.rulebook()))


def _gauge_tone(sheet: Sheet, gauge: str) -> str:
    if gauge == Tally.HP:
        return _TONES.get(sheet.condition, "good")
    state = sheet.state(gauge)
    return "warn" if state and state.wound < 0 else ""


def post_url_of(origin: Origin) -> str | None:
    if origin.post_id and origin.topic_id and context.config():
        return context.campaign().board.post_url(origin.topic_id, origin.post_id)
    return None


def same_list(**place: int | None) -> str:
    """Return this page with its filters, at another place in its list."""
    assert request.endpoint
    kept = {name: value for name, value in request.args.items() if name in _FILTERS and value}
    return url_for(request.endpoint, **(kept | place | (request.view_args or {})))  # type: ignore[arg-type]


def _board_name() -> str:
    config = context.config()
    return progress.get(context.database()).board_name or (
        urlsplit(config.forum.url).netloc if config else ""
    )
