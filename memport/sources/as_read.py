"""This module presents a source with its files as they were read, whatever has changed since."""

import io
from collections.abc import Mapping
from contextlib import suppress
from typing import IO

from memport.sources.tree import Listing, Tree


class AsReadTree(Tree):
    """The bytes that are copied must be those that were checked, masked or shown."""

    def __init__(self, tree: Tree, contents: Mapping[str, bytes]) -> None:
        self._tree, self._contents, self.root = tree, contents, tree.root

    def listing(self, folder: str) -> Listing:
        return self._tree.listing(folder)

    def has(self, name: str) -> bool:
        return name in self._contents or self._tree.has(name)

    def open(self, name: str) -> IO[bytes]:
        return io.BytesIO(self._contents[name]) if name in self._contents else self._tree.open(name)

    def read(self, name: str, limit: int) -> bytes | None:
        if name not in self._contents:
            return self._tree.read(name, limit)
        return self._contents[name] if len(self._contents[name]) <= limit else None

    def mtime(self, name: str) -> int | None:
        with suppress(FileNotFoundError):
            return self._tree.mtime(name)
        return None

    def mode(self, name: str) -> int | None:
        with suppress(FileNotFoundError):
            return self._tree.mode(name)
        return None
