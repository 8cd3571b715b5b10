"""This module says where a store keeps memport's ledger, and which files have its copies.

Only `merge/` knows the rest of what is in one, and only it reports a ledger's faults.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import orjson

from memport import limits
from memport.errors import FileError
from memport.model import digest
from memport.sources.source import Source

LEDGER_FOLDER = ".memport/"
OLD_LEDGER = ".memport.json"  # This is the file of version 1.
PUBLIC, PRIVATE = ".jsonl", ".private.jsonl"


class LedgerPlace(NamedTuple):
    """The ledger of one target. `key` tells apart the targets that share a folder."""

    folder: str = ""
    key: str = ""

    @property
    def prefix(self) -> str:
        """What the name of each of its files starts with."""
        return f"{self.folder}{LEDGER_FOLDER}{digest(self.key)[:8]}-"

    @property
    def old_file(self) -> str:
        return self.folder + OLD_LEDGER

    def files(self, source: Source) -> list[str]:
        folder = self.folder + LEDGER_FOLDER
        names = (folder + name for name in source.children(folder))
        return [name for name in names if name.startswith(self.prefix)]


class Neighbour(NamedTuple):
    """The ledger of another format that writes to the same block or folder."""

    format: str
    source: Source
    place: LedgerPlace


class EmbeddedLedger(NamedTuple):
    """The ledger of a file that holds its own. Its format stores these values as they are."""

    of_entries: Sequence[Mapping[str, Any] | None]  # There is one for each entry, in their order.
    rest: Mapping[str, Any]


class KnownCopy(NamedTuple):
    """What a reader may need to know about a copy. `file` and `text` are hashes."""

    file: str
    text: str
    is_note: bool
    header: Mapping[str, Any]

    @property
    def is_in_group(self) -> bool:
        return bool(self.header) or not self.is_note


def copies_in(source: Source, folder: str) -> Iterator[KnownCopy]:
    """Yield the copies that the ledgers of a folder know."""
    folder += LEDGER_FOLDER
    for name in source.children(folder):
        if not name.endswith(PUBLIC) or name.endswith(PRIVATE):
            continue
        headers = {
            str(line.get("of")).partition(".")[0]: line["header"]
            for line in _lines(source, folder + name.removesuffix(PUBLIC) + PRIVATE, b'"header"')
            if isinstance(line.get("header"), dict)
        }
        for line in _lines(source, folder + name, b'"lineage"'):
            with suppress(ValueError):
                text, _, title, _, _, _, file = str(line.get("copy", line.get("source"))).split(".")
                if file:
                    header = headers.get(str(line.get("lineage")), {})
                    yield KnownCopy(file, text, bool(title), header)


def _lines(source: Source, name: str, key: bytes) -> Iterator[dict[str, Any]]:
    """Yield the sound lines of a ledger's file that have a key."""
    with suppress(FileError):
        for line in source.data(name, limits.JSON_BYTES).splitlines() if source.has(name) else ():
            with suppress(orjson.JSONDecodeError):
                if key in line and isinstance(value := orjson.loads(line), dict):
                    yield value


def is_ledger_file(name: str) -> bool:
    return f"/{LEDGER_FOLDER}" in f"/{name}" or f"/{name}".endswith(f"/{OLD_LEDGER}")
