"""This module says where a store keeps memport's ledger. Only `merge/` knows what is in one."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from memport.model import digest
from memport.sources.source import Source

LEDGER_FOLDER = ".memport/"
OLD_LEDGER = ".memport.json"  # This is the file of version 1.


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


class EmbeddedLedger(NamedTuple):
    """The ledger of a file that holds its own. Its format stores these values as they are."""

    of_entries: Sequence[Mapping[str, Any] | None]  # There is one for each entry, in their order.
    rest: Mapping[str, Any]


def is_ledger_file(name: str) -> bool:
    return f"/{LEDGER_FOLDER}" in f"/{name}" or f"/{name}".endswith(f"/{OLD_LEDGER}")
