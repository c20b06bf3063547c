"""The rulebook: a page that reads like the game's book, and the forms that change it."""

from flask import Blueprint, render_template

from forumbridge.admin.views.rulebook import parts, whole
from forumbridge.admin.views.rulebook.describing import chapters, entries
from forumbridge.admin.views.rulebook.kinds import KINDS
from forumbridge.admin.web import context
from storage import rulebooks

blueprint = Blueprint("rulebook", __name__, url_prefix="/rulebook")


@blueprint.get("")
def index() -> str:
    rulebook = context.rulebook()
    listed = entries(rulebook).values()
    return render_template(
        "rulebook/index.html",
        chapters=[
            (title, [entry for entry in listed if entry.section in sections])
            for title, sections in chapters()
        ],
        kinds=KINDS,
        has_earlier=len(rulebooks.history(context.database(), 2)) > 1,
    )


for rule, view in (
    ("/add/<section>", parts.add),
    ("/change/<path>", parts.change),
    ("/remove/<path>", parts.remove),
    ("/word", parts.add_word),
    ("/file", whole.file),
    ("/preset", whole.preset),
    ("/earlier/<digest>", whole.bring_back),
):
    blueprint.add_url_rule(rule, view_func=view, methods=["GET", "POST"])
blueprint.add_url_rule("/download", view_func=whole.download)
blueprint.add_url_rule("/presets", view_func=whole.presets)
blueprint.add_url_rule("/earlier", view_func=whole.earlier)
