"""Windows refuses to replace or remove a file that is open, and to open one that is being replaced.

Virus scanners, assistants and other runs all open files for a moment, so it pays to try again.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from time import sleep
from typing import TypeVar

Value = TypeVar("Value")

_PAUSES = [0.01 * 2**n for n in range(9)] if sys.platform == "win32" else []  # Five seconds in all.


def patiently(action: Callable[..., Value], *arguments: object) -> Value:
    """Call a function that works on a file, and wait a little for as long as that is in use."""
    for seconds in _PAUSES:
        with suppress(PermissionError):
            return action(*arguments)
        sleep(seconds)
    return action(*arguments)
