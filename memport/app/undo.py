"""`undo` takes back the last run that wrote."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from memport.app.plan import Plan
from memport.causes import advising
from memport.disk.journal import Journal, Run, changed_since, failure, take_back
from memport.errors import WriteError
from memport.machine import Machine
from memport.notices import Code, Notice
from memport.phrases import name_some
from memport.secrets import mask
from memport.sources.ledgers import LEDGER_FOLDER, is_ledger_file

_NOTHING = "There is nothing to undo."


@dataclass(frozen=True)
class LastRun:
    """The run that `undo` would take back."""

    id: str
    title: str
    other_project: str | None  # The project that it was made in, if that is not the current one.


def last_run(*, machine: Machine | None = None) -> LastRun:
    """Return the run that `undo` would take back. Raises `WriteError` if there is none."""
    machine = machine or Machine.current()
    run = Journal(machine.state_folder).last_run()
    if run is None:
        raise WriteError(_NOTHING)
    is_elsewhere = run.project not in (None, str(machine.project_root(machine.working_folder)))
    return LastRun(run.file.stem, _title(run), mask(run.project or "") if is_elsewhere else None)


def undo(
    *, keep_changed: bool = False, expected: LastRun | None = None, machine: Machine | None = None
) -> Plan:
    """Bring back the bytes that the last run replaced. Call again for the run before.

    Raises `WriteError` if a file has changed since, unless `keep_changed` leaves such files be,
    and if the last run is no longer the `expected` one.
    """
    machine = machine or Machine.current()
    journal = Journal(machine.state_folder)
    if not journal.generation():
        raise WriteError(_NOTHING)
    with journal.locked():
        run = journal.last_run()
        if run is None:
            raise WriteError(_NOTHING)
        if expected and expected.id != run.file.stem:
            raise WriteError("Another run has written meanwhile, so nothing was undone. Try again.")
        kept = changed_since(run)
        changed = [mask(path) for path in kept]
        if changed and not keep_changed and not journal.is_interrupted():
            raise WriteError(
                advising(
                    f"{name_some(changed)}: changed or moved since memport wrote it, "
                    "so nothing was undone",
                    "`memport undo --keep-changed` takes back only the other files.",
                )
            )
        try:
            undone = take_back(run, () if journal.is_interrupted() else _needed_by(kept, run))
        except OSError as error:
            place = error.filename or str(run.file)
            raise failure(error, place, "The undo is not finished.") from error
    notices = [Notice(Code.KEPT, "changed since, and left as it is", path) for path in changed]
    return Plan(_title(run), machine, changes=undone, notices=notices)


def _needed_by(kept: Sequence[str], run: Run) -> set[str]:
    """Return the ledgers that know the files which stay, and what keeps those files from git."""
    needed = set()
    for path in map(Path, (step.path for step in run.steps if kept)):
        is_ledger = is_ledger_file(path.as_posix())
        if is_ledger or path.name == ".gitignore":
            store = path.parent.parent if path.parent.name + "/" == LEDGER_FOLDER else path.parent
            if any(_are_close(store, Path(file)) for file in kept):
                needed.add(str(path))
        elif path.parts[-2:] == ("info", "exclude"):
            needed.add(str(path))
    return needed


def _are_close(store: Path, file: Path) -> bool:
    """Whether a ledger may know a file: the file is in its store, or in a folder above that."""
    return file.is_relative_to(store) or store.is_relative_to(file.parent)


def _title(run: Run) -> str:
    return f"{run.title}, of {datetime.datetime.fromtimestamp(run.time):%Y-%m-%d %H:%M}"
