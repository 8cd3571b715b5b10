"""This module presents bytes in memory, such as an upload or a paste, as a tree of one file."""

import io
from typing import IO, NamedTuple

from memport.sources.tree import Listing, Tree


class NamedBytes(NamedTuple):
    """A source that is no file on disk. Its name helps to detect its format, as a file's does."""

    content: bytes
    name: str = "paste"
    label: str | None = None  # What messages call it, if not by its name.


class BytesTree(Tree):
    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.content = name, content

    def listing(self, folder: str) -> Listing:
        return Listing(() if folder else [self.name])

    def has(self, name: str) -> bool:
        return name == self.name

    def open(self, name: str) -> IO[bytes]:
        return io.BytesIO(self.content)

    def read(self, name: str, limit: int) -> bytes | None:
        return None if len(self.content) > limit else self.content
