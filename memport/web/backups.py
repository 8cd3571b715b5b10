"""Backups is one of the app's four parts."""

from flask import Blueprint, render_template

blueprint = Blueprint("backups", __name__, url_prefix="/backups")


@blueprint.get("/")
def index() -> str:
    return render_template("base.html")
