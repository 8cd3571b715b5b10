"""Move is one of the app's four parts."""

from flask import Blueprint, render_template

blueprint = Blueprint("move", __name__, url_prefix="/move")


@blueprint.get("/")
def index() -> str:
    return render_template("base.html")
