"""A whole format, for a client that keeps a folder of Markdown notes and finds them by itself."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from memport.contract import (
    Code,
    Destination,
    Format,
    LedgerPlace,
    Machine,
    Reader,
    Reading,
    Source,
)
from memport.contract.target import entries_of
from memport.errors import MemportError
from memport.layouts.folder.flat_style import FlatStyle
from memport.layouts.folder.reader import TopicFolder
from memport.layouts.folder.style import Style
from memport.phrases import count
from memport.sources import open_folder

if TYPE_CHECKING:
    from memport.layouts.folder.target import NotesTarget

_LEVELS_UP = 5  # A named file's store is looked for so many folders above it.
# These formats write to any folder. One that either has written to stays that format's.
_OTHER_LEDGERS = (LedgerPlace(), LedgerPlace(key="memory-tool"))


class NotesFormat(Format):
    """A subclass says how to recognise its folder, and may give a style and a target of its own."""

    projects = "one"
    style: Callable[[Reader], Style] = FlatStyle
    topic_folder = TopicFolder

    def folder_in(self, source: Source) -> str:
        """Return the folder of a source that has the notes, or "" if that is the source itself."""
        return ""

    def has_signs(self, source: Source) -> bool:
        """Whether a folder that memport has not written to is this format's."""
        return False

    def detect(self, source: Source) -> bool:
        if source.named_file:
            return False
        folder = self.folder_in(source)
        if LedgerPlace(folder, self.name).files(source):
            return True
        others = (ledger._replace(folder=folder) for ledger in _OTHER_LEDGERS)
        return self.has_signs(source) and not any(ledger.files(source) for ledger in others)

    def notes_folder(self, source: Source) -> str:
        return "" if source.named_file else self.folder_in(source)

    def files(self, reader: Reader) -> Iterator[str]:
        """Yield every file of a store, past hidden and vendored ones."""
        if reader.source.named_file:
            yield reader.source.named_file
            return
        unread = set()
        for parent, children in reader.walk(self.folder_in(reader.source)):
            visible = [parent + name for name in children if name[0] != "."]
            unread |= {name for name in visible if name[-1] == "/"}
            unread.discard(parent)
            yield from (name for name in visible if name[-1] != "/")
        for name in sorted(unread):
            reader.note(Code.NOT_READ, "a repository or a package, so it was not read", name)

    def read_folder(self, reader: Reader) -> TopicFolder:
        folder = self.notes_folder(reader.source)
        topic_folder = self.topic_folder(reader, folder, self.name, self.style(reader))
        files = sorted(self.files(reader))
        others = [name for name in files if not is_markdown(name)]
        topic_folder.read_each(filter(is_markdown, files))
        if others:
            more = f", nor {count(len(others) - 1, 'other file')}" if others[1:] else ""
            message = f"not a Markdown file, so it was not read{more}"
            reader.note(Code.NOT_MEMORY, message, others[0])
        return topic_folder

    def read(self, source: Source, machine: Machine) -> Reading:
        reader = Reader(source)
        found = self.read_folder(reader)
        return reader.finish(
            entries_of(found.located),
            ledgers=[LedgerPlace(found.folder, self.name)],
            user_level=source.user_level or self._is_the_users(source, machine),
        )

    def _is_the_users(self, source: Source, machine: Machine) -> bool:
        """Whether a folder that was named by its path is a live store for all projects."""
        if not (self.locator and source.root) or source.is_live or source.is_snapshot:
            return False
        place = machine.real(source.root / self.notes_folder(source))
        try:
            stores = self.locator.find(machine, machine.home, True)
        except MemportError:
            return False  # A broken setting must not keep a folder that is named from being read.
        return any(place.is_relative_to(machine.real(store.path)) for store in stores)

    def open_target(self, destination: Destination) -> "NotesTarget":
        from memport.layouts.folder.target import NotesTarget

        return NotesTarget(self, destination)

    def store_place(self, path: Path, machine: Machine) -> Path:
        path = machine.real(path)
        if not path.is_file():
            return path / self.folder_in(open_folder(path))
        for source in map(open_folder, path.parents[:_LEVELS_UP]):
            if source.root and LedgerPlace(key=self.name).files(source):
                return source.root
        return path

    def may_be_empty_folder(self) -> bool:
        return True

    def is_index(self, name: str) -> bool:
        return False

    def files_to_search(self, source: Source, machine: Machine) -> list[str]:
        ledger = LedgerPlace(self.notes_folder(source), self.name)
        return list(chain(filter(is_markdown, self.files(Reader(source))), ledger.files(source)))


def is_markdown(name: str) -> bool:
    return name.lower().endswith(".md")
