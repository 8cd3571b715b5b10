"""What the pages of Backups share. Each is about steps: one source, as one backup has it."""

from datetime import datetime
from typing import Any, NamedTuple

from flask import Blueprint, abort

from memport.app.backup import timeline
from memport.app.backup.timeline import Moment, Step, Timeline
from memport.app.diff import difference as diff
from memport.text.markdown_html import to_html
from memport.web import state, words

blueprint = Blueprint("backups", __name__, url_prefix="/backups")


class Picked(NamedTuple):
    timeline: Timeline
    moment: Moment
    step: Step


def pick(name: str, number: int = 0) -> Picked:
    """A request only picks among the snapshots that there are, so it can name no path."""
    found = timeline.timeline(state.current().machine)
    moment = next((one for one in found.moments if one.name == name), None)
    if moment is None or number >= len(moment.steps):
        abort(404)
    return Picked(found, moment, moment.steps[number])


def name_of(step: Step) -> str:
    saved = step.saved
    project = saved.project and words.project(saved.project)
    file = saved.focus if saved.path and saved.focus != words.product(saved.format) else None
    parts = (words.product(saved.format), file, project, saved.agent)
    return words.place(" · ".join(filter(None, parts)))


@blueprint.context_processor
def _helpers() -> dict[str, Any]:
    return {
        "name_of": name_of,
        "diff": diff,
        "is_damaged": timeline.is_damaged,
        "to_html": to_html,
        "local_time": _local_time,
    }


def _local_time(moment: str) -> datetime:
    return datetime.fromisoformat(moment).astimezone()
