"""This module recognises a file of facts or sections whose header an assistant has replaced.

The header said that the file holds several entries, and what they share. The ledger still knows:
by the file's name, or by its entries if it was renamed too.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from memport.layouts.folder import topic_files
from memport.layouts.folder.document import DocumentBody
from memport.model import Entry, digest
from memport.patterns import pattern
from memport.secrets import mask
from memport.sources import Reader
from memport.sources.ledgers import KnownCopy, copies_in
from memport.text import bullets
from memport.text.canonical import canonical
from memport.text.frontmatter import Document
from memport.text.markdown import blocks

_LEVELS_UP = 3  # A run may have named a folder up to so many levels above the store.
_STARTS_AS_LIST = pattern(r"\s*(?:#.*\n\s*)?[-*+] ")


def text_hash(text: str) -> str:
    """Return the hash that a ledger has of a copy's text."""
    return digest(canonical(mask(text)))


def _name_hash(name: str) -> str:
    return digest(mask(name))[:8]


@dataclass
class KnownGroup:
    """What the ledger knows about the copies in one file."""

    header: dict[str, Any]
    texts: set[str]  # These are hashes.
    is_renamed: bool = False  # The file in question lacks the name that the ledger knows.
    namesake: str = ""  # This other file has that name.

    def is_still(self, texts: Sequence[str], *, has_its_shape: bool) -> bool:
        """Whether a file with these texts is the group, and no new note that has its name."""
        known = sum(text_hash(text) in self.texts for text in texts)
        if not self.is_renamed:
            return bool(known) or (has_its_shape and len(texts) == len(self.texts))
        # A note that has taken in a few of the entries is still a note.
        return has_its_shape and 2 * known >= min(len(texts), len(self.texts)) > 0


class KnownGroups:
    """The groups in one folder of a source. The ledger is read when the first is asked for."""

    def __init__(self, reader: Reader, folder: str) -> None:
        self._reader, self._folder = reader, folder
        parts = [f"{part}/" for part in folder.split("/")[:-1]]
        self._folders = ["".join(parts[:depth]) for depth in range(len(parts) + 1)]

    def lost_header(self, name: str, text: str, document: Document) -> dict[str, Any]:
        """Return what a header said before it was replaced, if the file is a group of copies."""
        possible = self._possible(name, document.body)
        every = blocks(document.body, document.body_line) if possible else []
        for known in possible if every else ():
            if known.header["memport"] == topic_files.DOCUMENT:
                found = DocumentBody().read(text.split("\n"), every, Entry(""))
                texts, has_its_shape = [one.entry.text for one in found], every[0].kind == "heading"
            else:
                said = [block for block in every if block.kind != "heading"]
                texts = [bullets.unqualify(block.text).text for block in said]
                has_its_shape = all(block.kind == "item" for block in said)
            if known.is_still(texts, has_its_shape=has_its_shape) and self._has_lost(known, texts):
                # A note of memport's own may list the same facts.
                is_a_copy = known.is_renamed and self.has_copies(name)
                return {} if is_a_copy else topic_files.shared_fields(known.header)
        return {}

    def _possible(self, name: str, body: str) -> list[KnownGroup]:
        """Return the group of a file's name, or else those that it may be under a new name."""
        if not self._ledgers:
            return []
        group = next(filter(None, map(self._group_in, self._hashes_of(name))), None)
        if group:
            return [group]
        return [one for one in self._renamed if not one.namesake or _STARTS_AS_LIST.match(body)]

    def _has_lost(self, group: KnownGroup, texts: Sequence[str]) -> bool:
        """Whether the file with a group's old name, if there is one, lacks all these texts.

        Another machine brings that name back if it corrects a fact before it hears of the new one.
        """
        if not group.namesake:
            return True
        said = " ".join((Reader(self._reader.source).try_text(group.namesake) or "").split())
        return not any(" ".join(text.split()) in said for text in texts)

    def has_copies(self, name: str) -> bool:
        """Whether memport has written entries to a file."""
        return not self._every_file.isdisjoint(self._hashes_of(name))

    def _hashes_of(self, name: str) -> Iterator[str]:
        relative = name.removeprefix(self._folder)
        return (_name_hash(start + relative) for start in _spellings(self._reader, self._folder))

    @cached_property
    def _every_file(self) -> set[str]:
        source = self._reader.source
        return {copy.file for folder in self._folders for copy in copies_in(source, folder)}

    @cached_property
    def _renamed(self) -> list[KnownGroup]:
        return [
            replace(group, is_renamed=True, namesake=name)
            for folder in self._folders
            for file, name in _group_files(self._reader, folder).items()
            if (group := self._group_in(file))
        ]

    @cached_property
    def _ledgers(self) -> list[Mapping[str, Sequence[KnownCopy]]]:
        return list(filter(None, map(self._reader.known_copies, self._folders)))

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


def _spellings(reader: Reader, folder: str) -> Iterator[str]:
    """A ledger has a file's name from the folder that the run was given."""
    root = reader.source.root
    above = root.parts[-_LEVELS_UP:] if root else ()
    parts = [f"{part}/" for part in (*above, *folder.split("/")[:-1])]
    return ("".join(parts[start:]) for start in range(len(parts), -1, -1))


def _group_files(reader: Reader, folder: str) -> dict[str, str]:
    """Return the hash of each group's file that a folder's ledger knows, and its name if any."""
    if folder not in reader.group_files:
        # Copies without a header stand in a block, whose file lies elsewhere.
        known = reader.known_copies(folder).items()
        files = sorted(file for file, copies in known if any(copy.header for copy in copies))
        found = Reader(reader.source).walk(folder) if files else ()
        names = [parent + name for parent, children in found for name in children]
        by_hash: dict[str, str] = {}
        for start in _spellings(reader, folder):
            if not by_hash.keys() >= set(files):
                by_hash |= {_name_hash(start + name[len(folder) :]): name for name in names}
        reader.group_files[folder] = {file: by_hash.get(file, "") for file in files}
    return reader.group_files[folder]
