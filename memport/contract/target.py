"""These are the values that the merge and a writable format exchange."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from memport.contract.changes import Changes
from memport.contract.link_root import LinkRoot
from memport.contract.workspace import Workspace
from memport.machine import Machine
from memport.model import Entry, Provenance
from memport.notices import Notice
from memport.sources import Source
from memport.sources.ledgers import EmbeddedLedger, LedgerPlace

Part = TypeVar("Part")


class Destination(NamedTuple):
    """The file or folder that a run writes to."""

    path: Path
    changes: Changes  # What the plan has changed so far, here and elsewhere.
    machine: Machine
    project: Path | None = None  # The folder whose live store this is. It is None with `-o`.


class Access(Enum):
    """Whether memport may change an entry where it stands."""

    FREE = auto()
    ON_REQUEST = auto()  # It is a person's prose, which only `--prefer source` replaces.
    NEVER = auto()


@dataclass(frozen=True, eq=False)
class Located:
    """An entry where it stands in a target: the whole of a file, or a part of it.

    A part runs from `start` up to but not including `end`. These count lines from 0, or whatever
    else the target's file is a sequence of.
    """

    entry: Entry
    file: str
    start: int = 0
    end: int | None = None
    access: Access = Access.FREE
    # What its file's header says of all the entries there. The ledger keeps it, in case it is lost.
    header: Mapping[str, Any] | None = None
    is_in_block: bool = False  # Another format may read it there, and under another name.


class OriginalFile(NamedTuple):
    """A note's file in its source, for a target that copies it byte for byte."""

    source: Source
    name: str
    mark: str = ""  # If the name is taken, this word is added to it in place of a number.


@dataclass(frozen=True)
class Edit:
    """What the merge has decided for a target. Most targets need only the first three fields."""

    add: Sequence[Entry] = ()
    replace: Mapping[Located, Entry] = field(default_factory=dict)
    remove: Sequence[Located] = ()
    # The target may move these copies of memport's to make room. Each has all of its fields.
    movable: Mapping[Located, Entry] = field(default_factory=dict)
    # These are all of the target's copies, each with all of its fields.
    copies: Mapping[Located, Entry] = field(default_factory=dict)
    # This says where the source now has each entry that the target has too.
    provenances: Mapping[Located, Provenance] = field(default_factory=dict)
    link_root: LinkRoot | None = None  # Where the links in the new entries start.
    # These are all the copies that nobody has edited, teammates' too. Move one only for safety.
    untouched: Collection[Located] = ()
    # Whether memport wrote a file that nothing points to any more, so that it may be used again.
    is_leftover: Callable[[str], bool] = lambda name: False
    # These two are set only if the format copies the source's files.
    original_files: Mapping[Provenance, OriginalFile] = field(default_factory=dict)
    whole_store: Source | None = None  # The source, if every entry of it is being taken.
    ledger: EmbeddedLedger | None = None  # This is for a target that has an `embedded_ledger`.

    def applied_to(self, located: Sequence[Located]) -> list[Entry]:
        """Return a target's entries after the edit: updates in their places, new ones last."""
        removed = set(self.remove)
        kept = (self.replace.get(one, one.entry) for one in located if one not in removed)
        return [*kept, *self.add]

    def split(
        self, part_of: Callable[[Located], Part], part_for: Callable[[Entry], Part]
    ) -> dict[Part, "Edit"]:
        """Share the edit out over the parts of a target. An update may move to another part."""
        added: dict[Part, list[Entry]] = defaultdict(list)
        replaced: dict[Part, dict[Located, Entry]] = defaultdict(dict)
        removed: dict[Part, list[Located]] = defaultdict(list)
        for located in self.remove:
            removed[part_of(located)].append(located)
        for located, entry in self.replace.items():
            if part_of(located) == part_for(entry):
                replaced[part_of(located)][located] = entry
            else:
                removed[part_of(located)].append(located)
                added[part_for(entry)].append(entry)
        for entry in self.add:
            added[part_for(entry)].append(entry)
        return {
            part: replace(self, add=added[part], replace=replaced[part], remove=removed[part])
            for part in dict.fromkeys([*removed, *replaced, *added])
        }


class Target(ABC):
    """A destination as it is now, and the means to plan changes to it.

    A subclass sets `workspace` and `located` when it is made. After `render`, memport opens the
    target again and reads the planned files back. An entry that is missing then is held, so
    `render` may simply leave out what does not fit.
    """

    workspace: Workspace
    located: Sequence[Located]
    ledger = LedgerPlace()  # Targets that share a workspace's folder need a `key` each.
    block_files: Collection[str] = ()  # These have a block, which another format may write to.
    embedded_ledger: EmbeddedLedger | None = None  # This is set if the file holds its own ledger.
    keeps_order = False  # It shows a document's sections in the order in which they are added.
    no_room = "the target cannot hold it word for word"  # Why an entry that was left out is held.

    @abstractmethod
    def render(self, edit: Edit) -> None:
        """Carry out an edit in the workspace."""

    def why_left_out(self, entry: Entry) -> str:
        """Return why an entry that `render` left out is held, if that differs between entries."""
        return self.no_room

    def is_public(self) -> bool:
        """Whether git would pick up what is written here."""
        return False

    def has_any_output(self) -> bool:
        """Whether memport's part of the target is there. If not, the next run starts afresh."""
        return True

    def needs_mending(self) -> bool:
        """Whether `render` has something to put right even if no entry changes."""
        return False

    def ledger_source(self) -> Source:
        """Return the source in which the ledger is looked for, and that its errors name."""
        return self.workspace.source

    def advice(self) -> list[Notice]:
        """Return what the user should know about the target, such as why it will not load."""
        return []


def entries_of(located: Sequence[Located]) -> list[Entry]:
    return [one.entry for one in located]


def positions_outside(located: Sequence[Located]) -> set[int]:
    """Return the positions of the entries that memport may not change freely."""
    return {n for n, one in enumerate(located) if one.access is not Access.FREE}
