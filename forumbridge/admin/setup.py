from flask import Blueprint, render_template

blueprint = Blueprint("setup", __name__)


@blueprint.get("/setup")
def index() -> str:
    return render_template("base.html")
