"""This module recognises a file of facts or sections whose header an assistant has replaced.

The header said that the file holds several entries, and what they share. The ledger still knows.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from memport.layouts.folder import topic_files
from memport.model import digest
from memport.secrets import mask
from memport.sources import Reader
from memport.sources.ledgers import KnownCopy
from memport.text.canonical import canonical

_LEVELS_UP = 3  # A run may have named a folder up to so many levels above the store.


def text_hash(text: str) -> str:
    """Return the hash that a ledger has of a copy's text."""
    return digest(canonical(mask(text)))


@dataclass
class KnownGroup:
    """What the ledger knows about the copies in one file."""

    header: dict[str, Any]
    texts: set[str]  # These are hashes.

    def is_still(self, texts: Sequence[str], *, has_its_shape: bool) -> bool:
        """Whether a file with these texts is the group, and no new note that has its name."""
        return (has_its_shape and len(texts) == len(self.texts)) or any(
            text_hash(text) in self.texts for text in texts
        )


class KnownGroups:
    """The groups in one folder of a source. The ledger is read when the first is asked for."""

    def __init__(self, reader: Reader, folder: str) -> None:
        self._reader, self._folder = reader, folder
        self._parts = tuple(f"{part}/" for part in folder.split("/")[:-1])

    def get(self, name: str) -> KnownGroup | None:
        if not self._ledgers:
            return None
        relative = name.removeprefix(self._folder)
        hashes = (digest(mask(start + relative))[:8] for start in self._folder_spellings())
        return next(filter(None, map(self._group_in, hashes)), None)

    def _folder_spellings(self) -> Iterator[str]:
        """A ledger has a file's name from the folder that the run was given."""
        root = self._reader.source.root
        above = root.parts[-_LEVELS_UP:] if root else ()
        parts = (*(f"{part}/" for part in above), *self._parts)
        return ("".join(parts[start:]) for start in range(len(parts), -1, -1))

    @cached_property
    def _ledgers(self) -> list[Mapping[str, Sequence[KnownCopy]]]:
        folders = ("".join(self._parts[:depth]) for depth in range(len(self._parts) + 1))
        return list(filter(None, map(self._reader.known_copies, folders)))

    def _group_in(self, file: str) -> KnownGroup | None:
        copies = [copy for ledger in self._ledgers for copy in ledger.get(file, ())]
        members = [copy for copy in copies if copy.is_in_group]
        header = {key: value for copy in members for key, value in copy.header.items()}
        if not members or (len(members) < len(copies) and not header):
            return None
        # A teammate has only the ledger's public part, which has no headers.
        if header.get("memport") != topic_files.DOCUMENT:
            header["memport"] = topic_files.GROUP
        return KnownGroup(header, {copy.text for copy in members})
