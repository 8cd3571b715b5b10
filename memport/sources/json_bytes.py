"""This module repairs broken escapes in JSON before it is parsed, and checks its limits after."""

import re
from collections.abc import Callable, Iterator
from typing import IO, Any

from memport import limits

_SURROGATE = re.compile(
    rb"\\u[dD](?:[89abAB][0-9a-fA-F]{2}(\\u[dD][c-fC-F][0-9a-fA-F]{2})?|[c-fC-F][0-9a-fA-F]{2})"
)
_REPLACEMENT = rb"\ufffd"
_LONGEST_ESCAPE = 12


def repaired(data: bytes) -> bytes:
    """Replace each half of a surrogate pair by U+FFFD. Exports have them, and parsers refuse."""
    pieces, copied = [], 0
    for at in _halves(data):
        pieces.append(data[copied:at])
        copied = at + len(_REPLACEMENT)
    return _REPLACEMENT.join([*pieces, data[copied:]])


def _halves(data: bytes) -> Iterator[int]:
    """Yield where each escape starts that is only one half of a surrogate pair."""
    at = 0
    while escape := _SURROGATE.search(data, at):
        if _is_escaped(data, escape.start()):
            at = escape.start() + 1
            continue
        at = escape.end()
        if not escape[1]:
            yield escape.start()


def _is_escaped(data: bytes, at: int) -> bool:
    start = at
    while start and data[start - 1] == ord("\\"):
        start -= 1
    return (at - start) % 2 == 1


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
    """Return the limit that parsed JSON is over, in words, or None if it is within all."""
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
