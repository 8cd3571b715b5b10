"""This module reads what a person brings to a move, with the lines that were skipped in it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from memport.app.memory import Memory, SourceMemory, gather
from memport.app.missing import nothing_found
from memport.app.read import read
from memport.app.read_source import read_store
from memport.contract import Store
from memport.errors import SourceError
from memport.machine import Machine
from memport.model import Entry
from memport.notices import Notice
from memport.sources import NamedBytes


class Skipped(NamedTuple):
    """Text that was taken for no memory, as the entry that it would be."""

    entry: Entry
    reason: str


class Intake(NamedTuple):
    """One paste, upload or live store."""

    name: str
    memory: Memory
    skipped: Sequence[Skipped]
    store: Store | None = None


def from_text(machine: Machine, name: str, text: str) -> Intake:
    given = NamedBytes(text.encode(errors="replace"), name)
    return _take_in(name, partial(read, given, allow_empty=True, machine=machine))


def from_store(machine: Machine, store: Store) -> Intake:
    def read_it(*, keep_skipped: bool) -> Memory:
        return gather([read_store(machine, store, keep_skipped=keep_skipped)])

    return _take_in(str(store.path), read_it)._replace(store=store)


def from_files(machine: Machine, paths: Sequence[Path]) -> Iterator[Intake | SourceError]:
    """Read files that came together, and are alone in their folder. One's fault stops no other.

    Those that belong together, such as an index and its notes, are read as one source.
    """
    left = list(paths)
    if len(paths) > 1 and (together := _together(machine, paths)):
        intake, taken = together
        left = [path for path in paths if path not in taken]
        yield intake
    for path in left:
        try:
            yield _from_path(machine, path)
        except SourceError as error:
            yield error


def _together(machine: Machine, paths: Sequence[Path]) -> tuple[Intake, list[Path]] | None:
    folder = paths[0].parent
    try:
        intake = _from_path(machine, folder)
    except SourceError:
        return None
    names = {name for source in intake.memory.sources for name in _files_of(source)}
    taken = [path for path in paths if path.parent == folder and path.name in names]
    if len(taken) < 2:
        return None
    return intake._replace(name=f"{taken[0].name} and {len(taken) - 1} more"), taken


def _files_of(source: SourceMemory) -> Iterator[str | None]:
    """A file that is streamed is known only by the entries that it gave."""
    yield from source.reading.files
    if not source.format.is_lossless():
        yield from (entry.origin.file for entry in source.entries)


def _from_path(machine: Machine, path: Path) -> Intake:
    return _take_in(path.name, partial(read, path, allow_empty=True, machine=machine))


def _take_in(name: str, read_it: Callable[..., Memory]) -> Intake:
    memory = read_it(keep_skipped=False)
    skips = [one for source in memory.sources for one in source.reading.notices if one.skip_reason]
    skipped = list(_skipped(memory, read_it(keep_skipped=True), skips)) if skips else []
    if not (memory.entries or skipped):
        raise nothing_found(memory)
    return Intake(name, memory, skipped)


def _skipped(memory: Memory, with_skipped: Memory, skips: Sequence[Notice]) -> Iterator[Skipped]:
    """Yield the entries that a reading has only if it skips nothing."""
    reasons = {(one.file, one.line): one.skip_reason.wording for one in skips if one.skip_reason}
    texts = {entry.text for entry in memory.entries}
    for entry in with_skipped.entries:
        if entry.text not in texts:
            reason = reasons.get((entry.origin.file, entry.origin.line), "")
            yield Skipped(entry.but(provenance=None), reason)
