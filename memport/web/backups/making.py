"""Making a backup, of files or of this computer, and deleting one."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from flask import abort, get_template_attribute, render_template, request, url_for
from flask.typing import ResponseReturnValue

from memport.app.backup import keep_snapshots
from memport.app.backup.run import Backup
from memport.errors import NoMemoryError
from memport.notices import Code
from memport.phrases import count
from memport.web import changes, jobs, state, words
from memport.web.backups.steps import blueprint, pick
from memport.web.changes import Proposal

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


@blueprint.post("/<name>/delete")
def delete(name: str) -> ResponseReturnValue:
    snapshot = pick(name).moment.snapshot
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
