"""Help with tags: building one, trying a draft, and the cheat sheet. No die is cast here."""

from flask import Blueprint, render_template, request
from flask_babel import lazy_gettext
from wtforms import BooleanField, TextAreaField
from wtforms.validators import DataRequired, Length

from forumbridge.admin.views.roll_forms import OrderForm
from forumbridge.admin.web import context
from forumbridge.admin.web.fields import PickField, offer_topics
from forumbridge.admin.web.forms import AdminForm, attempt
from forumbridge.admin.web.gm import game_for_reader
from forumbridge.admin.web.translation import say
from forumbridge.forum.markup.bbcode import own_words
from forumbridge.game import tag_builder
from forumbridge.game.errors import GameError
from forumbridge.game.posts.resolving import Resolution, preview_draft
from forumbridge.game.tag_builder import Odds
from forumbridge.worker.jobs.pasting import LONGEST_PASTE

blueprint = Blueprint("builder", __name__, url_prefix="/builder")


class BuilderForm(OrderForm):
    whole_batch = BooleanField(lazy_gettext("For an NPC: roll for the whole batch"))


class DraftForm(AdminForm):
    source = TextAreaField(
        lazy_gettext("Your draft"),
        [DataRequired(), Length(max=LONGEST_PASTE)],
        render_kw={"rows": 8},
    )
    topic_id = PickField(
        lazy_gettext("Topic"),
        lazy_gettext("No topic"),
        description=lazy_gettext("Choose it if the draft names NPCs that were declared there."),
    )


@blueprint.get("")
def index() -> str:
    form = BuilderForm(request.args)
    form.offer_characters()
    if "character_id" not in request.args:
        form.pick_someone()
    has_someone = "character_id" in request.args or form.character_id.data
    return render_template("builder/index.html", form=form, odds=has_someone and _odds(form))


@blueprint.get("/odds")
def odds() -> str:
    """Return the part of the page that the script replaces as the GM chooses."""
    form = BuilderForm(request.args)
    return render_template("builder/odds.html", form=form, odds=_odds(form))


@blueprint.route("/draft", methods=["GET", "POST"])
def draft() -> str:
    form = DraftForm()
    resolution: Resolution | None = None

    def try_out() -> None:
        nonlocal resolution
        text = own_words(form.source.data or "")
        resolution = preview_draft(game_for_reader(), text, form.topic_id.data or 0)

    attempt(form, try_out)
    offer_topics(form.topic_id)
    return render_template("builder/draft.html", form=form, resolution=resolution)


@blueprint.get("/cheat-sheet")
def cheat_sheet() -> str:
    return render_template(
        "builder/cheat_sheet.html",
        sections=tag_builder.cheat_sheet(context.rulebook()),
        difficulties=tag_builder.difficulty_examples(context.rulebook()),
    )


def _odds(form: BuilderForm) -> Odds | None:
    if not form.validate():
        return None
    try:
        return tag_builder.odds(context.game(), form.order(), form.whole_batch.data)
    except GameError as error:
        form.refuse(say(error.text), error.field)
        return None
