"""This module takes the lock that an assistant itself takes while it changes a memory file."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from memport.contract.changes import Change
from memport.disk import locks
from memport.machine.locks import lock_of

_WAIT_SECONDS = 30


def needed_by(changes: Iterable[Change]) -> list[str]:
    """Return each lock once, in the one order in which they are taken."""
    paths = (path for change in changes for path in (change.path, change.named_as) if path)
    return sorted(set(map(os.path.realpath, filter(None, map(lock_of, paths)))))


@contextmanager
def holding(paths: Iterable[str]) -> Iterator[None]:
    """Hold some locks. One whose folder has gone guards nothing, and is passed over."""
    with ExitStack() as held:
        for path in paths:
            if os.path.isdir(os.path.dirname(path)):
                refusal = f"{path}: an assistant holds this lock. Close that, then try again."
                held.enter_context(locks.holding(path, _WAIT_SECONDS, refusal))
        yield
