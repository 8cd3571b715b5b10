"""Memory is one of the app's four parts."""

from flask import Blueprint, render_template

blueprint = Blueprint("memory", __name__, url_prefix="/memory")


@blueprint.get("/")
def index() -> str:
    return render_template("base.html")
