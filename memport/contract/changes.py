"""The changes to files that a plan has decided on. Nothing here writes to the disk."""

import os
from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from memport import watch
from memport.sources.tree import FolderIndex


class Stage(IntEnum):
    """The order in which files are written, so that no index ever names a missing file."""

    IGNORE = 0  # git is told to ignore a file before that exists.
    FILE = 1
    LEDGER = 2
    INDEX = 3
    REMOVAL = 4


class Link(NamedTuple):
    to: str
    is_symbolic: bool


class Change(NamedTuple):
    """The planned change to one file. `before` or `after` is None where there is no file."""

    path: str  # Absolute, with links resolved.
    before: bytes | None
    after: bytes | None
    stage: Stage = Stage.FILE
    private: bool = False  # Only its owner may read a new file.
    mtime: int | None = None
    is_bookkeeping: bool = False  # It holds no memory, only what memport knows about some.
    mode: int | None = None  # A file that comes back from a snapshot gets the mode that it had.
    named_as: str | None = None  # The path before its links were resolved, if it has any.
    link: Link | None = None  # A new file is made as a link to one that has its bytes.

    @property
    def action(self) -> str:
        if self.after is None:
            return "removed"
        return "created" if self.before is None else "changed"


class Changes(dict[str, Change]):
    """The planned changes by path. Add one by assignment, which also notes the folders it is in."""

    def __init__(self, changes: Iterable[Change] = ()) -> None:
        # It may name more than is planned now, so copies can share it and nothing is taken out.
        self._ever_planned = FolderIndex(separator=os.sep)
        for change in changes:
            self[change.path] = change

    def __setitem__(self, path: str, change: Change) -> None:
        super().__setitem__(path, change)
        self._ever_planned.add(path)

    def children(self, folder: str) -> Collection[str]:
        """Return the names in a folder that may have changes. A folder ends in a separator."""
        return self._ever_planned.children(folder)

    def within(self, path: str) -> Iterator[Change]:
        """Yield the change to a file, or all those below a folder."""
        waiting = [path]
        while waiting:
            if (path := waiting.pop()) in self:
                yield self[path]
            waiting += (path + child for child in self.children(path))

    def copy(self) -> "Changes":
        copy = Changes()
        copy.reset(to=self)
        return copy

    def reset(self, to: "Changes") -> None:
        """Become the same as other changes. It is done in place, since workspaces share these."""
        self.clear()
        self.update(to)
        self._ever_planned = to._ever_planned


def is_planned(path: Path, changes: Changes) -> bool:
    """Whether some changes touch a file, or anything in a folder."""
    if not changes:
        return False
    real = os.path.realpath(path)
    return real in changes or any(changes.within(os.path.join(real, "")))


def will_exist(path: Path, changes: Changes) -> bool:
    return watch.exists(path) or is_planned(path, changes)
