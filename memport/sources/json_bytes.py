"""What JSON needs before and after parsing: half surrogates repaired, and limits checked."""

import re
from collections.abc import Callable
from typing import IO, Any

from memport import limits

_SURROGATE = rb"\\u(?i:d[89ab][0-9a-f]{2}(\\ud[c-f][0-9a-f]{2})?|d[c-f][0-9a-f]{2})"
_LONGEST_ESCAPE = 12


def repaired(data: bytes) -> bytes:
    """Exports hold halves of emoji, which JSON parsers reject or garble. Each becomes U+FFFD."""
    return re.sub(_SURROGATE, _whole, data)


def _whole(escape: re.Match[bytes]) -> bytes:
    if escape[1]:
        return escape[0]
    start = escape.start()
    while start and escape.string[start - 1] == ord("\\"):
        start -= 1
    is_text = (escape.start() - start) % 2  # Its backslash is itself escaped.
    return escape[0] if is_text else rb"\ufffd"


class Repairing:
    """A stream with `repaired` applied to it."""

    def __init__(self, stream: IO[bytes], on_repair: Callable[[], None]) -> None:
        self._stream, self._on_repair = stream, on_repair

    def read(self, size: int) -> bytes:
        pieces = [self._stream.read(size)]
        while b"\\" in pieces[-1][-_LONGEST_ESCAPE:]:  # Never stop within an escape.
            pieces.append(self._stream.read(_LONGEST_ESCAPE))
        data = b"".join(pieces)
        if (whole := repaired(data)) != data:
            self._on_repair()
        return whole


def limit_passed(value: Any) -> str | None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limits.JSON_DEPTH):
        if not level:
            return None
        if max(map(len, level)) > limits.ENTRIES:
            return f"{limits.ENTRIES:,} entries"
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if child and type(child) in (dict, list)
        ]
    return f"{limits.JSON_DEPTH} levels of nesting" if level else None
