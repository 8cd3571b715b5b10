"""A source is a file, folder, zip or paste that memory is read from."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import webencodings

from memport import limits
from memport.errors import FileError
from memport.patterns import pattern
from memport.sources.tree import Listing, Tree

_JSON_START = pattern(r'\s*(?:\{\s*(?:"|\}\s*$)|\[\s*(?:[{"]|null\s*,|\[\s*[\[{"]|\]\s*$))')
_HEAD_BYTES = 32_768


@dataclass(frozen=True, eq=False)
class Source:
    """An immutable view of some files, and what is known about them before they are read.

    File names are relative to the source, with forward slashes, and folder names end in one.
    Looking at a source records nothing. To read its entries, use a `Reader`.
    """

    tree: Tree
    label: str  # What messages call it.
    named_file: str | None = None  # The one file that was named. It is None for a folder.
    folder_name: str = ""
    prefix: str = ""  # The folder of the tree that the source starts at.
    encoding: str | None = None
    keep_skipped: bool = False
    is_live: bool = False  # It is an assistant's own store, so its imports may lead out of it.
    is_destination: bool = False  # It is being read in order to be written to.
    is_snapshot: bool = False  # It is a saved store, which has only the files that were read.
    user_level: bool = False
    project: Path | None = None  # The folder on this machine whose live store it is.
    # In a snapshot, a file that was imported from elsewhere is a source of its own.
    files_saved_apart: frozenset[str] = frozenset()

    @property
    def root(self) -> Path | None:
        """The source's folder, if it is on this machine."""
        return self.tree.root and self.tree.root / self.prefix

    def but(self, **changes: Any) -> "Source":
        """Return a copy with some fields changed."""
        return replace(self, **changes)

    def inside(self, folder: str) -> "Source":
        """Return a subfolder as a source of its own."""
        name = folder.rstrip("/")
        return self.but(
            prefix=self.prefix + folder,
            label=self.where(name),
            folder_name=name.rpartition("/")[2],
            named_file=None,
        )

    def only_folder(self) -> "Source | None":
        """Return the one folder that a zip or an unpacked download wraps everything in."""
        children = [] if self.named_file else self.children()
        if len(children) != 1 or children[0][-1] != "/":
            return None
        inner = self.inside(children[0])
        return inner if self.root else inner.but(label=self.label)

    def only_file(self) -> str:
        """Return the file that was named, for a format that is one file."""
        if self.named_file is None:
            raise self.error(None, "this format is a single file", "Name the file, not a folder.")
        return self.named_file

    def listing(self, folder: str = "") -> Listing:
        return self.tree.listing(self.prefix + folder)

    def children(self, folder: str = "") -> Sequence[str]:
        """Return the sorted names in a folder, or none if there is no such folder."""
        return self.listing(folder).names

    def has(self, name: str) -> bool:
        return self.tree.has(self.prefix + name)

    def open(self, name: str) -> IO[bytes]:
        return self.tree.open(self.prefix + name)

    def mtime(self, name: str) -> int | None:
        """Return when a file was last changed, in nanoseconds."""
        return self.tree.mtime(self.prefix + name)

    def mode(self, name: str) -> int | None:
        return self.tree.mode(self.prefix + name)

    def data(self, name: str, limit: int = limits.FILE_BYTES) -> bytes:
        """Return a file's bytes, or raise `FileError`."""
        try:
            data = self.tree.read(self.prefix + name, limit)
        except OSError as error:
            raise self.error(name, str(error.strerror), "Check the file and try again.") from error
        if data is None:
            raise self.error(name, f"over the limit of {limit >> 20} MiB for one file", "Split it.")
        return data

    def text(self, name: str) -> str:
        """Return a file's text, or raise `FileError`."""
        return self.decode(self.data(name))

    def decode(self, data: bytes) -> str:
        """Return bytes as text with LF line ends. A bad byte becomes U+FFFD."""
        text: str = webencodings.decode(data, self.encoding or webencodings.UTF8)[0]
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def first_bytes(self, name: str | None = None) -> bytes:
        """Return the start of a file, by default the named one, or nothing if it cannot be read."""
        name = name or self.named_file
        if name is None or not self.has(name):
            return b""
        try:
            return self.tree.first_bytes(self.prefix + name, _HEAD_BYTES)
        except OSError:
            return b""

    def head(self, name: str | None = None) -> str:
        """Return the start of a file as text, which is enough to tell formats apart."""
        return self.decode(self.first_bytes(name))

    def json_head(self, name: str | None = None) -> str:
        """Return the start of a file if it starts like JSON, and otherwise an empty text."""
        head = self.head(name)
        return head if _JSON_START.match(head) else ""

    def is_binary(self, name: str) -> bool:
        head = self.head(name)
        return "\0" in head and (head.count("\0") + head.count("\ufffd")) * 10 > max(len(head), 100)

    def where(self, name: str | None, line: int | None = None) -> str:
        """Return the place of a file, or of the source itself, as messages spell it."""
        if name is None or name == self.named_file:
            place = self.label
        else:
            place = name if self.named_file else f"{self.label}/{name}"
            if self.tree.root:
                place = place.replace("/", os.sep)
        return f"{place}:{line}" if line else place

    def error(
        self, name: str | None, cause: str, advice: str = "", line: int | None = None
    ) -> FileError:
        """Return the error to raise about a file, or with no name about the source itself."""
        return FileError(self.where(name, line), cause, advice)
