"""A format that is one file, which it writes anew each time."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memport import limits
from memport.contract import (
    Destination,
    Edit,
    EmbeddedLedger,
    Entry,
    Export,
    Format,
    LedgerPlace,
    Located,
    Output,
    Source,
    Stage,
    Target,
    TargetError,
    Workspace,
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


class SingleFile(Target):
    def __init__(self, format: SingleFileFormat, destination: Destination) -> None:
        self.format, self.destination = format, destination
        self.name = destination.path.name
        self.ledger = LedgerPlace(key=self.name)
        self.workspace = Workspace(destination.path.parent, destination.changes)
        source = self.workspace.source.but(named_file=self.name, label=str(destination.path))
        self.old: OldFile | None = None
        self.located = []
        self.embedded_ledger = EmbeddedLedger((), {}) if format.is_lossless() else None
        if source.has(self.name) and source.data(self.name, limits.JSON_BYTES).strip():
            if not format.can_add_to(source):
                raise TargetError(
                    f"{source.label}: this is no {format.name} file that can be added to, and "
                    "memport overwrites nothing. Name another file with -o."
                )
            reading = format.read(source, destination.machine)
            entries, self.embedded_ledger = reading.entries, reading.embedded_ledger
            self.located = [Located(entry, self.name, n, n + 1) for n, entry in enumerate(entries)]
            self.old = OldFile(source, self.located)

    def ledger_source(self) -> Source:
        return self.old.source if self.old else self.workspace.source

    def is_public(self) -> bool:
        git = self.destination.machine.git
        return self.format.is_loaded_by_an_assistant() and git.would_commit(self.destination.path)

    def render(self, edit: Edit) -> None:
        self.workspace.write(self.name, self.format.dump(edit, self.old), Stage.INDEX)
