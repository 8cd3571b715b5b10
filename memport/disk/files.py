"""This module replaces a file so that it is, at every moment, either old or new."""

import errno
import os
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from hashlib import sha256
from io import BufferedWriter, FileIO
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from memport import progress
from memport.in_use import patiently
from memport.model import digest
from memport.sources.tree import folders_above

_MANY, _THREADS = 32, 32
_OPEN_AT_ONCE = 128  # macOS lets a process have 256 files open.
PRIVATE_FILE, PRIVATE_FOLDER = 0o600, 0o700


class NewFile(NamedTuple):
    """What a file is to hold."""

    path: str
    data: bytes
    mode: int | None = PRIVATE_FILE  # For a file that does not exist yet.
    mtime: int | None = None
    check: Callable[[], None] | None = None  # It runs at the last moment, and may raise.
    is_mode_exact: bool = False  # If not, the umask is taken off the mode.


def content_of(path: str) -> bytes | None:
    try:
        with patiently(FileIO, path) as file:
            return file.readall()
    except (FileNotFoundError, NotADirectoryError):
        return None


def checksum(data: bytes | None) -> str | None:
    return None if data is None else sha256(data).hexdigest()


def temporary_for(path: str) -> str:
    """Return the path at which a file's new bytes wait.

    The name is hidden and not `.md`, so that no client loads it. It is always the same, so that a
    later run can clear it away.
    """
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{digest(name)}.memport-tmp")


def replace(path: str, data: bytes) -> None:
    """Write one file, which is private if it is new."""
    replace_all([NewFile(path, data)])


def replace_all(every: Sequence[NewFile]) -> None:
    """Write files in any order. An existing one keeps its mode, owner and hard links."""
    _write_all(every, _replacing)


def create_all(every: Sequence[NewFile]) -> None:
    """Write new files straight to their places, in a folder that is not yet in use."""
    _write_all(every, _creating)


def _write_all(
    every: Sequence[NewFile], writing: Callable[[NewFile], AbstractContextManager[int]]
) -> None:
    """Waiting for the disk takes most of the time, so many files wait together.

    Each is still safely on the disk before `writing` goes on with it.
    """
    if len(every) < _MANY:
        for new in every:
            with writing(new) as descriptor:
                os.fsync(descriptor)
        return
    from concurrent.futures import ThreadPoolExecutor, wait

    waiting = iter(progress.track(every, "files written"))
    with ThreadPoolExecutor(_THREADS) as pool:
        while batch := list(islice(waiting, _OPEN_AT_ONCE)):
            with ExitStack() as stack:
                descriptors = [stack.enter_context(writing(new)) for new in batch]
                syncs = [pool.submit(_sync, descriptors[n::_THREADS]) for n in range(_THREADS)]
                for sync in wait(syncs).done:
                    sync.result()


def _sync(descriptors: Iterable[int]) -> None:
    for descriptor in descriptors:
        os.fsync(descriptor)


def _create(path: str, mode: int) -> BufferedWriter:
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))


def _create_temporary(path: str, mode: int) -> BufferedWriter:
    try:
        return _create(path, mode)
    except FileExistsError:  # An interrupted run has left it.
        discard(path)
        return _create(path, mode)


@contextmanager
def _creating(new: NewFile) -> Iterator[int]:
    with _create(new.path, new.mode or 0o666) as file:
        file.write(new.data)
        file.flush()
        yield file.fileno()
    if new.mtime is not None:
        os.utime(new.path, ns=(new.mtime, new.mtime))


@contextmanager
def _replacing(new: NewFile) -> Iterator[int]:
    """Write a temporary file, lend it to the caller to be synced, and then put it in place."""
    path, temporary = new.path, temporary_for(new.path)
    old = os.stat(path) if os.path.exists(path) else None
    if old and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "The file is read-only", path)
    first_mode = PRIVATE_FILE if old else new.mode or 0o666
    try:
        with _create_temporary(temporary, first_mode) as file:
            file.write(new.data)
            file.flush()
            yield file.fileno()
        if old:
            _inherit(temporary, old)
        elif new.is_mode_exact:
            os.chmod(temporary, first_mode)
        if new.mtime is not None:
            os.utime(temporary, ns=(new.mtime, new.mtime))
        if not (old and old.st_nlink > 1):
            patiently(_put_in_place, temporary, new)
            return
        if new.check:
            new.check()
    except BaseException as error:
        with suppress(OSError):
            discard(temporary)
        if isinstance(error, OSError) and error.filename in (None, temporary):
            error.filename = path
        raise
    _overwrite(path, new.data, new.mtime)
    discard(temporary)


def _put_in_place(temporary: str, new: NewFile) -> None:
    if new.check:
        new.check()
    os.replace(temporary, new.path)


def _overwrite(path: str, data: bytes, mtime: int | None) -> None:
    """Write in place, since renaming would part a file from its other names.

    Its temporary file stays until this is done, and tells the journal that it may be half written.
    """
    with open(path, "r+b") as file:
        file.write(data)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())
    if mtime is not None:
        os.utime(path, ns=(mtime, mtime))


def link(path: str, to: str, *, is_symbolic: bool) -> bool:
    """Make a link to a file. Return False if the system will not, as on Windows or a FAT disk."""
    try:
        if is_symbolic:
            os.symlink(os.path.relpath(to, os.path.dirname(path)), path)
        else:
            os.link(to, path)
    except OSError:
        return False
    return True


def may_be_half_written(path: str) -> bool:
    """Whether a run was interrupted while it wrote a hard-linked file in place."""
    return (
        os.path.exists(temporary_for(path)) and os.path.exists(path) and os.stat(path).st_nlink > 1
    )


def _inherit(path: str, old: os.stat_result) -> None:
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(path, old.st_uid, old.st_gid)
    os.chmod(path, stat.S_IMODE(old.st_mode))


def touch(path: Path) -> None:
    os.utime(path)


def discard(path: str) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        patiently(os.unlink, path)


def missing_folders(paths: Iterable[str]) -> list[str]:
    """Return the folders that these files need and that do not exist, outermost first."""
    return sorted(folder for folder in folders_above(paths) if not os.path.lexists(folder))


def make_private_folder(folder: Path) -> None:
    folder.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)


def make_hidden_folder(folder: Path) -> None:
    """Make a private folder that git ignores, since a home may be a repository."""
    make_private_folder(folder)
    if not os.path.exists(folder / ".gitignore"):
        replace(str(folder / ".gitignore"), b"*\n")


def remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
