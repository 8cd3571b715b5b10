"""This module replaces a file so that it is, at every moment, either old or new."""

import errno
import os
import stat
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from io import FileIO
from pathlib import Path
from typing import NamedTuple

from memport import progress
from memport.disk import staging
from memport.in_use import patiently
from memport.sources.tree import folders_above

_MANY, _THREADS = 32, 32
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
PRIVATE_FILE, PRIVATE_FOLDER = 0o600, 0o700
IGNORE_ALL = b"*\n"  # This is a `.gitignore` that hides its own folder.


class NewFile(NamedTuple):
    """What a file is to hold."""

    path: str
    data: bytes
    mode: int | None = PRIVATE_FILE  # For a file that does not exist yet.
    mtime: int | None = None
    check: Callable[[], None] = lambda: None  # It runs at the last moment, and may raise.
    is_mode_exact: bool = False  # If not, the umask is taken off the mode.


def content_of(path: str) -> bytes | None:
    try:
        with patiently(FileIO, path) as file:
            return file.readall()
    except (FileNotFoundError, NotADirectoryError):
        return None


def checksum(data: bytes | None) -> str | None:
    return None if data is None else sha256(data).hexdigest()


def replace(path: str, data: bytes) -> None:
    """Write one file, which is private if it is new."""
    replace_all([NewFile(path, data)])


def replace_all(every: Sequence[NewFile]) -> None:
    """Write files in any order. An existing one keeps its mode, owner and hard links.

    Each is written under a temporary name, and is safely on the disk before it takes its own.
    """
    folders = staging.folders_for(new.path for new in every)
    try:
        ignore_files = [staging.make(folder) for folder in folders]
        for file in ignore_files:
            _create_afresh(file, NewFile(file, IGNORE_ALL), None)
        _stage_and_replace(every, ignore_files)
    finally:
        for folder in folders:
            staging.remove_if_unused(folder)


def _stage_and_replace(every: Sequence[NewFile], ignore_files: Sequence[str]) -> None:
    waiting = {new.path: staging.temporary_for(new.path) for new in every}
    try:
        for new in progress.track(every, "files written"):
            is_mode_set_later = new.is_mode_exact or os.path.exists(new.path)
            _create_afresh(waiting[new.path], new, PRIVATE_FILE if is_mode_set_later else new.mode)
        _sync_all([*ignore_files, *waiting.values()])
        for new in every:
            temporary, old = waiting[new.path], _status_of_writable(new.path)
            _give_mode(temporary, new, old)
            if old and old.st_nlink > 1:
                new.check()
                del waiting[new.path]  # From here on, the temporary file must outlast a failure.
                _overwrite(new.path, new.data, new.mtime)
                discard(temporary)
            else:
                patiently(_put_in_place, temporary, new)
    except BaseException as error:
        for path, temporary in waiting.items():
            with suppress(OSError):
                discard(temporary)
            if isinstance(error, OSError) and error.filename == temporary:
                error.filename = path
        raise


def create_all(every: Sequence[NewFile]) -> None:
    """Write new files straight to their places, in a folder that is not yet in use."""
    for new in progress.track(every, "files written"):
        _create(new.path, new, new.mode)
    _sync_all([new.path for new in every])


def _status_of_writable(path: str) -> os.stat_result | None:
    """Return None if there is no such file, and refuse one that is read-only."""
    if not os.path.exists(path):
        return None
    if not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "The file is read-only", path)
    return os.stat(path)


def _create_afresh(path: str, new: NewFile, mode: int | None) -> None:
    try:
        _create(path, new, mode)
    except FileExistsError:  # An interrupted run has left it.
        discard(path)
        _create(path, new, mode)


def _create(path: str, new: NewFile, mode: int | None) -> None:
    # For thousands of small files, `open` takes twice the system calls.
    descriptor, rest = os.open(path, _CREATE, mode or 0o666), memoryview(new.data)
    try:
        while rest:
            rest = rest[os.write(descriptor, rest) :]
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from error
    finally:
        os.close(descriptor)
    if new.mtime is not None:
        os.utime(path, ns=(new.mtime, new.mtime))


def _sync_all(paths: Sequence[str]) -> None:
    """Waiting for the disk takes most of the time, so many files wait together."""
    if len(paths) < _MANY:
        _sync(paths)
        return
    from concurrent.futures import ThreadPoolExecutor

    try:
        with ThreadPoolExecutor(_THREADS) as pool:
            list(pool.map(_sync, (paths[n::_THREADS] for n in range(_THREADS))))
    except RuntimeError:  # The system allows no more threads.
        _sync(paths)


def _sync(paths: Iterable[str]) -> None:
    for path in paths:
        descriptor = patiently(os.open, path, os.O_WRONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:
            raise OSError(error.errno, error.strerror, path) from error
        finally:
            os.close(descriptor)


def _give_mode(temporary: str, new: NewFile, old: os.stat_result | None) -> None:
    """This comes after the sync, which could not open a file that is read-only."""
    if old:
        if hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(temporary, old.st_uid, old.st_gid)
        os.chmod(temporary, stat.S_IMODE(old.st_mode))
    elif new.is_mode_exact:
        os.chmod(temporary, new.mode or 0o666)


def _put_in_place(temporary: str, new: NewFile) -> None:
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
    has_temporary = os.path.exists(staging.temporary_for(path))
    return has_temporary and os.path.exists(path) and os.stat(path).st_nlink > 1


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
        replace(str(folder / ".gitignore"), IGNORE_ALL)


def remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
