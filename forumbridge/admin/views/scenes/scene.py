"""One topic's Scene page."""

from flask import abort, render_template

from forumbridge.admin.views.scenes import requests
from forumbridge.admin.views.scenes.composing import RoundForm
from forumbridge.admin.web import context
from forumbridge.worker.gm.scenes import scene_of
from storage.board import topics
from storage.scenes.requests import count_awaited


def show(topic_id: int) -> str:
    db = context.database()
    topic = topics.get(db, topic_id)
    if topic is None or context.config() is None:
        abort(404)
    campaign = context.campaign()
    scene = scene_of(campaign, topic_id)
    form = RoundForm(topic_id, scene.characters)
    form.follow_the_tap()
    return render_template(
        "scenes/scene.html",
        topic=topic,
        scene=scene,
        post_url=lambda post_id: campaign.board.post_url(topic_id, post_id),
        requests=requests.cards(topic_id),
        request_count=count_awaited(db, topic_id),
        form=form,
        preview=form.preview(),
    )
