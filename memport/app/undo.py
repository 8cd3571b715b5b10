"""Taking back the last run that wrote."""

import datetime

from memport.app.plan import Plan
from memport.disk.journal import Journal, changed_since, failure, take_back
from memport.errors import WriteError
from memport.machine import Machine
from memport.notices import Code, Notice
from memport.phrases import name_some
from memport.secrets import mask


def undo(*, keep_changed: bool = False, machine: Machine | None = None) -> Plan:
    """Bring back the bytes that the last run replaced. Call again for the run before.

    Raises `WriteError` if a file has changed since, unless `keep_changed` leaves such files be.
    """
    machine = machine or Machine.current()
    journal = Journal(machine.state_folder)
    nothing = WriteError("There is nothing to undo.")
    if not journal.generation():
        raise nothing
    with journal.locked():
        run = journal.last_run()
        if run is None:
            raise nothing
        changed = [mask(path) for path in changed_since(run)]
        if changed and not keep_changed and not journal.is_interrupted():
            raise WriteError(
                f"{name_some(changed)}: changed since memport wrote it, so nothing was undone. "
                "`memport undo --keep-changed` takes back only the other files."
            )
        try:
            undone = take_back(run)
        except OSError as error:
            place = error.filename or str(run.file)
            raise failure(error, place, "The undo is not finished.") from error
    when = datetime.datetime.fromtimestamp(run.time)
    notices = [Notice(Code.KEPT, "changed since, and left as it is", path) for path in changed]
    return Plan(f"{run.title}, of {when:%Y-%m-%d %H:%M}", machine, changes=undone, notices=notices)
