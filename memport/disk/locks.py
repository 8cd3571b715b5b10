"""This module locks a file against other processes and threads, in the way that assistants do.

`filelock` will not do here. It may delete its file, and an assistant that is waiting for that one
would then write at the same time as the next.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import get_ident
from time import monotonic, sleep

from memport.disk.files import PRIVATE_FILE
from memport.errors import WriteError

_PAUSE_SECONDS = 0.02
_held: set[tuple[int, str]] = set()  # Each is a thread, and the path of a lock that it holds.


@contextmanager
def holding(path: str, seconds: float, refusal: str) -> Iterator[None]:
    """Hold a lock, which a thread may take again. After `seconds` of waiting, raise `refusal`."""
    holder = get_ident(), path
    with ExitStack() as afterwards:
        if holder not in _held:
            file = os.open(path, os.O_RDWR | os.O_CREAT, PRIVATE_FILE)
            afterwards.callback(os.close, file)  # That gives the lock up.
            deadline = monotonic() + seconds
            while not _take(file):
                if monotonic() > deadline:
                    raise WriteError(refusal)
                sleep(_PAUSE_SECONDS)
            afterwards.callback(_held.discard, holder)
            _held.add(holder)
        yield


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
