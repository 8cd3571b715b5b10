"""Which files an assistant locks while it changes them. Only Hermes does."""

import os
from pathlib import Path

from memport.machine import hermes


def lock_of(path: str) -> str | None:
    """Return the file whose lock guards the one at a path, if there is such a file."""
    if os.path.basename(path) not in hermes.FILES:
        return None
    lock = path + hermes.LOCK
    return lock if os.path.exists(lock) or hermes.is_in_a_home(Path(path).parent) else None
