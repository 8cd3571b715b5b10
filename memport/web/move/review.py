"""The second step: search, tick and correct. The page's script holds the list, and reports here."""

from typing import Any

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from memport.app.move.draft import CAPTIONS, Item
from memport.machine.projects import short_name
from memport.text.bullets import TOPIC_SEPARATOR, own_headings
from memport.text.markdown_html import to_html
from memport.web.move.work import blueprint, current


@blueprint.get("/review")
def review() -> ResponseReturnValue:
    if not current().draft.items:
        return redirect(url_for(".index"))
    return render_template("move/review.html")


@blueprint.post("/review/items")
def items() -> ResponseReturnValue:
    return {"clusters": [list(map(_shown, cluster)) for cluster in current().draft.clusters()]}


@blueprint.post("/review/tick")
def tick() -> ResponseReturnValue:
    given = request.get_json()
    current().draft.tick(given["ids"], bool(given["ticked"]))
    return {}


@blueprint.post("/review/correct")
def correct() -> ResponseReturnValue:
    given = request.get_json()
    return _shown(current().draft.correct(given["id"], given["wording"], given["kind"]))


@blueprint.post("/review/revert")
def revert() -> ResponseReturnValue:
    return _shown(current().draft.revert(request.get_json()["id"]))


def _shown(item: Item) -> dict[str, Any]:
    entry = item.entry.masked()
    captions = {name: getattr(entry, name) for name in CAPTIONS}
    project = [short_name(entry.project)] if entry.project else []
    return {
        "id": item.id,
        "text": entry.text,
        "html": to_html(entry.text),
        "captions": {
            name: text for name, text in captions.items() if text not in (None, entry.text)
        },
        "kind": entry.kind,
        "saved": entry.saved,
        "heading": TOPIC_SEPARATOR.join([*project, *own_headings(entry.topic)]),
        "sensitive": item.sensitivity,
        "hasSecret": entry is not item.entry,
        "skipped": item.skip_reason,
        "ticked": item.is_ticked,
        "corrected": item.entry != item.as_read,
    }
