"""This module words the errors for a source that does not exist, or that holds no memory."""

import os
from collections.abc import Sequence
from contextlib import suppress

from memport import formats, watch
from memport.app.memory import Memory, SourceMemory
from memport.causes import Cause
from memport.disk import snapshot_signs
from memport.errors import FileError, NoMemoryError, SourceError
from memport.machine import Machine, PathLike
from memport.notices import Code, Notice
from memport.phrases import did_you_mean
from memport.sources import Source

_ANY_SOURCE = "Name a file, a folder or a zip, or a store that `memport scan` lists."


def refuse_missing(machine: Machine, given: PathLike, advice: str = _ANY_SOURCE) -> None:
    """Raise `FileError` if nothing has that name. `advice` is for when no other name is like it."""
    name = os.fspath(given)
    if not watch.exists(snapshot_signs.find(machine, name)):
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
        known += _names_in(snapshot_signs.default_folder(machine))
    return did_you_mean(missing, known, lambda meant: os.path.join(folder, meant))


def _names_in(folder: PathLike) -> list[str]:
    with suppress(OSError):
        return [name for name in os.listdir(folder) if name.isprintable()]
    return []


def nothing_found(memory: Memory) -> SourceError:
    """Return the error for sources of which none gave an entry."""
    empty = next((one for one in memory.notices if one.code is Code.NO_MEMORY), None)
    return (
        NoMemoryError(empty.message)
        if empty
        else no_memory_error(memory.sources[0], memory.notices)
    )


def no_memory_error(memory: SourceMemory, notices: Sequence[Notice]) -> SourceError:
    """Return the error that says why a source gave nothing, and what to try."""
    source, format = memory.source, memory.format
    if faults := [
        notice for notice in notices if notice.code in (Code.UNREADABLE, Code.GIT_CONFLICT)
    ]:
        return SourceError(f"{source.where(faults[0].file)}: {faults[0].message}")
    if is_blank(source):
        return emptiness_error(source)
    if format.can_merge:
        advice = "`memport scan` lists the stores on this machine."
    else:
        product = format.name if format.has_prompt else "PRODUCT"
        advice = f"Turn memory on in the product, then ask it with `memport prompt {product}`."
    if reason := next((notice.skip_reason for notice in notices if notice.skip_reason), None):
        advice = (
            f"All its lines were skipped ({reason.wording}); --keep-skipped keeps them. {advice}"
        )
    return NoMemoryError(
        Cause.NO_MEMORY.worded(f"{source.label}: no memory found. {advice}", source.label)
    )


def is_blank(source: Source) -> bool:
    """Whether a source is a folder with no files, or a file with no bytes."""
    return not (source.first_bytes(source.named_file) if source.named_file else source.children())


def emptiness_error(source: Source) -> NoMemoryError:
    message = f"{source.label}: no memory found, since it is empty. Name another source."
    return NoMemoryError(Cause.NO_MEMORY.worded(message, source.label))
