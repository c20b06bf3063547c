"""The GM's log: every roll, the secret ones too."""

from flask import abort, render_template, request
from flask_babel import lazy_gettext

from forumbridge.admin.views.rolls.forms import FilterForm
from forumbridge.admin.views.shared import fields
from forumbridge.admin.web import context
from storage.dice import roll_log, rolls
from storage.dice.roll_log import RollFilter
from storage.dice.rolls import Roll


class LogForm(FilterForm):
    character_id = fields.PickField(lazy_gettext("Character"), lazy_gettext("Any"))
    topic_id = fields.PickField(lazy_gettext("Topic"), lazy_gettext("Any"))


def index() -> str:
    form, page = LogForm(request.args), None
    if form.validate():
        wanted = RollFilter(
            form.character_id.data, form.skill.data, form.outcome.data, form.topic_id.data
        )
        page = roll_log.gm_page(context.database(), wanted, form.before)
    fields.offer_characters(form.character_id, npcs_of=fields.recent_topics())
    fields.offer_topics(form.topic_id)
    return render_template("rolls/index.html", form=form, page=page)


def roll_or_404(number: int) -> Roll:
    return rolls.get(context.database(), number) or abort(404)


def roll(number: int) -> str:
    found = roll_or_404(number)
    topic_id = found.origin.topic_id
    return render_template(
        "rolls/roll.html", roll=found, topic=topic_id and fields.topic_numbered(topic_id)
    )
