"""This module finds wanted text in Markdown and in entries, and takes its passages out."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

from memport.model import Entry, Origin
from memport.patterns import pattern
from memport.text.passages import folded, passages_at, without_lines

_WORD = pattern(r"[^\W_]+")


def as_name(text: str) -> bytes:
    """Spell a text's words as a file name keeps them, in a form that no prose can match."""
    words = _WORD.findall(folded(text).decode())
    return "\1".join(["", *words, ""]).encode() if words else b""


class Wanted(ABC):
    """Text to look for, in any letter case and however it is wrapped."""

    @abstractmethod
    def spans(self, data: bytes) -> Iterator[range]:
        """Yield each place of the text in the result of `folded` or `as_name`."""

    def is_in(self, text: str) -> bool:
        return any(self.spans(folded(text)))

    def is_in_name(self, name: str) -> bool:
        """Whether a name has the text, or its words with other signs between them."""
        return self.is_in(name) or any(self.spans(as_name(name)))

    def places(self, text: str) -> list[range]:
        """Return the lines of each place where the text stands. They count from 0."""
        if not self.is_in(text):
            return []
        lines = {n: data for n, line in enumerate(text.split("\n")) if (data := folded(line))}
        numbers = list(lines)
        ends = list(accumulate(len(data) + 1 for data in lines.values()))
        found = {
            (numbers[bisect_right(ends, span[0])], numbers[bisect_right(ends, span[-1])])
            for span in self.spans(b" ".join(lines.values()))
        }
        return [range(first, last + 1) for first, last in sorted(found)]

    def passages(self, text: str) -> list[range]:
        """Return the lines of each list item or paragraph that holds the text."""
        lines = sorted({line for place in self.places(text) for line in place})
        return list(passages_at(text, lines)) if lines else []

    def text_without(self, text: str) -> str:
        """Return a text without the passages that hold the wanted one."""
        gone = {line for passage in self.passages(text) for line in passage}
        return without_lines(text, gone) if gone else text

    def entry_without(self, entry: Entry) -> Entry | None:
        """Return what is left of an entry: itself if it lacks the text, and None if nothing is."""
        text = self.text_without(entry.text)
        if not text.strip():
            return None
        fields = {name: getattr(entry, name) for name in _FIELDS}
        left = self.fields_without(fields)
        changes = {name: left.get(name) for name in fields if left.get(name) != fields[name]}
        if text != entry.text:
            changes["text"] = text.rstrip()
        return entry.but(**changes) if changes else entry

    def fields_without(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """Return an entry's fields, or other JSON, less the values that hold the text."""
        left = {
            key: self._value_without(value, is_name=key in _NAMES)
            for key, value in fields.items()
            if not self.is_in(key) or key in _FIELDS
        }
        return {key: value for key, value in left.items() if value is not _GONE}

    def _value_without(self, value: Any, *, is_name: bool) -> Any:
        if isinstance(value, str):
            return _GONE if (self.is_in_name if is_name else self.is_in)(value) else value
        if isinstance(value, Origin):
            return Origin(value.format) if self.is_in_name(value.file or "") else value
        if isinstance(value, list | tuple):
            items = (self._value_without(item, is_name=is_name) for item in value)
            return type(value)(item for item in items if item is not _GONE)
        return self.fields_without(value) if isinstance(value, Mapping) else value


_GONE = object()
_FIELDS = ("title", "description", "hook", "topic", "origin", "extra")
_NAMES = ("title", "topic", "file", "name", "label", "document")


class Phrase(Wanted):
    """A text that is known."""

    def __init__(self, text: str) -> None:
        self.spellings = [data for data in (folded(text), as_name(text)) if data]

    def spans(self, data: bytes) -> Iterator[range]:
        for spelling in self.spellings:
            for start in starts_of(spelling, data):
                yield range(start, start + len(spelling))


def starts_of(part: bytes, data: bytes) -> Iterator[int]:
    start = -1
    while (start := data.find(part, start + 1)) >= 0:
        yield start
