from flask import Blueprint, render_template

blueprint = Blueprint("paste", __name__)


@blueprint.get("/paste")
def index() -> str:
    return render_template("base.html")
