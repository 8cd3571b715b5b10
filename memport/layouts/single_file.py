"""This layout is for a format that is one file, which is written anew each time."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from memport.contract import (
    Destination,
    Edit,
    EmbeddedLedger,
    Entry,
    Export,
    FileTarget,
    Format,
    Located,
    Output,
    Source,
    Stage,
    Target,
)


class SingleFileFormat(Format, ABC):
    """A subclass has `detect`, `read` and `dump`, and can then be merged into and exported."""

    @abstractmethod
    def dump(self, edit: Edit, old: "OldFile | None") -> bytes:
        """Return the file's content after an edit. `old` is None if there is no file yet."""

    def can_add_to(self, source: Source) -> bool:
        """Whether a file that is already there is one that `dump` can write again."""
        return self.detect(source)

    def is_loaded_by_an_assistant(self) -> bool:
        """Whether the file is a store in use, as opposed to an export."""
        return False

    def may_restore(self, name: str, *, is_own_place: bool) -> bool:
        return name.lower().endswith((".json", ".jsonl")) and not name.startswith((".", "settings"))

    def open_target(self, destination: Destination) -> Target:
        return SingleFile(self, destination)

    def export(self, entries: Sequence[Entry]) -> Export:
        return Export([Output(self.dump(Edit(entries), None).decode())])


class OldFile(NamedTuple):
    """The file that is being written again."""

    source: Source
    located: Sequence[Located]  # Each one's `start` is its position among the entries.


def changes_of(edit: Edit) -> Mapping[Located, Entry | None]:
    """Return each entry that an edit touches, with its replacement or None if it is removed."""
    return {**dict.fromkeys(edit.remove), **edit.replace}


def kept_by(format: str, entry: Entry) -> Mapping[str, Any]:
    """Return the fields of its own that a format put in an entry's `extra` on reading it."""
    kept = entry.extra.get(format)
    return kept if isinstance(kept, dict) else {}


class SingleFile(FileTarget):
    """The target of a `SingleFileFormat`, which is rendered by the format's `dump`."""

    format: SingleFileFormat

    def __init__(self, format: SingleFileFormat, destination: Destination) -> None:
        self.destination = destination
        self.embedded_ledger = EmbeddedLedger((), {}) if format.is_lossless() else None
        super().__init__(format, destination)

    def can_add_to(self, source: Source) -> bool:
        return self.format.can_add_to(source)

    def is_public(self) -> bool:
        git = self.destination.machine.git
        return self.format.is_loaded_by_an_assistant() and git.would_commit(self.destination.path)

    def render(self, edit: Edit) -> None:
        old = OldFile(self.source, self.located) if self.has_content else None
        self.workspace.write(self.name, self.format.dump(edit, old), Stage.INDEX)
