"""Running a post that the GM pastes, for a board that shuts the bot out."""

from flask import Blueprint, abort, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import lazy_gettext
from wtforms import StringField, TextAreaField
from wtforms.validators import DataRequired, Length

from forumbridge.admin.views import alert_cards
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import AdminForm, Done, submit
from forumbridge.admin.web.gm import gm_name
from forumbridge.alert_kinds import AlertKind
from forumbridge.config import LARGEST_ID
from forumbridge.worker.jobs.pasting import paste_post, standing_replies
from storage import alerts, board_names, inbox
from storage.inbox import PostState

blueprint = Blueprint("paste", __name__, url_prefix="/paste")


class PasteForm(AdminForm):
    link = StringField(
        lazy_gettext("Link to the post"),
        [DataRequired(), Length(max=2000)],
        description=lazy_gettext("Its number fixes the dice, so a post is never rolled twice."),
        render_kw={"inputmode": "url", "autocomplete": "off"},
    )
    source = TextAreaField(
        lazy_gettext("Text of the post"), [DataRequired()], render_kw={"rows": 8}
    )


@blueprint.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    campaign, form = context.campaign(), PasteForm()

    def run() -> Done:
        config, link = campaign.config, (form.link.data or "").strip()
        names = board_names.accounts(campaign.db)
        author = names.get(config.forum.gm_ids[0], gm_name())
        paste_post(campaign, link, form.source.data or "", author)
        where = campaign.board.parse_link(link)
        return Done("", url_for(".replies", post_id=where and where.post_id))

    return submit(form, run) or render_template("paste/index.html", form=form)


@blueprint.get(f"/<int(max={LARGEST_ID}):post_id>")
def replies(post_id: int) -> str:
    campaign, db = context.campaign(), context.database()
    post = inbox.get(db, post_id) or abort(404)
    held = {alert.subject_id: alert for alert in alerts.of_kind(db, AlertKind.REPLY_HELD)}
    return render_template(
        "paste/replies.html",
        replies=standing_replies(db, post_id),
        held_versions={reply_id: alert_cards.version_of(alert) for reply_id, alert in held.items()},
        is_refused=post.state is PostState.REFUSED,
        post_url=campaign.board.post_url(post.topic_id, post_id) if post.topic_id else None,
    )
