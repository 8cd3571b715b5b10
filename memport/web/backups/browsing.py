"""The timeline of backups, what changed from one to the next, and all that one holds."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple
from urllib.parse import urlencode

from flask import render_template, request
from flask.typing import ResponseReturnValue

from memport.app.backup import timeline
from memport.app.backup.timeline import Comparison, Step
from memport.errors import SourceError
from memport.model import Entry
from memport.text.markdown_html import to_html
from memport.text.note_links import NoteLinks
from memport.web import addresses, jobs, loading, state, words
from memport.web.backups.steps import blueprint, pick

_MOMENTS_A_PAGE = 12


class _Compared(dict[tuple[object, ...], Comparison]):
    """Each comparison that has been made, by the content of its step."""


class _Row(NamedTuple):
    """A step as it is shown. It has a comparison or, if a snapshot is damaged, a fault."""

    number: int
    step: Step
    comparison: Comparison | None
    fault: str = ""

    @property
    def losses(self) -> int:
        return len(self.comparison.forgotten) if self.comparison else 0

    @property
    def is_same(self) -> bool:
        return bool(self.step.before and self.comparison and not self.comparison.difference)


@blueprint.get("/")
def index() -> ResponseReturnValue:
    machine = state.current().machine
    found = timeline.timeline(machine)
    start = max(request.args.get("start", 0, int), 0)
    end = start + _MOMENTS_A_PAGE
    moments = found.moments[start:end]
    if waiting := _compare_first([step for moment in moments for step in moment.steps]):
        return waiting
    return render_template(
        "backups/timeline.html",
        timeline=found,
        vanished=[] if start else list(timeline.vanished(machine, found.moments)),
        moments=[(one, [_row(*step) for step in enumerate(one.steps)]) for one in moments],
        newer=max(start - _MOMENTS_A_PAGE, 0) if start else None,
        older=end if found.moments[end:] else None,
    )


@blueprint.get("/<name>/<int:number>/")
def show_changes(name: str, number: int) -> ResponseReturnValue:
    found, moment, step = pick(name, number)
    return _compare_first([step]) or render_template(
        "backups/changes.html",
        moment=moment,
        row=_row(number, step),
        before=found.place_before(step),
    )


@blueprint.get("/<name>/<int:number>/entries")
def show_entries(name: str, number: int) -> ResponseReturnValue:
    _, moment, step = pick(name, number)

    def read() -> list[tuple[Entry, str]]:
        saved = timeline.memory_in(state.current().machine, step.after)
        entries = [one.masked() for one in saved.entries]
        links = NoteLinks(entries, lambda position: f"#entry-{position}")
        return [(one, to_html(one.text, links.seen_from(one))) for one in entries]

    page = partial(
        render_template, "backups/entries.html", moment=moment, row=_Row(number, step, None)
    )
    return loading.page("Opening the backup", read, lambda entries: page(entries=entries))


def _compare_first(steps: Sequence[Step]) -> ResponseReturnValue | None:
    """Make the comparisons that a page needs as a job, which then leads back to the page."""
    compared = state.current().part(_Compared)
    missing = [step for step in steps if step.is_change and step.content not in compared]
    if not missing or "compared" in request.args:
        return None
    # A damaged snapshot never gets a comparison, so the address says that this has been tried.
    page = f"{addresses.here()}?{urlencode({**request.args.to_dict(), 'compared': 1})}"

    def compare() -> str:
        for step in missing:
            _row(0, step)
        return page

    return jobs.run("Comparing your backups", compare, back=page)


def _row(number: int, step: Step) -> _Row:
    now = state.current()
    compared = now.part(_Compared)
    try:
        if step.content not in compared:
            compared[step.content] = timeline.compare(now.machine, step)
    except SourceError as error:
        return _Row(number, step, None, words.error(error))
    return _Row(number, step, compared[step.content])
