"""This module takes the lock that an assistant itself takes while it changes a memory file.

`filelock` will not do here. It may delete its file, and an assistant that is waiting for that one
would then write at the same time as the next.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic, sleep

from memport.contract.workspace import Change
from memport.disk.files import PRIVATE_FILE
from memport.errors import WriteError
from memport.machine.locks import lock_of

_WAIT_SECONDS, _PAUSE_SECONDS = 30, 0.02


def needed_by(changes: Iterable[Change]) -> list[str]:
    """Return each lock once, in the one order in which they are taken."""
    paths = (path for change in changes for path in (change.path, change.named_as) if path)
    return sorted(set(map(os.path.realpath, filter(None, map(lock_of, paths)))))


@contextmanager
def holding(locks: Iterable[str]) -> Iterator[None]:
    """Hold some locks. One whose folder has gone guards nothing, and is passed over."""
    with ExitStack() as held:
        for path in locks:
            if os.path.isdir(os.path.dirname(path)):
                file = os.open(path, os.O_RDWR | os.O_CREAT, PRIVATE_FILE)
                held.callback(os.close, file)  # That gives the lock up.
                _wait_for(file, path)
        yield


def _wait_for(file: int, path: str) -> None:
    deadline = monotonic() + _WAIT_SECONDS
    while not _take(file):
        if monotonic() > deadline:
            raise WriteError(f"{path}: an assistant holds this lock. Close that, then try again.")
        sleep(_PAUSE_SECONDS)


def _take(file: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
