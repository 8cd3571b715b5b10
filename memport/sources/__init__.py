"""Opening a file, folder, zip or paste as one read-only tree."""

import io
import os
import sys
from pathlib import Path
from typing import IO

from memport import limits
from memport.errors import SourceError
from memport.sources.bytes import Paste
from memport.sources.folder import Folder
from memport.sources.source import ReadOptions, Source, is_safe_name

__all__ = [
    "Folder",
    "Paste",
    "ReadOptions",
    "Source",
    "is_safe_name",
    "open_paste",
    "open_path",
    "open_zip",
    "refuse_undecodable",
]

_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")


def open_path(path: Path) -> Source:
    label = str(path)
    refuse_undecodable(path)
    if os.path.isdir(path):
        return Folder(path)
    try:
        with path.open("rb") as file:
            if not path.is_file():  # A pipe, as from `<(command)`.
                return _from_stream(file, label)
            is_zip = file.read(4) in _ZIP_STARTS
    except OSError as error:
        advice = "Name a file, folder or zip, or a store from `memport formats`."
        raise SourceError(f"{label}: {error.strerror}. {advice}") from error
    return open_zip(path, label) if is_zip else Folder(path.parent, named_file=path.name)


def refuse_undecodable(path: Path) -> None:
    """Such a name cannot be written to any file of memport's or of an assistant's."""
    name = os.path.abspath(path)
    if (shown := name.encode("utf-8", "replace").decode()) != name:
        raise SourceError(f"{shown}: this path is not valid UTF-8. Rename it.")


def open_zip(file: Path | IO[bytes], label: str) -> Source:
    from memport.sources.zipped import Zip

    return Zip(file, label)


def open_paste(name: str) -> Source:
    """Open `-` or `clipboard`."""
    if name == "-":
        return _from_stream(sys.stdin.buffer, "standard input")
    import pyperclip

    try:
        return Paste("clipboard", pyperclip.paste().encode("utf-8", "replace"), "clipboard")
    except pyperclip.PyperclipException as error:
        raise SourceError(
            "There is no clipboard here. Install xclip or wl-clipboard, "
            "or save the text in a file and name that."
        ) from error


def _from_stream(stream: IO[bytes], label: str) -> Source:
    content = stream.read(limits.JSON_BYTES + 1)
    if len(content) > limits.JSON_BYTES:
        limit = limits.JSON_BYTES >> 20
        raise SourceError(f"{label}: over the limit of {limit} MiB. Save it and name the file.")
    if content[:4] in _ZIP_STARTS:
        return open_zip(io.BytesIO(content), label)
    return Paste(label, content, "stdin")
