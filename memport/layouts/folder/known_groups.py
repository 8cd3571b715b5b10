"""This module recognises a file of facts or sections whose header an assistant has replaced.

The header said that the file holds several entries, and what they share. The ledger still knows.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from memport.layouts.folder import topic_files
from memport.model import digest
from memport.secrets import mask
from memport.sources import Source
from memport.sources.ledgers import copies_in
from memport.text.canonical import canonical

_LEVELS_UP = 3  # A store may have been written to by the name of a folder so far above it.


@dataclass
class KnownGroup:
    """What the ledger knows about the copies in one file."""

    header: dict[str, Any] = field(default_factory=dict)
    texts: set[str] = field(default_factory=set)  # These are hashes.

    def is_still(self, texts: Sequence[str], *, has_its_shape: bool) -> bool:
        """Whether a file with these texts is the group, and no new note that has its name."""
        return (has_its_shape and len(texts) == len(self.texts)) or any(
            digest(canonical(mask(text))) in self.texts for text in texts
        )


class KnownGroups:
    """The groups in one folder of a source. The ledger is read when the first is asked for."""

    def __init__(self, source: Source, folder: str) -> None:
        self._source, self._folder = source, folder
        self._parts = tuple(f"{part}/" for part in folder.split("/")[:-1])

    def get(self, name: str) -> KnownGroup | None:
        if not self._by_file:
            return None
        relative = name.removeprefix(self._folder)
        hashes = (digest(mask(start + relative))[:8] for start in self._folder_spellings())
        return next(filter(None, map(self._by_file.get, hashes)), None)

    def _folder_spellings(self) -> Iterator[str]:
        """A ledger has a file's name from the folder that the run was given."""
        above = self._source.root.parts[-_LEVELS_UP:] if self._source.root else ()
        parts = (*(f"{part}/" for part in above), *self._parts)
        return ("".join(parts[start:]) for start in range(len(parts), -1, -1))

    @cached_property
    def _by_file(self) -> dict[str, KnownGroup]:
        groups: dict[str, KnownGroup] = defaultdict(KnownGroup)
        notes = set()
        for depth in range(len(self._parts) + 1):
            for copy in copies_in(self._source, "".join(self._parts[:depth])):
                if copy.is_note and not copy.header:
                    notes.add(copy.file)
                    continue
                groups[copy.file].texts.add(copy.text)
                groups[copy.file].header |= copy.header
        for file in notes & groups.keys():
            if not groups[file].header:
                del groups[file]
        for group in groups.values():
            # A teammate has only the ledger's public part, which has no headers.
            if group.header.get("memport") != topic_files.DOCUMENT:
                group.header["memport"] = topic_files.GROUP
        return dict(groups)
