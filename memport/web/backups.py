"""Backups: make a snapshot, see what was learned and forgotten, and give entries back."""

import secrets
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urlencode

from flask import Blueprint, abort, get_template_attribute, render_template, request, url_for
from flask.typing import ResponseReturnValue

import memport
from memport.app import diff, give_back, keep_snapshots, timeline
from memport.app.backup import Backup
from memport.app.give_back import Chosen
from memport.app.plan import Plan
from memport.app.timeline import Comparison, Moment, Step, Timeline
from memport.errors import NoMemoryError, SourceError
from memport.model import Entry
from memport.notices import Code
from memport.phrases import count
from memport.text.markdown_html import to_html
from memport.text.note_links import NoteLinks
from memport.web import addresses, changes, jobs, loading, state, words
from memport.web.changes import Alternative, Proposal

blueprint = Blueprint("backups", __name__, url_prefix="/backups")
_MOMENTS_A_PAGE = 12
_PREFER_BACKUP = "Use the backup’s version in place of today’s"
_WITH_ERASED = "Also bring back what you chose to forget"
_IF_ALL_IS_FORGOTTEN = (
    "If your assistant has forgotten everything, open your last backup and give its entries back."
)
_GAPS = (Code.UNREADABLE, Code.SEARCH_CUT, Code.INCOMPLETE)


class _Offer(NamedTuple):
    title: str
    make: Callable[..., Sequence[Backup]]  # It takes `dry_run`.
    preview: Sequence[Backup]


class _Offers(dict[str, _Offer]):
    """The backups that wait for a yes, by their ids."""


class _Compared(dict[tuple[object, ...], Comparison]):
    """Each comparison that has been made, by the content of its step."""


class _Pastes(dict[str, tuple[Step, Plan, str]]):
    """The pastes that were asked for, each with the address to go back to, by their ids."""


class _Picked(NamedTuple):
    timeline: Timeline
    moment: Moment
    step: Step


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


@blueprint.context_processor
def _helpers() -> dict[str, Any]:
    return {
        "name_of": _name_of,
        "diff": diff,
        "is_damaged": timeline.is_damaged,
        "to_html": to_html,
        "local_time": _local_time,
    }


def _local_time(moment: str) -> datetime:
    return datetime.fromisoformat(moment).astimezone()


def _name_of(step: Step) -> str:
    saved = step.saved
    project = saved.project and words.project(saved.project)
    file = saved.focus if saved.path and saved.focus != words.product(saved.format) else None
    parts = (words.product(saved.format), file, project, saved.agent)
    return words.place(" · ".join(filter(None, parts)))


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


@blueprint.post("/files")
def back_up_files() -> ResponseReturnValue:
    now, back = state.current(), url_for(".index")
    paths = now.uploads.keep(request.files.getlist("files"))

    def work() -> str:
        found, faults = keep_snapshots.read_files(now.machine, paths)
        for fault in faults:
            now.tell(words.error(fault), "danger")
        if not found and any(isinstance(fault, NoMemoryError) for fault in faults):
            now.tell(_IF_ALL_IS_FORGOTTEN, "warn")
        make = partial(keep_snapshots.back_up_files, now.machine, found)
        return _offer(f"Back up {count(len(found), 'file')}", make) if found else back

    return jobs.run("Reading", work, back=back)


@blueprint.post("/machine")
def back_up_machine() -> ResponseReturnValue:
    make = partial(keep_snapshots.back_up_machine, state.current().machine)
    work = partial(_offer, "Back up this computer", make)
    return jobs.run("Looking for memory on this computer", work, back=url_for(".index"))


def _offer(title: str, make: Callable[..., Sequence[Backup]]) -> str:
    """Return the page on which a backup is confirmed, or the timeline if none is needed."""
    now, preview = state.current(), make(dry_run=True)
    if not any(one.is_new for one in preview):
        return _report(preview)
    id = secrets.token_hex(8)
    now.part(_Offers)[id] = _Offer(title, make, preview)
    return url_for(".show_offer", id=id)


@blueprint.get("/new/<id>")
def show_offer(id: str) -> ResponseReturnValue:
    offer = state.current().part(_Offers).get(id)
    if offer is None:
        return render_template("changes_gone.html")
    return render_template(
        "backups/confirm.html",
        title=offer.title,
        backups=offer.preview,
        gaps=_gaps(offer.preview),
        folder=next(one.snapshot for one in offer.preview if one.is_new),
    )


@blueprint.post("/new/<id>")
def accept_offer(id: str) -> ResponseReturnValue:
    now = state.current()
    offer = now.part(_Offers).pop(id, None) or abort(404)

    def work() -> str:
        made = offer.make(dry_run=False)
        if any(one.is_new for one in made):
            take_back = partial(keep_snapshots.take_back, now.machine, made)
            changes.remember_write(offer.title, take_back)
        return _report(made)

    return jobs.run("Backing up", work, back=url_for(".index"))


def _report(made: Sequence[Backup]) -> str:
    """Tell what has been backed up, and return the timeline's address."""
    now, new = state.current(), [one for one in made if one.is_new]
    if new:
        entries = count(sum(source.entries for one in new for source in one.sources), "entry")
        now.tell(f"Backed up {entries}{f', in {len(new)} backups' if new[1:] else ''}.")
    elif made:
        now.tell("No new backup was needed, since an earlier one has all of this.")
    else:
        now.tell("No assistant keeps any memory on this computer, so no backup was made.", "warn")
    for gap in _gaps(made):
        now.tell(gap, "warn")
    return url_for(".index")


def _gaps(backups: Sequence[Backup]) -> list[str]:
    gaps = (notice for one in backups for notice in one.notices if notice.code in _GAPS)
    return [f"The backup is not whole. {gap}" for gap in words.notices(gaps)]


@blueprint.get("/<name>/<int:number>/")
def show_changes(name: str, number: int) -> ResponseReturnValue:
    found, moment, step = _pick(name, number)
    return _compare_first([step]) or render_template(
        "backups/changes.html",
        moment=moment,
        row=_row(number, step),
        before=found.place_before(step),
    )


@blueprint.get("/<name>/<int:number>/entries")
def show_entries(name: str, number: int) -> ResponseReturnValue:
    _, moment, step = _pick(name, number)

    def read() -> list[tuple[Entry, str]]:
        saved = timeline.memory_in(state.current().machine, step.after)
        entries = [one.masked() for one in saved.entries]
        links = NoteLinks(entries, lambda position: f"#entry-{position}")
        return [(one, to_html(one.text, links.seen_from(one))) for one in entries]

    page = partial(
        render_template, "backups/entries.html", moment=moment, row=_Row(number, step, None)
    )
    return loading.page("Opening the backup", read, lambda entries: page(entries=entries))


@blueprint.post("/<name>/<int:number>/")
def give_back_forgotten(name: str, number: int) -> ResponseReturnValue:
    return _give_back(_pick(name, number).step, give_back.choose_forgotten)


@blueprint.post("/<name>/<int:number>/entries")
def give_back_saved(name: str, number: int) -> ResponseReturnValue:
    return _give_back(_pick(name, number).step, give_back.choose_saved)


def _give_back(step: Step, choose: Callable[..., Chosen]) -> ResponseReturnValue:
    now, back = state.current(), addresses.here()
    positions = request.form.getlist("entry", int)

    def work() -> str:
        chosen = choose(now.machine, step, positions)
        if chosen.has_store:
            proposal = _proposal(step, chosen, back)
            return changes.address_of(proposal, proposal.make_plan())
        id = secrets.token_hex(8)
        now.part(_Pastes)[id] = step, give_back.as_pastes(now.machine, chosen), back
        return url_for(".show_pastes", id=id)

    return jobs.run("Getting the entries ready", work, back=back)


def _proposal(step: Step, chosen: Chosen, back: str) -> Proposal:
    to_store = partial(give_back.to_store, state.current().machine, chosen)
    return Proposal(
        f"Give {count(len(chosen.entries), 'entry')} back to {_name_of(step)}",
        to_store,
        back,
        button="Give back",
        done=f"Given back to {_name_of(step)}.",
        alternatives=[
            Alternative(_PREFER_BACKUP, partial(to_store, prefer="source"), _has_conflicts),
            Alternative(
                _WITH_ERASED, partial(to_store, with_erased=True), give_back.leaves_erased_out
            ),
        ],
    )


def _has_conflicts(plan: Plan) -> bool:
    return plan.counts["conflict"] > 0


@blueprint.get("/pastes/<id>")
def show_pastes(id: str) -> ResponseReturnValue:
    step, plan, back = state.current().part(_Pastes).get(id) or abort(404)
    return render_template("backups/pastes.html", step=step, plan=plan, back=back)


@blueprint.post("/<name>/restore")
def restore(name: str) -> ResponseReturnValue:
    root = _pick(name).moment.snapshot.source.root or abort(404)
    plan = partial(memport.restore, root, machine=state.current().machine)
    return changes.propose(
        Proposal(
            "Put back what this backup has and the computer lacks",
            plan,
            url_for(".index"),
            button="Put back",
            done="What was missing is back.",
            alternatives=[
                Alternative(_PREFER_BACKUP, partial(plan, prefer="source"), _has_conflicts),
                Alternative(_WITH_ERASED, partial(plan, readd=True), give_back.leaves_erased_out),
            ],
        )
    )


@blueprint.post("/<name>/delete")
def delete(name: str) -> ResponseReturnValue:
    snapshot = _pick(name).moment.snapshot
    plan = partial(keep_snapshots.plan_deletion, state.current().machine, snapshot)
    day = get_template_attribute("entry.html.j2", "day")(snapshot.day).striptags()
    return changes.propose(
        Proposal(
            f"Delete the backup of {day}",
            plan,
            url_for(".index"),
            button="Delete the backup",
            done="The backup is deleted. Your assistants’ memory is as it was.",
        )
    )


def _pick(name: str, number: int = 0) -> _Picked:
    """A request only picks among the snapshots that there are, so it can name no path."""
    found = timeline.timeline(state.current().machine)
    moment = next((one for one in found.moments if one.name == name), None)
    if moment is None or number >= len(moment.steps):
        abort(404)
    return _Picked(found, moment, moment.steps[number])
