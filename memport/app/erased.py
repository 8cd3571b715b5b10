"""The texts that `forget` has erased, kept as hashes so that no run brings one back.

`Erased` is a `Wanted`: `is_in`, `text_without` and `entry_without` tell and take out the erased
passages of any text or entry. The hashes are keyed with the owner id, and their file lies beside
that. A line with a single hash stands for a whole entry, whose words other entries may still have.

No hash goes to another machine, since a key that travels would let anyone who sees it test guesses.
`merge/machines/erasures.py` tells it where the text stands in a version that both machines have.
"""

from collections.abc import Iterator
from hashlib import shake_256
from typing import NamedTuple

from memport.contract import Stage, Workspace
from memport.contract.changes import Changes
from memport.errors import TargetError
from memport.merge.identity import Identities
from memport.model import Entry
from memport.patterns import pattern
from memport.text.passages import folded
from memport.text.wanted import Phrase, Wanted, starts_of

_FILE = "erased.txt"
_LINE = pattern(r"[0-9a-f]{16} [0-9a-f]{16}( [0-9a-f]{16} [0-9a-f]{16})?")
_ENTRY_LINE = pattern(r"[0-9a-f]{16}")
_SHAPE_BYTES = 24


class _Mark(NamedTuple):
    """One spelling of an erased text."""

    hash: str
    length: int
    shape: bytes  # A keyed bit for each of its first bytes, so that few places need hashing.


class Erased(Wanted):
    """One user's erased texts. It is false if there are none.

    `save` plans the file among a run's changes. That run must also save the owner id.
    """

    def __init__(self, identities: Identities, changes: Changes | None = None) -> None:
        self._signer = identities.signer
        folder = identities.machine.config_home / "memport"
        self._folder = Workspace(folder, Changes() if changes is None else changes)
        self.file = self._folder.path(_FILE)
        bits = shake_256(self._signer.keyed("the bits of a shape").encode()).digest(256)
        self._bits = bytes(b"01"[byte & 1] for byte in bits)
        saved = self._folder.source.text(_FILE) if self._folder.has(_FILE) else ""
        lines = [line.strip() for line in saved.splitlines()]
        self._entries = set(filter(_ENTRY_LINE.fullmatch, lines))
        self._texts = [
            self._parsed(line, number)
            for number, line in enumerate(lines, 1)
            if line and line not in self._entries
        ]

    def __bool__(self) -> bool:
        return bool(self._texts or self._entries)

    def is_entry(self, entry: Entry) -> bool:
        return bool(self._entries) and self._entry_hash(entry) in self._entries

    def spans(self, data: bytes) -> Iterator[range]:
        shapes = data.translate(self._bits)
        for marks in self._texts:
            for mark in marks:
                yield from self._spans_of(mark, data, shapes)

    def _spans_of(self, mark: _Mark, data: bytes, shapes: bytes) -> Iterator[range]:
        for start in starts_of(mark.shape, shapes):
            if self._hash(data[start : start + mark.length]) == mark.hash:
                yield range(start, start + mark.length)

    def add(self, text: str) -> None:
        marks = [
            _Mark(self._hash(data), len(data), data[:_SHAPE_BYTES].translate(self._bits))
            for data in Phrase(text).spellings
        ]
        if marks and marks not in self._texts:
            self._texts.append(marks)

    def add_entry(self, entry: Entry) -> None:
        self._entries.add(self._entry_hash(entry))

    def lift(self, entry: Entry) -> None:
        """Stop keeping out an entry, and each erased text that is in it."""
        self._entries.discard(self._entry_hash(entry))
        data = folded("\n".join(entry.wording))
        shapes = data.translate(self._bits)
        self._texts = [
            marks for marks in self._texts if not any(self._spans_of(marks[0], data, shapes))
        ]

    def save(self) -> None:
        lines = "".join(" ".join(map(self._spelled, marks)) + "\n" for marks in self._texts)
        lines += "".join(f"{hash}\n" for hash in sorted(self._entries))
        self._folder.write_bookkeeping(_FILE, lines.encode() or None, Stage.LEDGER)

    def _hash(self, data: bytes) -> str:
        return self._signer.keyed(f"erased {data.hex()}")

    def _entry_hash(self, entry: Entry) -> str:
        return self._signer.keyed("\n".join(["erased entry", entry.id, *entry.subject]))

    def _pad(self, hash: str) -> int:
        """This hides a mark's length and shape from anyone who lacks the key."""
        return int(self._signer.keyed(f"pad {hash}"), 16)

    def _spelled(self, mark: _Mark) -> str:
        hint = mark.length << _SHAPE_BYTES | int(mark.shape, 2)
        return f"{mark.hash} {hint ^ self._pad(mark.hash):016x}"

    def _parsed(self, line: str, number: int) -> list[_Mark]:
        if not _LINE.fullmatch(line):
            place = self._folder.source.where(_FILE)
            raise TargetError(f"{place}:{number}: damaged. Delete the line and forget it again.")
        words, marks = line.split(), []
        for hash, hint in zip(words[::2], words[1::2], strict=True):
            length, bits = divmod(int(hint, 16) ^ self._pad(hash), 1 << _SHAPE_BYTES)
            marks.append(_Mark(hash, length, f"{bits:0{min(length, _SHAPE_BYTES)}b}".encode()))
        return marks
