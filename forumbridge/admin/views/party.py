"""Everyone at a glance, and awards to those who are ticked."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import SelectMultipleField
from wtforms.validators import Length

from forumbridge.admin.auth.guard import this_page
from forumbridge.admin.views.shared.award_form import AwardForm
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import submit
from storage import characters
from storage.characters import PAGE_SIZE, Kind

blueprint = Blueprint("party", __name__, url_prefix="/party")


class PartyForm(AwardForm):
    character_ids = SelectMultipleField(
        validators=[Length(max=PAGE_SIZE)], coerce=int, validate_choice=False
    )


def page_number() -> int:
    return max(1, request.args.get("page", 1, type=int))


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
        show=show,
        number=number,
        has_public_pages=config and config.public_pages,
    )
