"""A tree is the files behind a source, whatever they are stored in."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from memport.notices import Notice

STAGING_PREFIX = ".memport-tmp"
_CLUTTER = {".DS_Store", "Thumbs.db", "desktop.ini", "__MACOSX"}


class Listing(NamedTuple):
    """What is directly in one folder."""

    names: Sequence[str] = ()  # They are sorted, and those of folders end in a slash.
    problems: Sequence[Notice] = ()  # Each names something that had to be left out.


class Tree(ABC):
    """A read-only tree of files. Names are relative to its root, with forward slashes."""

    root: Path | None = None  # This is set if the tree is a folder on this machine.

    @abstractmethod
    def listing(self, folder: str) -> Listing:
        """List a folder. The listing is empty if there is no such folder."""

    @abstractmethod
    def has(self, name: str) -> bool:
        """Whether there is a file of this name."""

    @abstractmethod
    def open(self, name: str) -> IO[bytes]:
        """Open a file as a stream, or raise `OSError`."""

    @abstractmethod
    def read(self, name: str, limit: int) -> bytes | None:
        """Return a file's bytes, or None if there are more than `limit`. May raise `OSError`."""

    def first_bytes(self, name: str, size: int) -> bytes:
        """Return the start of a file, or raise `OSError`."""
        with self.open(name) as file:
            return file.read(size)

    def mtime(self, name: str) -> int | None:
        """Return when a file was last changed, in nanoseconds, if the tree knows."""
        return None

    def mode(self, name: str) -> int | None:
        """Return who may read, write and run a file, if the tree knows."""
        return None


class FolderIndex:
    """Tells what is directly in a folder, given the names of files, without a look at them all."""

    def __init__(self, names: Iterable[str] = (), separator: str = "/") -> None:
        self._separator = separator
        self._children: dict[str, set[str]] = {}
        for name in names:
            self.add(name)

    def add(self, name: str) -> None:
        is_new = True
        while name and is_new:
            folder = name[: name.rfind(self._separator, 0, -1) + 1]
            is_new = folder not in self._children
            self._children.setdefault(folder, set()).add(name[len(folder) :])
            name = folder

    def children(self, folder: str) -> Collection[str]:
        """Return the names in a folder. Those of folders end in the separator, as its own does."""
        return self._children.get(folder, ())


def folders_above(paths: Iterable[str]) -> set[str]:
    """Return every folder that holds one of some absolute paths, at any depth."""
    found: set[str] = set()
    for path in paths:
        while (path := os.path.dirname(path)) not in found:
            found.add(path)
    return found


def is_outside(name: str) -> bool:
    """Whether an imported file lies outside its source: above it, or on another drive."""
    return name.startswith("../") or is_on_a_drive(name)


def is_on_a_drive(name: str) -> bool:
    return sys.platform == "win32" and name[1:3] == ":/"


def is_hidden(name: str) -> bool:
    """Whether a file, or a folder that it is in, has a name that starts with a dot."""
    return "/." in f"/{name}"


def is_clutter(name: str) -> bool:
    """Whether a file is one that a file manager or an interrupted run leaves behind."""
    return name in _CLUTTER or name.startswith(("._", STAGING_PREFIX))


def is_safe_name(name: str) -> bool:
    """Whether a relative name stays inside its folder, on any system."""
    parts = name.replace("\\", "/").split("/")
    has_drive = name[1:2] == ":" and name[2:3] != " "  # "Q: why.md" is a note's name.
    return not ("" in parts or ".." in parts or "\0" in name or has_drive)
