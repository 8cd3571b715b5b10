"""A `Memory` is what `read` returns: the entries, and what each source contributed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from memport import limits
from memport.contract import Format, Store
from memport.errors import SourceError
from memport.model import Entry, SourceInfo
from memport.notices import Notice
from memport.sources import Reading, Source
from memport.sources.as_read import AsReadTree


@dataclass(frozen=True, eq=False, repr=False)
class SourceMemory:
    """The memory of one source."""

    format: Format
    source: Source
    info: SourceInfo
    reading: Reading  # What the format found.
    entries: Sequence[Entry]  # The same entries, with their provenance and hidden fields.
    store: Store | None = None  # The live store that it is, or that a snapshot saved.
    ledger_faults: Sequence[Notice] = ()
    conflicts: Sequence[Notice] = ()  # The ledger marks these as not yet settled.
    # The ids of the sources that each copy came from, by its position.
    copied_from: Mapping[int, Sequence[str]] = field(default_factory=dict)
    # For each of the `conflicts`, the positions of the store's own version and of the newcomer.
    rivals: Sequence[tuple[int, int]] = ()

    @cached_property
    def as_read(self) -> Source:
        """The source with the bytes that its entries came from, even if a file has changed."""
        return self.source.but(tree=AsReadTree(self.source.tree, self.reading.contents))


@dataclass(frozen=True, eq=False, repr=False)
class Memory:
    """Entries in the order of their sources, with what was skipped or noticed on the way."""

    entries: Sequence[Entry]
    notices: Sequence[Notice] = ()
    sources: Sequence[SourceMemory] = ()
    missing: Sequence[Store] = ()  # The live stores that were asked for and do not exist.

    def source_of(self, entry: Entry) -> SourceMemory | None:
        """Return the source that an entry was read from, unless it has been changed since."""
        if entry.provenance and (source := self._sources_by_info.get(entry.provenance.source)):
            as_read = source.entries[entry.provenance.position]
            return source if as_read is entry or as_read == entry else None
        return None

    @property
    def gaps(self) -> list[Notice]:
        """What could not be read. With any of these, an entry that is missing may not be gone."""
        return [
            replace(notice, file=one.source.where(notice.file)).masked()
            for one in self.sources
            for notice in one.reading.gaps
        ]

    @cached_property
    def _sources_by_info(self) -> dict[SourceInfo, SourceMemory]:
        return {source.info: source for source in self.sources}


def gather(sources: Sequence[SourceMemory]) -> Memory:
    """Join the memory of several sources.

    An export may come in several zips, so the project titles in one source serve them all.
    """
    titles = {key: title for one in sources for key, title in one.reading.project_names.items()}
    if titles:
        sources = [_with_titles(one, titles) for one in sources]
    entries = [entry for one in sources for entry in one.entries]
    if len(entries) > limits.ENTRIES:
        raise SourceError(
            f"{sources[0].source.label}: over the limit of {limits.ENTRIES:,} entries. Split it."
        )
    notices = [
        notice
        if len(sources) == 1
        else replace(notice, file=one.source.where(notice.file)).masked()
        for one in sources
        for notice in one.reading.notices
    ]
    notices += [notice for one in sources for notice in one.ledger_faults]
    return Memory(entries, notices, sources)


def _with_titles(memory: SourceMemory, titles: dict[str, str]) -> SourceMemory:
    entries = [
        entry.but(project=titles[entry.project]) if entry.project in titles else entry
        for entry in memory.entries
    ]
    return replace(memory, entries=entries)
