"""Check-up is one of the app's four parts."""

from flask import Blueprint, render_template

blueprint = Blueprint("checkup", __name__, url_prefix="/checkup")


@blueprint.get("/")
def index() -> str:
    return render_template("base.html")
