"""Rolling from the page."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext

from forumbridge.admin.views.rolls.forms import OrderForm
from forumbridge.admin.views.shared.fields import PickField, offer_topics
from forumbridge.admin.views.shared.gm import can_tell_topic, gm_name, tell_topic
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import Done, Refusal, submit
from forumbridge.game.page_actions import rolls
from storage.board import topics


class RollForm(OrderForm):
    topic_id = PickField(
        lazy_gettext("Post the result in"),
        lazy_gettext("No topic"),
        description=lazy_gettext("Either way, the roll gets its number in the log."),
    )


def new() -> ResponseReturnValue:
    """The builder opens it filled in. Only a POST casts a die."""
    form = RollForm(request.form if request.method == "POST" else request.args)

    def cast() -> Done:
        topic_id = form.topic_id.data
        topic = topics.get(context.database(), topic_id or 0)
        if topic_id is not None and (topic is None or topic.is_gone):
            raise Refusal(gettext("The bot does not watch this topic."), "topic_id")
        notice = rolls.roll(context.game(), gm_name(), form.order(), topic_id)
        tell_topic(notice)
        if can_tell_topic(notice):
            message = gettext("The die is cast. The bot will post the result in the topic.")
        else:
            message = gettext("The die is cast.")
        return Done(message, url_for(".roll", number=notice.roll_number))

    if done := submit(form, cast):
        return done
    form.offer_characters()
    offer_topics(form.topic_id)
    if "character_id" not in request.values:
        form.pick_someone()
    return render_template("rolls/new.html", form=form)
