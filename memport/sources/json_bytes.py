"""What JSON needs before and after parsing: half surrogates repaired, and limits checked."""

import re
from collections.abc import Callable, Iterator
from typing import IO, Any

from ahocorasick_rs import BytesAhoCorasick

from memport import limits

_SURROGATE_START = BytesAhoCorasick([rb"\ud", rb"\uD"])  # Several times as fast as a pattern.
_SURROGATE = re.compile(rb"(?i)\\ud(?:[89ab][0-9a-f]{2}(\\ud[c-f][0-9a-f]{2})?|[c-f][0-9a-f]{2})")
_REPLACEMENT = rb"\ufffd"
_LONGEST_ESCAPE = 12


def repaired(data: bytes) -> bytes:
    """Exports hold halves of emoji, which JSON parsers reject or garble. Each becomes U+FFFD."""
    pieces, copied = [], 0
    for at in _halves(data):
        pieces.append(data[copied:at])
        copied = at + len(_REPLACEMENT)
    return _REPLACEMENT.join([*pieces, data[copied:]])


def _halves(data: bytes) -> Iterator[int]:
    end = 0
    for _, at, _ in _SURROGATE_START.find_matches_as_indexes(data):
        if at >= end and (escape := _SURROGATE.match(data, at)) and not _is_escaped(data, at):
            end = escape.end()
            if not escape[1]:
                yield at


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
