"""Taking back the last run that wrote."""

import datetime

from memport.app.plan import Plan
from memport.disk import journal
from memport.errors import WriteError
from memport.model import Notice, name_some
from memport.secrets import mask


def undo(*, keep_changed: bool = False) -> Plan:
    """Bring back the bytes that the last run replaced. Call again for the run before.

    Raises `WriteError` if a file has changed since, unless `keep_changed` leaves such files be.
    """
    nothing = WriteError("There is nothing to undo.")
    if not journal.generation():
        raise nothing
    with journal.locked():
        run = journal.last_run()
        if run is None:
            raise nothing
        changed = [mask(path) for path in journal.changed_since(run)]
        if changed and not keep_changed and not journal.is_interrupted():
            raise WriteError(
                f"{name_some(changed)}: changed since memport wrote it, so nothing was undone. "
                "`memport undo --keep-changed` takes back only the other files."
            )
        try:
            undone = journal.take_back(run)
        except OSError as error:
            place = error.filename or str(run.file)
            raise journal.failure(error, place, "The undo is not finished.") from error
    when = datetime.datetime.fromtimestamp(run.time)
    notices = [Notice("kept", "changed since, and left as it is", path) for path in changed]
    return Plan(f"{run.title}, of {when:%Y-%m-%d %H:%M}", changes=undone, notices=notices)
