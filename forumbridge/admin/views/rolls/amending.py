"""Correcting, voiding and revealing a roll. Its topic is told of each."""

from collections.abc import Callable
from dataclasses import dataclass

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from wtforms import HiddenField, StringField

from forumbridge.admin.views.rolls.forms import OrderForm
from forumbridge.admin.views.rolls.log import roll_or_404
from forumbridge.admin.views.shared.fields import reason_field
from forumbridge.admin.views.shared.gm import can_tell_topic, gm_name, tell_topic
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import AdminForm, Done, submit
from forumbridge.admin.web.previews import Preview, PreviewedForm
from forumbridge.game.page_actions import rolls
from forumbridge.game.page_actions.notices import Notice
from storage.dice.rolls import Roll


class AmendmentForm(PreviewedForm):
    reason = StringField(
        lazy_gettext("Reason"), description=lazy_gettext("The players will read it.")
    )


class CorrectionForm(OrderForm, AmendmentForm):
    versions_seen = HiddenField()


class RevealForm(AdminForm):
    reason = reason_field()


@dataclass(frozen=True)
class Amended:
    notice: Notice
    roll: Roll

    @property
    def tells_topic(self) -> bool:
        return can_tell_topic(self.notice)

    def gist(self) -> object:
        present = self.roll.present
        return len(self.roll.versions), present.terms, present.outcome, present.reason


def correct(number: int) -> ResponseReturnValue:
    roll = roll_or_404(number)
    opened = {} if request.method == "POST" else {"versions_seen": len(roll.versions)}
    form = CorrectionForm(corrects=roll.present.terms, data=opened)
    seen = int(text) if (text := str(form.versions_seen.data)[:9]).isdecimal() else 0

    def command() -> Notice:
        reason = form.reason.data or ""
        return rolls.correct_roll(context.game(), gm_name(), number, form.order(), reason, seen)

    preview = _preview(form, number, command)
    message = gettext("The roll has been corrected.")
    if done := preview.submit(lambda amended: _told(amended.notice, message)):
        return done
    form.offer_characters(roll.origin.topic_id)
    is_stale = seen != len(roll.versions)
    return render_template("rolls/correct.html", roll=roll, preview=preview, is_stale=is_stale)


def void(number: int) -> ResponseReturnValue:
    roll, form = roll_or_404(number), AmendmentForm()

    def command() -> Notice:
        return rolls.void_roll(context.game(), gm_name(), number, form.reason.data or "")

    preview = _preview(form, number, command)
    message = gettext("The roll has been voided.")
    return preview.submit(lambda amended: _told(amended.notice, message)) or render_template(
        "rolls/void.html", roll=roll, preview=preview
    )


def reveal(number: int) -> ResponseReturnValue:
    roll, form = roll_or_404(number), RevealForm()

    def change() -> Done:
        notice = rolls.reveal_roll(context.game(), gm_name(), number, form.reason.data or "")
        return _told(notice, gettext("The roll has been revealed."))

    return submit(form, change) or render_template("rolls/reveal.html", roll=roll, form=form)


def _preview(form: PreviewedForm, number: int, command: Callable[[], Notice]) -> Preview[Amended]:
    return Preview(form, lambda: Amended(command(), roll_or_404(number)), Amended.gist)


def _told(notice: Notice, message: str) -> Done:
    tell_topic(notice)
    if can_tell_topic(notice):
        message += " " + gettext("The topic will be told.")
    return Done(message, url_for(".roll", number=notice.roll_number))
