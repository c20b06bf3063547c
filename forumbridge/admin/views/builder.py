"""Help with tags: building one, trying a draft, and the cheat sheet. No die is cast here."""

from flask import Blueprint, Response, render_template, request, url_for
from flask_babel import lazy_gettext
from wtforms import TextAreaField
from wtforms.validators import DataRequired, Length

from forumbridge.admin.web import context
from forumbridge.admin.web.fields import PickField, offer_topics
from forumbridge.admin.web.forms import AdminForm, attempt
from forumbridge.admin.web.gm import game_for_reader
from forumbridge.admin.web.translation import language
from forumbridge.button.script import page_script, style
from forumbridge.button.texts import texts_in
from forumbridge.config import LARGEST_ID
from forumbridge.forum.markup.bbcode import own_words
from forumbridge.game.cheat_sheet import cheat_sections, difficulty_examples
from forumbridge.game.composer import gm_records
from forumbridge.game.posts.resolving import Resolution, preview_draft
from forumbridge.worker.jobs.pasting import LONGEST_PASTE

blueprint = Blueprint("builder", __name__, url_prefix="/builder")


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


class TopicForm(AdminForm):
    topic_id = PickField(lazy_gettext("Topic"), lazy_gettext("No topic"))


def composer_for(topic_id: int, only_rolls: bool = False) -> dict[str, object]:
    """Return what the page's script needs to draw the composer."""
    return {
        "records": gm_records(context.game(), topic_id),
        "texts": texts_in(language(), context.game().language),
        "odds": url_for("builder.odds", topic_id=topic_id),
        "style": url_for("builder.composer_style"),
        "onlyRolls": only_rolls,
    }


def chosen_topic() -> TopicForm:
    form = TopicForm(request.args)
    offer_topics(form.topic_id)
    return form


@blueprint.get("")
def index() -> str:
    form = chosen_topic()
    return render_template(
        "builder/index.html", topics=form, composer=composer_for(form.topic_id.data or 0)
    )


@blueprint.get("/composer.js")
def composer_script() -> Response:
    return Response(page_script(), mimetype="text/javascript")


@blueprint.get("/composer.css")
def composer_style() -> Response:
    return Response(style(), mimetype="text/css")


@blueprint.get("/odds")
def odds() -> str:
    """Return the part of the page that shows what the composer's tags would do."""
    text, topic_id = (
        request.args.get("tags", "")[:LONGEST_PASTE],
        request.args.get("topic_id", 0, type=int),
    )
    draft = preview_draft(game_for_reader(), text, min(max(topic_id, 0), LARGEST_ID))
    return render_template("builder/odds.html", resolution=draft)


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
        sections=cheat_sections(context.rulebook()),
        difficulties=difficulty_examples(context.rulebook()),
    )
