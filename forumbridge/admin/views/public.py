"""Read-only pages for players. They hold no secret roll, no NPC's sheet and no GM note."""

from flask import Blueprint, abort, render_template, request
from flask_babel import gettext, lazy_gettext
from wtforms import StringField

from forumbridge.admin.views.party import page_number
from forumbridge.admin.views.roll_forms import FilterForm
from forumbridge.admin.web import context
from forumbridge.admin.web.guard import public
from forumbridge.game import published
from storage import characters, loans, roll_log
from storage.characters import CharacterKind
from storage.roll_log import RollFilter

blueprint = Blueprint("public", __name__, url_prefix="/public")


class PublicLogForm(FilterForm):
    name = StringField(lazy_gettext("Player character's name"))


@blueprint.before_request
def _closed_until_opened() -> None:
    config = context.config()
    if not (config and config.public_pages):
        abort(404)


@blueprint.get("/", strict_slashes=False)
@public
def index() -> str:
    number = page_number()
    party = characters.party(context.database(), number, kind=CharacterKind.PC)
    return render_template("public/index.html", party=party, number=number)


@blueprint.get("/sheet")
@public
def sheet() -> str:
    db = context.database()
    character = published.player_character(db, request.args.get("name", "")) or abort(404)
    owed = loans.open_loans(db, character.id)
    return render_template("public/sheet.html", character=character, loans=owed, now=context.now())


@blueprint.get("/rolls")
@public
def rolls() -> str:
    db, form, page = context.database(), PublicLogForm(request.args), None
    name = (form.name.data or "").strip()
    character = published.player_character(db, name) if name else None
    form.validate()
    if name and character is None:
        form.refuse(gettext("No player character has this name. Type it in full."), "name")
    if not form.errors:
        wanted = RollFilter(character.id if character else None, form.skill.data, form.outcome.data)
        page = roll_log.public_page(db, wanted, form.before)
    return render_template("public/rolls.html", form=form, page=page)


@blueprint.get("/dice")
@public
def dice() -> str:
    db = context.database()
    tally = published.dice_tally(db, request.args.get("sides", type=int))
    return render_template("public/dice.html", tally=tally, dice=published.dice_to_chart(db))
