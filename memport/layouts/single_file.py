"""A destination that is one file, which its format writes anew each time."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from memport import limits
from memport.contract.target import Destination, Edit, Located, Target
from memport.contract.workspace import Stage, Workspace
from memport.errors import TargetError
from memport.machine import git
from memport.model import Entry
from memport.sources import Source


class Rewrite(NamedTuple):
    """What a file is to hold."""

    add: Sequence[Entry]
    source: Source | None = None  # The file as it is, if there is one.
    old: Sequence[Entry] = ()  # Its entries, in the reader's order.
    changed: Mapping[int, Entry | None] = {}  # By position in `old`. None removes one.


class Codec(NamedTuple):
    format: str
    detect: Callable[[Source], bool]
    read: Callable[[Source], list[Entry]]
    write: Callable[[Rewrite], bytes]
    is_loaded: bool = False  # An assistant's store, as opposed to an export.


class SingleFile(Target):
    def __init__(self, codec: Codec, destination: Destination) -> None:
        self.codec, self.path = codec, destination.path
        self.work = Workspace(self.path.parent, destination.changes)
        self.name = self.ledger_key = self.work.named_file = self.path.name
        self.work.label = str(self.path)
        self.exists = self.work.has(self.name) and bool(
            self.work.data(self.name, limits.JSON_BYTES).strip()
        )
        if self.exists and not codec.detect(self.work):
            raise TargetError(
                f"{self.work.label}: this is no {codec.format} file, and memport overwrites "
                "nothing. Name another file with -o."
            )
        entries = codec.read(self.work) if self.exists else []
        self.stored = [Located(entry, self.name, n, n + 1) for n, entry in enumerate(entries)]

    def is_public(self) -> bool:
        return self.codec.is_loaded and git.would_commit(self.path)

    def render(self, edit: Edit) -> None:
        changed: dict[int, Entry | None] = {stored.start: None for stored in edit.remove}
        changed |= {stored.start: entry for stored, entry in edit.replace.items()}
        old = [stored.entry for stored in self.stored]
        rewrite = Rewrite(edit.add, self.work if self.exists else None, old, changed)
        self.work.write(self.name, self.codec.write(rewrite), Stage.INDEX)
