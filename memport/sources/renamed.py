"""This module presents the files of a source under other names."""

import io
from collections.abc import Callable, Mapping
from typing import IO

from memport import limits
from memport.sources.source import Source
from memport.sources.tree import FolderIndex, Listing, Tree


class RenamedTree(Tree):
    def __init__(
        self,
        source: Source,
        old_names: Mapping[str, str],
        change: Callable[[str, bytes], bytes] = lambda name, data: data,
    ) -> None:
        """`old_names` has each file of this tree. `change` is given a file's old name and bytes."""
        self._source, self._old_names, self._change = source, old_names, change
        self._folders = FolderIndex(old_names)

    def listing(self, folder: str) -> Listing:
        return Listing(sorted(self._folders.children(folder)), self._source.listing().problems)

    def has(self, name: str) -> bool:
        return name in self._old_names and self._source.has(self._old_names[name])

    def open(self, name: str) -> IO[bytes]:
        return io.BytesIO(self.read(name, limits.JSON_BYTES))

    def read(self, name: str, limit: int) -> bytes:
        old = self._old_names.get(name, name)
        return self._change(old, self._source.data(old, limit))

    def mtime(self, name: str) -> int | None:
        return self._source.mtime(self._old_names[name])
