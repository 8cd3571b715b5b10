"""What the merge and a writable format say to each other."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from memport.contract.workspace import Changes, Workspace
from memport.model import Entry, Notice
from memport.sources import Source

LEDGER = ".memport.json"
Key = TypeVar("Key")


class Destination(NamedTuple):
    path: Path
    changes: Changes
    project: Path | None = None  # The folder whose live store this is; None with `-o`.


class Located:
    """An entry as it stands in a file: lines `start` to `end`, or the whole file."""

    __slots__ = ("end", "entry", "file", "start")

    def __init__(self, entry: Entry, file: str, start: int = 0, end: int | None = None) -> None:
        self.entry, self.file, self.start, self.end = entry, file, start, end


class Edit:
    """What the merge has decided."""

    def __init__(self) -> None:
        self.add: list[Entry] = []
        self.replace: dict[Located, Entry] = {}
        self.remove: list[Located] = []
        self.untouched: dict[Located, Entry] = {}  # memport's own, with the ledger's fields.
        self.reserved: set[str] = set()  # Names that another file's dangling links would claim.
        self.leftovers: set[str] = set()  # Files that memport wrote and nothing points to now.
        # From a store of the target's own format: each entry's file, by `id(entry)`, and the
        # store itself if all of it is being taken.
        self.originals: dict[int, tuple[Source, str]] = {}
        self.copy_from: Source | None = None

    def split(
        self, home_of: Callable[[Located], Key], home_for: Callable[[Entry], Key]
    ) -> dict[Key, "Edit"]:
        """Share the edit out over the parts of a target. An update may move an entry."""
        shares: dict[Key, Edit] = defaultdict(Edit)
        for stored in self.remove:
            shares[home_of(stored)].remove.append(stored)
        for stored, entry in self.replace.items():
            if home_of(stored) == home_for(entry):
                shares[home_of(stored)].replace[stored] = entry
            else:
                shares[home_of(stored)].remove.append(stored)
                shares[home_for(entry)].add.append(entry)
        for entry in self.add:
            shares[home_for(entry)].add.append(entry)
        for share in shares.values():
            share.untouched, share.leftovers = self.untouched, self.leftovers
        return shares


class Target(ABC):
    """A destination that can be read back. `render` changes only the workspace.

    An entry that does not fit is left out; the plan finds it missing on reading back, and holds it.
    """

    work: Workspace
    stored: list[Located]
    ledger_folder = ""
    ledger_key = ""  # Tells apart the destinations that share a ledger.
    no_room = "the target cannot hold it word for word"

    @abstractmethod
    def render(self, edit: Edit) -> None: ...

    def is_public(self) -> bool:
        """Whether git would pick up what is written here."""
        return False

    def has_any(self, files: Collection[str]) -> bool:
        """Whether anything is left of the files that memport wrote to."""
        return any(self.work.has(file) for file in files)

    def advice(self) -> list[Notice]:
        return []


class Budget:
    """What is left of a budget of lines and of size."""

    def __init__(self, lines: int, size: int, measure: Callable[[str], int], newline: str) -> None:
        self.lines, self.size = lines, size
        self._measure, self._line_end_extra = measure, len(newline) - 1

    def fits(self, *texts: str) -> bool:
        lines, size = self._cost(texts)
        return lines <= self.lines and size <= self.size

    def take(self, *texts: str) -> None:
        lines, size = self._cost(texts)
        self.lines, self.size = self.lines - lines, self.size - size

    def give(self, *texts: str) -> None:
        lines, size = self._cost(texts)
        self.lines, self.size = self.lines + lines, self.size + size

    def swap(self, old: str, new: str) -> bool:
        """Take `new` in place of `old`, if it fits or is no larger."""
        (old_lines, old_size), (lines, size) = self._cost([old]), self._cost([new])
        if lines - old_lines > max(self.lines, 0) or size - old_size > max(self.size, 0):
            return False
        self.give(old)
        self.take(new)
        return True

    def _cost(self, texts: Sequence[str]) -> tuple[int, int]:
        text = "".join(texts)
        lines = text.count("\n")
        return lines, self._measure(text) + lines * self._line_end_extra


def utf8_size(text: str) -> int:
    return len(text.encode())


def utf16_size(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def entries_of(stored: Sequence[Located]) -> list[Entry]:
    return [item.entry for item in stored]
