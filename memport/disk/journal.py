"""The journal saves each run's old bytes before anything is written, so that it can be undone.

A run is one private file: a line of JSON, then the old bytes of each file. It is `.pending` until
all its files are written, so an interrupted run is found and taken back by the next.
"""

import os
import stat
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import orjson

from memport.contract.changes import Change
from memport.disk import client_locks, files, locks, staging
from memport.disk.files import NewFile
from memport.errors import WriteError
from memport.in_use import patiently
from memport.sources.ledgers import is_ledger_file
from memport.sources.tree import folders_above

_MOST_RUNS, _MOST_BYTES = 50, 256 * 2**20
_LOCK_SECONDS = 120
_STILL_WRITING = "Another memport run is still writing. Wait for it, then try again."
_PENDING, _DONE = ".pending", ".done"


class FileChanged(WriteError):
    """A file is no longer as the plan found it."""


class Step(NamedTuple):
    """One file of a run. The hashes are None where there was, or is, no file."""

    path: str
    old: str | None
    new: str | None
    size: int = 0
    mode: int | None = None
    mtime: int | None = None


class Run(NamedTuple):
    """The journal's record of one command that wrote."""

    file: Path
    title: str
    time: float
    steps: list[Step]
    folders: list[str]  # These are the ones that it created.
    project: str | None = None  # The project that the command was run in.
    locks: Sequence[str] = ()  # An assistant takes these while it changes the same files.


class Journal:
    """The runs that one user can take back, and the lock that lets only one write at a time."""

    def __init__(self, state_folder: Path) -> None:
        self.state_folder, self.folder = state_folder, state_folder / "journal"

    def _run_files(self) -> list[Path]:
        with suppress(OSError):
            return sorted(
                file for file in self.folder.iterdir() if file.suffix in (_PENDING, _DONE)
            )
        return []

    def generation(self) -> str:
        """Return a value that changes whenever a run writes or takes back anything."""
        return " ".join(file.name for file in self._run_files())

    def is_interrupted(self) -> bool:
        return any(file.suffix == _PENDING for file in self._run_files())

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the lock, which a thread may take again. An `OSError` becomes a `WriteError`."""
        try:
            files.make_private_folder(self.state_folder)
            with locks.holding(str(self.state_folder / "lock"), _LOCK_SECONDS, _STILL_WRITING):
                yield
        except OSError as error:
            raise failure(error, str(error.filename or self.state_folder)) from error

    def write(self, changes: Sequence[Change], title: str, project: str) -> None:
        """Carry out all the changes in their order, or none. The lock must be held."""
        run = self._begin(changes, title, project)
        with ExitStack() as held:
            self._write(run, changes, held)
        with suppress(OSError):
            self._forget_old_runs()

    def _write(self, run: Run, changes: Sequence[Change], held: ExitStack) -> None:
        """An assistant's own locks stay `held` until a run is done or has been taken back."""
        try:
            shared = folders_above(change.path for change in changes if not change.private)
            for path in run.folders:
                os.mkdir(path, 0o777 if path in shared else files.PRIVATE_FOLDER)
            held.enter_context(client_locks.holding(run.locks))
            for _, stage in groupby(changes, key=lambda change: change.stage):
                _carry_out(stage)
            patiently(run.file.rename, run.file.with_suffix(_DONE))
        except BaseException as error:
            outcome = "The next run will take back what was written."
            with suppress(OSError):
                _take_back(run, ())
                outcome = "Nothing was changed."
            if isinstance(error, OSError):
                raise failure(error, error.filename or str(run.file), outcome) from error
            raise

    def write_untracked(self, changes: Sequence[Change]) -> None:
        """Write private files that no `undo` takes back. The lock must be held."""
        for change in changes:
            files.make_hidden_folder(Path(change.path).parent)
            _carry_out([change])

    def _begin(self, changes: Sequence[Change], title: str, project: str) -> Run:
        steps = []
        for change in changes:
            _expect(change)
            step = Step(change.path, files.checksum(change.before), files.checksum(change.after))
            if change.before is not None:
                old = os.stat(change.path)
                step = step._replace(
                    size=old.st_size, mode=stat.S_IMODE(old.st_mode), mtime=old.st_mtime_ns
                )
            steps.append(step)
        earlier = self._run_files()
        number = int(earlier[-1].name.partition("-")[0]) + 1 if earlier else 1
        file = self.folder / f"{number:09}-{time.time_ns()}{_PENDING}"
        folders = files.missing_folders(step.path for step in steps)
        run = Run(file, title, time.time(), steps, folders, locks=client_locks.needed_by(changes))
        header = {
            "title": title,
            "time": run.time,
            "steps": [tuple(step) for step in steps],
            "folders": run.folders,
            "project": project,
            "locks": run.locks,
        }
        files.make_hidden_folder(self.state_folder)
        files.make_private_folder(file.parent)
        old_bytes = (change.before or b"" for change in changes)
        files.replace(str(file), b"".join([orjson.dumps(header), b"\n", *old_bytes]))
        return run

    def last_run(self) -> Run | None:
        found = self._run_files()
        return _load(found[-1]) if found else None

    def recover(self) -> None:
        """Take back an interrupted run, unless it had written everything. The lock must be held."""
        staging.clear_below(self.state_folder)
        for run in (_load(file) for file in self._run_files() if file.suffix == _PENDING):
            try:
                if all(_hash_of(step) == step.new for step in run.steps):
                    _clear_staging(run)
                    patiently(run.file.rename, run.file.with_suffix(_DONE))
                else:
                    take_back(run)
            except OSError as error:
                outcome = "An earlier run that did not finish must be taken back first."
                raise failure(error, error.filename or str(run.file), outcome) from error

    def written(self) -> dict[str, set[str | None]]:
        """Return, for each path, the hashes of what the remembered runs wrote there."""
        found: dict[str, set[str | None]] = {}
        for file in self._run_files():
            with suppress(WriteError, OSError):
                for step in _load(file).steps:
                    found.setdefault(step.path, set()).add(step.new)
        return found

    def runs_with(self, is_wanted: Callable[[str, bytes], bool]) -> list[Path]:
        """Return the records that have a wanted file, given its path and its old bytes."""
        return [
            run.file
            for run in map(_load, self._run_files())
            if any(
                is_wanted(step.path, old or b"")
                for step, old in zip(reversed(run.steps), _old_bytes(run), strict=True)
            )
        ]

    def purge(self, is_wanted: Callable[[str, bytes], bool]) -> None:
        """Delete those records, whose runs then cannot be undone. The lock must be held."""
        for file in self.runs_with(is_wanted):
            file.unlink()

    def _forget_old_runs(self) -> None:
        size = 0
        for age, file in enumerate(reversed(self._run_files())):
            size += file.stat().st_size
            if age and (age >= _MOST_RUNS or size > _MOST_BYTES):
                file.unlink()


def failure(error: OSError, path: str, outcome: str = "Nothing was changed.") -> WriteError:
    cause = error.strerror or str(error)
    return WriteError(f"{path}: {cause}. {outcome} Put that right and run the command again.")


def _expect(change: Change) -> None:
    """Raise `FileChanged` if a file is no longer as the plan found it."""
    if files.content_of(change.path) != change.before:
        raise FileChanged(f"{change.path}: it keeps changing. Close what edits it, then try again.")


def _carry_out(changes: Iterable[Change]) -> None:
    """Carry out changes whose order does not matter."""
    new_files, removals = [], []
    for change in changes:
        if change.after is None:
            removals.append(change)
        elif not _make_link(change):
            mode = change.mode or (files.PRIVATE_FILE if change.private else None)
            check = partial(_expect, change)
            new_files.append(
                NewFile(change.path, change.after, mode, change.mtime, check, bool(change.mode))
            )
    files.replace_all(new_files)
    for change in removals:
        patiently(_remove, change)


def _remove(change: Change) -> None:
    _expect(change)
    os.unlink(change.path)


def _make_link(change: Change) -> bool:
    """Return whether a change was carried out as a link. If not, its bytes must be written."""
    if change.link is None:
        return False
    _expect(change)
    return files.link(change.path, change.link.to, is_symbolic=change.link.is_symbolic)


def _load(file: Path) -> Run:
    try:
        with file.open("rb") as stream:
            header = orjson.loads(stream.readline())
        steps = [Step(*step) for step in header["steps"]]
        return Run(
            file,
            header["title"],
            header["time"],
            steps,
            header["folders"],
            header.get("project"),
            header.get("locks", ()),
        )
    except (ValueError, KeyError, TypeError) as error:
        raise _damaged(file) from error


def _damaged(file: Path) -> WriteError:
    return WriteError(f"{file}: this record of a run is damaged. Delete it and try again.")


def _hash_of(step: Step) -> str | None:
    return files.checksum(files.content_of(step.path))


def changed_since(run: Run) -> list[str]:
    """Return the files that are neither as the run left them nor as it found them.

    A file whose folder has gone, though the run did not create that, has moved with its project.
    """
    made = set(run.folders)

    @cache
    def has_moved(folder: str) -> bool:
        return has_moved(os.path.dirname(folder)) if folder in made else not os.path.isdir(folder)

    return [
        step.path
        for step in run.steps
        if _hash_of(step) not in (step.old, step.new)
        or (step.new and has_moved(os.path.dirname(step.path)))
    ]


def _old_bytes(run: Run) -> list[bytes | None]:
    """Return what each file held before a run, the last file first. Damage is an error."""
    data = run.file.read_bytes()
    end = len(data)
    found = []
    for step in reversed(run.steps):
        old = None if step.old is None else data[end - step.size : end]
        end -= step.size
        if files.checksum(old) != step.old:
            raise _damaged(run.file)
        found.append(old)
    return found


def _clear_staging(run: Run) -> None:
    for step in run.steps:
        files.discard(staging.temporary_for(step.path))
    for folder in staging.folders_for(step.path for step in run.steps):
        staging.remove_if_unused(folder)


def take_back(run: Run, keep: Collection[str] = ()) -> list[Change]:
    """Bring back the old bytes of each file that is as the run left it, and not in `keep`."""
    with client_locks.holding(run.locks):
        return _take_back(run, keep)


def _take_back(run: Run, keep: Collection[str]) -> list[Change]:
    old_bytes = _old_bytes(run)
    pending = run.file.with_suffix(_PENDING)
    if run.file != pending:
        patiently(run.file.rename, pending)
    undone = []
    for step, old in zip(reversed(run.steps), old_bytes, strict=True):
        now = files.content_of(step.path)
        is_ours = files.checksum(now) == step.new or files.may_be_half_written(step.path)
        is_ours = is_ours and step.path not in keep
        if is_ours and old is None:
            patiently(os.unlink, step.path)
        elif is_ours and old is not None:
            os.makedirs(os.path.dirname(step.path), exist_ok=True)
            files.replace_all([NewFile(step.path, old, step.mode, step.mtime, is_mode_exact=True)])
        if is_ours:
            name = step.path.replace(os.sep, "/")
            is_bookkeeping = is_ledger_file(name) or "/.git/" in name
            undone.append(Change(step.path, now, old, is_bookkeeping=is_bookkeeping))
    _clear_staging(run)
    for folder in reversed(run.folders):
        with suppress(OSError):  # Something else has been put there since.
            os.rmdir(folder)
    patiently(pending.unlink)
    return undone
