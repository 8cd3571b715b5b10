"""`list` shows the entries of a memory that pass a filter, without their secrets."""

from dataclasses import dataclass
from typing import Any

from memport.app import select
from memport.app.memory import Memory
from memport.formats import archive
from memport.machine import Machine
from memport.model import Entry
from memport.notices import Notice


@dataclass(frozen=True)
class EntryList:
    entries: list[Entry]
    total: int  # How many entries there were before filtering.
    formats: list[str]  # What the sources were read as.
    notices: list[Notice]

    def as_json(self) -> dict[str, Any]:
        return archive.as_json(self.entries)


def list_entries(
    memory: Memory, wanted: select.Filter | None = None, *, machine: Machine | None = None
) -> EntryList:
    wanted = wanted or select.Filter()
    holds, parts = select.choose(machine or Machine.current(), memory.entries, wanted)
    return EntryList(
        [parts.get(n, entry).masked() for n, entry in enumerate(memory.entries) if n not in holds],
        len(memory.entries),
        list(dict.fromkeys(one.format.name for one in memory.sources)),
        [*memory.notices, *select.notices(memory.entries, wanted)],
    )
