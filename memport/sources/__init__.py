"""This package opens a file, folder, zip or some bytes as one immutable source."""

import io
import os
from pathlib import Path
from typing import IO

from memport import limits
from memport.errors import FileError
from memport.sources import file_types
from memport.sources.bytes import BytesTree, NamedBytes
from memport.sources.folder import FolderTree, shown_name
from memport.sources.reader import Reader, Reading
from memport.sources.source import Source
from memport.sources.tree import is_safe_name

__all__ = [
    "NamedBytes",
    "Reader",
    "Reading",
    "Source",
    "is_safe_name",
    "open_bytes",
    "open_file",
    "open_folder",
    "open_path",
    "open_zip",
    "read_stream",
    "refuse_undecodable",
]


def open_path(path: Path, label: str | None = None, *, is_live: bool = False) -> Source:
    """Open whatever is at a path. `label` is the path as the user typed it."""
    label = label or str(path)
    refuse_undecodable(path)
    if os.path.isdir(path):
        return open_folder(path, is_live=is_live).but(label=label)
    try:
        with path.open("rb") as file:
            if not path.is_file():  # It is a pipe, as from `<(command)`.
                return open_bytes(read_stream(file, label))
            is_zip = file.read(4) in file_types.ZIP_STARTS
    except OSError as error:
        advice = "Name a file, folder or zip, or a store from `memport formats`."
        raise FileError(label, str(error.strerror), advice) from error
    if is_zip and not file_types.of_zip((zipped := open_zip(path, label)).tree):
        return zipped
    return open_file(path, is_live=is_live).but(label=label)


def open_folder(path: Path, *, is_live: bool = False) -> Source:
    tree = FolderTree(path, follows_links=is_live)
    return Source(tree, str(path), folder_name=tree.root.name, is_live=is_live)


def open_file(path: Path, *, is_live: bool = False) -> Source:
    """Open one file. Its folder is the tree, so that its links and imports can be followed."""
    tree = FolderTree(path.parent, follows_links=is_live, named_file=path.name)
    return Source(tree, str(path), path.name, tree.root.name, is_live=is_live)


def open_zip(file: Path | IO[bytes], label: str) -> Source:
    from memport.sources.zipped import ZipTree

    return Source(ZipTree(file, label), label)


def open_bytes(given: NamedBytes) -> Source:
    label = given.label or given.name
    if given.content[:4] in file_types.ZIP_STARTS:
        zipped = open_zip(io.BytesIO(given.content), label)
        if not file_types.of_zip(zipped.tree):
            return zipped
    return Source(BytesTree({given.name: given.content}), label, given.name)


def read_stream(stream: IO[bytes], label: str) -> NamedBytes:
    """Take in a stream that can be read only once, such as a pipe."""
    content = stream.read(limits.JSON_BYTES + 1)
    if len(content) > limits.JSON_BYTES:
        cause = f"over the limit of {limits.JSON_BYTES >> 20} MiB"
        raise FileError(label, cause, "Save it and name the file.")
    return NamedBytes(content, "stdin", label)


def refuse_undecodable(path: Path) -> None:
    """Refuse a path that is not UTF-8, since no ledger or memory file could hold it."""
    name = os.path.abspath(path)
    if shown_name(name) != name:
        raise FileError(shown_name(name), "this path is not valid UTF-8", "Rename it.")
