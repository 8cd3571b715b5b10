"""Bytes from standard input, a pipe or the clipboard, as a source of one file."""

import io
from typing import IO

from memport.sources.source import Source


class Paste(Source):
    def __init__(self, label: str, content: bytes, name: str) -> None:
        super().__init__(label, named_file=name)
        self.content = content

    def children(self, folder: str = "") -> list[str]:
        return [self.named_file] if self.named_file and not folder else []

    def has(self, name: str) -> bool:
        return name == self.named_file

    def open(self, name: str) -> IO[bytes]:
        return io.BytesIO(self.content)

    def _read(self, name: str, limit: int) -> bytes | None:
        return None if len(self.content) > limit else self.content
