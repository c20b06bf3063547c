"""Everyone at a glance, and awards to those who are ticked."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import SelectMultipleField
from wtforms.validators import Length

from forumbridge.admin.auth.guard import this_page
from forumbridge.admin.views.shared.award_form import AwardForm
from forumbridge.admin.views.shared.fields import recent_topics
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import submit
from storage.board.topics import Topic
from storage.sheets import characters
from storage.sheets.characters import PAGE_SIZE, Character, Kind

blueprint = Blueprint("party", __name__, url_prefix="/party")


class PartyForm(AwardForm):
    character_ids = SelectMultipleField(
        validators=[Length(max=PAGE_SIZE)], coerce=int, validate_choice=False
    )


def page_number() -> int:
    return max(1, request.args.get("page", 1, type=int))


def _npcs_by_topic() -> list[tuple[Topic, list[Character]]]:
    recent = recent_topics()
    npcs = characters.npcs_in(context.database(), [topic.id for topic in recent])
    grouped = ((topic, [npc for npc in npcs if npc.topic_id == topic.id]) for topic in recent)
    return [(topic, own) for topic, own in grouped if own]


@blueprint.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form = PartyForm()
    if done := submit(form, lambda: form.apply_to(form.character_ids.data or [], this_page())):
        return done
    show, number = request.args.get("show", ""), page_number()
    kind = Kind(show) if show in tuple(Kind) else None
    party = characters.party(context.database(), number, archived=show == "archived", kind=kind)
    config = context.config()
    return render_template(
        "party/index.html",
        form=form,
        party=party,
        topic_npcs=_npcs_by_topic() if show in ("", Kind.NPC) and number == 1 else [],
        show=show,
        number=number,
        has_public_pages=config and config.public_pages,
    )
