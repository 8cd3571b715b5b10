"""This module presents bytes in memory, such as an upload or a paste, as a tree."""

import errno
import io
from collections.abc import Mapping
from typing import IO, NamedTuple

from memport.sources.tree import FolderIndex, Listing, Tree


class NamedBytes(NamedTuple):
    """A source that is no file on disk. Its name helps to detect its format, as a file's does."""

    content: bytes
    name: str = "paste"
    label: str | None = None  # What messages call it, if not by its name.


class BytesTree(Tree):
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files, self._folders = files, FolderIndex(files)

    def listing(self, folder: str) -> Listing:
        return Listing(sorted(self._folders.children(folder)))

    def has(self, name: str) -> bool:
        return name in self.files

    def open(self, name: str) -> IO[bytes]:
        return io.BytesIO(self._content(name))

    def read(self, name: str, limit: int) -> bytes | None:
        return None if len(content := self._content(name)) > limit else content

    def _content(self, name: str) -> bytes:
        if name not in self.files:
            raise FileNotFoundError(errno.ENOENT, "No such file")
        return self.files[name]
