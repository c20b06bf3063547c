"""The roll log, rolling from the page, and amending a roll. Its topic is told of each change."""

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from wtforms import HiddenField, StringField

from forumbridge.admin.views.builder import chosen_topic, composer_for
from forumbridge.admin.views.roll_forms import FilterForm, OrderForm
from forumbridge.admin.web import context, fields, gm
from forumbridge.admin.web.fields import reason_field
from forumbridge.admin.web.forms import AdminForm, Done, Preview, PreviewedForm, Refusal, submit
from forumbridge.admin.web.gm import can_tell_topic, tell_topic
from forumbridge.config import LARGEST_ID
from forumbridge.game.context import CommandContext
from forumbridge.game.features.rolls import amending
from forumbridge.game.features.rolls.amending import RollAmended, required_reason
from forumbridge.game.features.rolls.rolling import Rolled
from forumbridge.game.posts.resolving import roll_on_the_page
from forumbridge.worker.jobs.pasting import LONGEST_PASTE
from storage import roll_log, rolls, topics
from storage.roll_log import RollFilter
from storage.rolls import Roll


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


def new() -> ResponseReturnValue:
    form, choice = AdminForm(), chosen_topic()
    topic_id = choice.topic_id.data or 0

    def cast() -> Done:
        topic = topics.get(context.database(), topic_id)
        if topic_id and (topic is None or topic.is_gone):
            raise Refusal(gettext("The bot does not watch this topic."))
        results = gm.run(roll_on_the_page, request.form.get("tags", "")[:LONGEST_PASTE], topic_id)
        first = next(each.roll for each in results if isinstance(each, Rolled))
        tell_topic(first.origin, results)
        if can_tell_topic(first.origin):
            message = gettext("The die is cast. The bot will post the result in the topic.")
        else:
            message = gettext("The die is cast.")
        return Done(message, url_for(".roll", number=first.number))

    return submit(form, cast) or render_template(
        "rolls/new.html", form=form, topics=choice, composer=composer_for(topic_id, only_rolls=True)
    )


class AmendmentForm(PreviewedForm):
    reason = StringField(
        lazy_gettext("Reason"), description=lazy_gettext("The players will read it.")
    )


class CorrectionForm(OrderForm, AmendmentForm):
    versions_seen = HiddenField()


class RevealForm(AdminForm):
    reason = reason_field()


def correct(number: int) -> ResponseReturnValue:
    roll = roll_or_404(number)
    opened = {} if request.method == "POST" else {"versions_seen": len(roll.versions)}
    form = CorrectionForm(corrects=roll.present.terms, data=opened)
    seen = int(text) if (text := str(form.versions_seen.data)[:9]).isdecimal() else 0

    def command(acting: CommandContext) -> RollAmended:
        order = form.order()
        amending.check_unchanged(acting, number, seen)
        return amending.correct(acting, number, order, required_reason(form.reason.data or ""))

    preview = Preview(form, lambda: gm.run(command), _gist)
    message = gettext("The roll has been corrected.")
    if done := preview.submit(lambda amended: _told(amended, message)):
        return done
    form.offer_characters(roll.origin.topic_id)
    is_stale = seen != len(roll.versions)
    return render_template("rolls/correct.html", roll=roll, preview=preview, is_stale=is_stale)


def void(number: int) -> ResponseReturnValue:
    roll, form = roll_or_404(number), AmendmentForm()

    def command(acting: CommandContext) -> RollAmended:
        return amending.void(acting, number, required_reason(form.reason.data or ""))

    preview = Preview(form, lambda: gm.run(command), _gist)
    message = gettext("The roll has been voided.")
    return preview.submit(lambda amended: _told(amended, message)) or render_template(
        "rolls/void.html", roll=roll, preview=preview
    )


def reveal(number: int) -> ResponseReturnValue:
    roll, form = roll_or_404(number), RevealForm()

    def change() -> Done:
        revealed = gm.run(amending.reveal, number, form.reason.data or "")
        return _told(revealed, gettext("The roll has been revealed."))

    return submit(form, change) or render_template("rolls/reveal.html", roll=roll, form=form)


def _gist(amended: RollAmended) -> object:
    present = amended.roll.present
    return len(amended.roll.versions), present.terms, present.outcome, present.reason


def _told(amended: RollAmended, message: str) -> Done:
    tell_topic(amended.roll.origin, [amended])
    if can_tell_topic(amended.roll.origin):
        message += " " + gettext("The topic will be told.")
    return Done(message, url_for(".roll", number=amended.roll.number))


blueprint = Blueprint("rolls", __name__, url_prefix="/rolls")

_ROLL = f"/<int(max={LARGEST_ID}):number>"

blueprint.add_url_rule("", view_func=index)
blueprint.add_url_rule(_ROLL, view_func=roll)
blueprint.add_url_rule("/new", view_func=new, methods=["GET", "POST"])
blueprint.add_url_rule(f"{_ROLL}/correct", view_func=correct, methods=["GET", "POST"])
blueprint.add_url_rule(f"{_ROLL}/void", view_func=void, methods=["GET", "POST"])
blueprint.add_url_rule(f"{_ROLL}/reveal", view_func=reveal, methods=["GET", "POST"])
