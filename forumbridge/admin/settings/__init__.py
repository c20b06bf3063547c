from flask import Blueprint, render_template

blueprint = Blueprint("settings", __name__)


@blueprint.get("/settings")
def index() -> str:
    return render_template("base.html")
