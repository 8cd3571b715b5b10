"""This module has the usual target of a format that is one file."""

from memport import limits
from memport.causes import Cause
from memport.contract.format import Format, read_checked
from memport.contract.target import Destination, Located, Target
from memport.contract.workspace import Workspace
from memport.errors import TargetError
from memport.sources import Source
from memport.sources.ledgers import LedgerPlace


class FileTarget(Target):
    """One file, read with its format's `read`. A subclass needs only `render`.

    It has a ledger apart from those of the files beside it, and it refuses a file that is in
    another format. Each `start` in `located` is the entry's position in the file, counted from 0.
    """

    def __init__(self, format: Format, destination: Destination) -> None:
        self.format, self.name = format, destination.path.name
        self.ledger = LedgerPlace(key=self.name)
        self.workspace = Workspace(destination.path.parent, destination.changes)
        self.source = self.workspace.source.but(named_file=self.name, label=str(destination.path))
        self.located = []
        data = self.source.data(self.name, limits.JSON_BYTES) if self.source.has(self.name) else b""
        self.has_content = bool(data.strip())
        if not self.has_content:
            return
        if not self.can_add_to(self.source):
            raise TargetError(
                Cause.PLAIN.worded(
                    f"{self.source.label}: this is no {format.name} file that can be added to, and "
                    "memport overwrites nothing. Name another file with -o.",
                    f"{self.source.label}: memport cannot add to this file, and overwrites nothing",
                )
            )
        reading = read_checked(format, self.source, destination.machine)
        self.embedded_ledger = reading.embedded_ledger
        self.located = [Located(one, self.name, n, n + 1) for n, one in enumerate(reading.entries)]

    def can_add_to(self, source: Source) -> bool:
        """Whether a file that is already there is one that `render` may change."""
        return self.format.detect(source)

    def ledger_source(self) -> Source:
        return self.source if self.has_content else self.workspace.source
