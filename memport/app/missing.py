"""This module words the error for a source that does not exist, with what may have been meant."""

import os
from contextlib import suppress

from memport import formats, watch
from memport.disk import snapshots
from memport.errors import FileError
from memport.machine import Machine, PathLike
from memport.phrases import did_you_mean

_ANY_SOURCE = "Name a file, a folder or a zip, or a store that `memport scan` lists."


def refuse_missing(machine: Machine, given: PathLike, advice: str = _ANY_SOURCE) -> None:
    """Raise `FileError` if nothing has that name. `advice` is for when no other name is like it."""
    name = os.fspath(given)
    if not watch.exists(snapshots.find(machine, name)):
        raise FileError(name, "No such file or folder", suggestion(machine, name) or advice)


def suggestion(machine: Machine, name: str) -> str | None:
    """Mend the first part of a path that is missing. A bare name may also mean a store."""
    folder, missing = os.path.split(name.rstrip("/" + os.sep))
    while folder and not os.path.isdir(machine.absolute(folder)):
        if folder == os.path.dirname(folder):  # It is a drive that is not there.
            return None
        folder, missing = os.path.split(folder)
    known = _names_in(machine.absolute(folder or "."))
    if missing == name:
        known += [one.name for one in formats.registry().values() if one.locator]
        known += _names_in(snapshots.default_folder(machine))
    return did_you_mean(missing, known, lambda meant: os.path.join(folder, meant))


def _names_in(folder: PathLike) -> list[str]:
    with suppress(OSError):
        return [name for name in os.listdir(folder) if name.isprintable()]
    return []
