"""This module finds wanted text in Markdown and in entries, and takes its passages out."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from string import punctuation
from typing import Any

from memport.model import Entry, Origin
from memport.patterns import pattern
from memport.text.markdown import blocks, words_of
from memport.text.passages import folded, folded_letters, is_bare, without_passages

_WORD = pattern(r"[^\W_]+")
_FIELDS = ("title", "description", "hook", "topic", "origin", "extra")
_GONE = object()
_OPENING_LETTERS = 1000
_NO_LETTERS = f"{punctuation} \1".encode()


def as_name(text: str) -> bytes:
    """Spell a text's words as a file name keeps them, in a form that no prose can match."""
    words = _WORD.findall(folded(text).decode())
    return "\1".join(["", *words, ""]).encode() if words else b""


class Wanted(ABC):
    """Text to look for, in any letter case and however it is wrapped."""

    @abstractmethod
    def spans(self, data: bytes) -> Iterator[range]:
        """Yield each place of the text in the result of `folded` or `as_name`."""

    def may_be_in(self, text: str) -> bool:
        """A quick test, which is true at least whenever `is_in` or `is_in_name` is."""
        return True

    def is_entry(self, entry: Entry) -> bool:
        """Whether this entry is wanted as a whole. Its words may then stay in other entries."""
        return False

    def is_in(self, text: str) -> bool:
        return any(self.spans(folded(text)))

    def is_in_name(self, name: str) -> bool:
        """Whether a name has the text, or its words with other signs between them."""
        # In a Windows path, a backslash separates two names. In Markdown, it only escapes a sign.
        spellings = {name, name.replace("\\", "/")}
        return self.is_in(name) or any(any(self.spans(as_name(one))) for one in spellings)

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

    def lines(self, text: str) -> set[int]:
        return {line for place in self.places(text) for line in place}

    def text_without(self, text: str) -> str:
        """Return a text without each list item or paragraph that holds the wanted one."""
        lines = self.lines(text)
        return without_passages(text, lines) if lines else text

    def entry_without(self, entry: Entry) -> Entry | None:
        """Return what is left of an entry: itself if it lacks the text, and None if nothing is."""
        if self.is_entry(entry):
            return None
        text = self.text_without(entry.text)
        if text != entry.text and is_bare(text):
            return None
        fields = {name: getattr(entry, name) for name in _FIELDS}
        left = self.fields_without(fields, entry.text, text)
        changes = {name: left.get(name) for name in fields if left.get(name) != fields[name]}
        if text != entry.text:
            changes["text"] = text.rstrip()
        return entry.but(**changes) if changes else entry

    def spoils(self, caption: str, old: str = "", new: str = "") -> bool:
        """Whether a caption has the text, or is a cut-off start that only the old text has."""
        if self.is_in_name(caption):
            return True
        is_cut = caption.endswith("…") or (caption.count("-") >= 3 and " " not in caption)
        if old == new or not is_cut:
            return False
        start = as_name(caption.removesuffix(".md")).rstrip(b"\1")
        return bool(start) and _opens_with(old, start) > _opens_with(new, start)

    def fields_without(
        self, fields: Mapping[str, Any], old: str = "", new: str = ""
    ) -> dict[str, Any]:
        """Return an entry's fields less the spoiled values, given its old and its new text."""
        left = {
            key: self._value_without(value, old, new)
            for key, value in fields.items()
            if key in _FIELDS or not self.is_in(key)
        }
        return {key: value for key, value in left.items() if value is not _GONE}

    def _value_without(self, value: Any, old: str, new: str) -> Any:
        if isinstance(value, str):
            return _GONE if self.spoils(value, old, new) else value
        if isinstance(value, Origin):
            return Origin(value.format) if self.spoils(value.file or "", old, new) else value
        if isinstance(value, list | tuple):
            items = (self._value_without(item, old, new) for item in value)
            return type(value)(item for item in items if item is not _GONE)
        return self.fields_without(value, old, new) if isinstance(value, Mapping) else value


def _opens_with(text: str, start: bytes) -> bool:
    """Whether a text starts with some words, at its top or below its title."""
    top = text[:_OPENING_LETTERS]
    titles = (block for block in blocks(top)[:1] if block.kind == "heading")
    openings = [top, *("\n".join(top.split("\n")[title.end :]) for title in titles)]
    return any(as_name(" ".join(words_of(one))).startswith(start) for one in openings)


class Phrase(Wanted):
    """A text that is known."""

    def __init__(self, text: str) -> None:
        words: list[str] = _WORD.findall(folded(text).decode())
        # Without its signs, a single word such as ".env" would be another, and a common one.
        self.spellings = list(filter(None, [folded(text), as_name(text) if words[1:] else b""]))
        self._longest_word = max(words, key=len, default="")

    def may_be_in(self, text: str) -> bool:
        return self._longest_word in folded_letters(text)

    def spans(self, data: bytes) -> Iterator[range]:
        for spelling in self.spellings:
            for start in starts_of(spelling, data):
                yield range(start, start + len(spelling))


class AnyOf(Wanted):
    """Several texts that are known."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._phrases = [Phrase(text) for text in texts]

    def may_be_in(self, text: str) -> bool:
        return any(phrase.may_be_in(text) for phrase in self._phrases)

    def spans(self, data: bytes) -> Iterator[range]:
        for phrase in self._phrases:
            yield from phrase.spans(data)


class Among(Wanted):
    """Wanted text in the files of some known entries.

    It includes the words of each entry that is wanted whole, except where another entry says them.
    """

    def __init__(self, wanted: Wanted, entries: Sequence[Entry]) -> None:
        self._wanted = wanted
        self._whole = AnyOf({entry.text for entry in entries if wanted.is_entry(entry)})
        self._others = AnyOf(
            {
                words
                for entry in entries
                for words in (*entry.wording, *filter(None, [entry.file]))
                if self._whole.may_be_in(words) and self._whole.is_in_name(words)
                if not wanted.is_entry(entry)
            }
        )

    def may_be_in(self, text: str) -> bool:
        return self._wanted.may_be_in(text) or self._whole.may_be_in(text)

    def is_entry(self, entry: Entry) -> bool:
        return self._wanted.is_entry(entry)

    def spans(self, data: bytes) -> Iterator[range]:
        yield from self._wanted.spans(data)
        for span in self._whole.spans(data):
            is_inside_a_word = (data[: span.start][-1:] + data[span.stop :][:1]).strip(_NO_LETTERS)
            around = (one for one in self._others.spans(data) if span.start in one)
            if not (is_inside_a_word or any(span[-1] in one for one in around)):
                yield span


def starts_of(part: bytes, data: bytes) -> Iterator[int]:
    start = -1
    while (start := data.find(part, start + 1)) >= 0:
        yield start
