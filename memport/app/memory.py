"""What reading gives: the entries, and what each source contributed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memport import limits
from memport.contract.format import Format, Store
from memport.errors import SourceError
from memport.model import Entry, Notice
from memport.sources import Source


class Part(NamedTuple):
    """What one source gave."""

    format: Format
    source: Source
    place: str  # An opaque hash of the machine and the source's place on it.
    entries: list[Entry]
    as_read: list[Entry]  # The same, before the ledger gave back their origins.
    came_from: list[str]  # For each, the place that memport had brought it from, or "".
    store: Store | None = None

    @property
    def is_whole(self) -> bool:
        return all(
            notice.code not in ("unreadable", "damaged", "search-cut")
            for notice in self.source.notices
        )


@dataclass(eq=False, repr=False)
class Memory:
    """Entries in the order of their sources, with what was skipped or noticed on the way."""

    entries: Sequence[Entry]
    notices: Sequence[Notice] = ()
    parts: Sequence[Part] = ()


def gather(parts: Sequence[Part]) -> Memory:
    """Several parts as one memory. One export's zip may hold the names of another's projects."""
    titles = {id: title for part in parts for id, title in part.source.project_names.items()}
    for part in parts if titles else ():
        part.entries[:] = [
            entry.but(project=titles[entry.project]) if entry.project in titles else entry
            for entry in part.entries
        ]
    entries = [entry for part in parts for entry in part.entries]
    if len(entries) > limits.ENTRIES:
        raise SourceError(
            f"{parts[0].source.label}: over the limit of {limits.ENTRIES:,} entries. Split it."
        )
    notices = [
        notice if len(parts) == 1 else notice._replace(file=part.source.where(notice.file)).masked()
        for part in parts
        for notice in dict.fromkeys(part.source.notices)
    ]
    return Memory(entries, notices, parts)
