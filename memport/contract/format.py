"""A format tells the rest of memport about itself through the class in this module."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path
from typing import Literal

from memport.contract.export import Export, Prompt
from memport.contract.locator import Locator
from memport.contract.target import Destination, Target
from memport.machine import Machine
from memport.model import KINDS, Entry, Origin, Scope
from memport.notices import Notice
from memport.phrases import excerpt
from memport.sources import Reader, Reading, Source
from memport.sources.ledgers import LedgerPlace


class Shape(Enum):
    """What a source looks like at a glance. Only formats of that shape are asked to detect it."""

    FOLDER = auto()
    INDEXED_FOLDER = auto()  # A folder with a MEMORY.md that is not a repository.
    JSON = auto()
    DATABASE = auto()
    MARKDOWN = auto()
    TEXT = auto()  # Any other single file.


class Format:
    """One way of storing memory. A format can do whatever it overrides a method for.

    To be read, it needs `detect` and `read`. To be written, it needs `open_target` if what it
    writes can be read back and added to, and `export` if not. Every other method is optional.
    A format never touches the disk or prints.
    """

    name: str  # This is what `--to` and `--from` take.
    summary: str  # `memport formats` shows this, and the next two.
    cannot_hold = ""  # What is lost or changed when memory is written in this format.
    checked_against = ""  # The client or the specification that it has been tried with.
    shapes: Collection[Shape] = tuple(Shape)
    # A store of "one" holds one project's memory, and a store of "many" keeps projects apart.
    # A "machine" store also serves all of them, so it is never taken for one project's alone.
    projects: Literal["one", "many", "machine"] = "many"
    locator: Locator | None = None  # This is set if the format has live stores.

    # Reading and writing

    def detect(self, source: Source) -> bool:
        """Whether a source is in this format. This should look at little of it."""
        return False

    def may_be(self, source: Source) -> bool:
        """Whether to take a folder for this format's if no format has detected it."""
        return False

    def read(self, source: Source, machine: Machine) -> Reading:
        """Return the entries of a source, or raise `SourceError`."""
        raise NotImplementedError

    def open_target(self, destination: Destination) -> Target:
        """Read a destination, which may not exist yet, so that entries can be merged into it."""
        raise NotImplementedError

    def export(self, entries: Sequence[Entry]) -> Export:
        """Return entries as text for a person to hand over, or for standard output."""
        raise NotImplementedError

    def prompt(self) -> Prompt:
        """Return what makes a chat product list its memory."""
        raise NotImplementedError

    def is_lossless(self) -> bool:
        """Whether it keeps every field as it is. Such a format is a backup, and keeps secrets."""
        return False

    def copies_files_of(self, other: "Format") -> bool:
        """Whether notes from a store of another format arrive byte for byte, and so unmasked."""
        return False

    def scopes_that_need_a_project(self) -> tuple[Scope, ...]:
        """Return the scopes whose entries get the current project's name if they have none."""
        return ()

    # Which store a path belongs to

    def store_place(self, path: Path, machine: Machine) -> Path:
        """Return the store that an absolute path is all or part of. The path may not exist yet."""
        return machine.real(path)

    def is_whole_store(self, source: Source, place: Path) -> bool:
        """Whether a source is all of the store at `place`, and not just some of its files."""
        if source.named_file:
            return not place.is_dir()
        return source.root is not None and place.is_relative_to(source.root.resolve())

    def may_be_empty_folder(self) -> bool:
        """Whether a folder with no files in it is a store that has lost all of its entries."""
        return False

    def block_ledgers(
        self, file: Path, folder: Path, machine: Machine
    ) -> Iterable[tuple[Path, LedgerPlace]]:
        """Return where the ledger would be, had this format written the block in a file.

        `file` is a real path, and was reached from `folder`. Each place comes with its root.
        """
        return ()

    # `scan` and `check`

    def fullness(self, source: Source, machine: Machine) -> float | None:
        """Return the share of the assistant's start-up budget that a store takes."""
        return None

    def inspect(self, source: Source, reading: Reading, machine: Machine) -> Iterable[Notice]:
        """Return what keeps the assistant from loading a store whole, each with its fix."""
        return ()

    def mend(self, source: Source, reading: Reading, destination: Destination) -> None:
        """Plan the changes that `check --fix` makes to a store, whose folder is `destination`."""

    def follow_advice(self, finding: Notice, source: Source, destination: Destination) -> None:
        """Plan what a finding advises, if that is a change to a person's own file.

        Unlike `mend`, this is done only when they choose that one finding.
        """

    # `backup` and `restore`

    def files_to_back_up(self, source: Source, reading: Reading, machine: Machine) -> list[str]:
        """Return the files of a store that a snapshot should hold."""
        return list(reading.files)

    def may_restore(self, name: str, *, is_own_place: bool) -> bool:
        """Whether a snapshot may put a file of this name on the machine.

        A snapshot could come from anyone, so it must not plant a script or a setting.
        `is_own_place` says that the locator chose the folder, and not the snapshot.
        """
        return name.lower().endswith((".md", ".mdc", ".txt"))

    def is_index(self, name: str) -> bool:
        """Whether a file may point to others, and so must be written after them."""
        return "/" not in name

    def restored_name(self, store: Source, name: str) -> str | None:
        """Return where a snapshot's file belongs, or None if `after_restore` deals with it."""
        return name

    def relocated(self, name: str, data: bytes, moved: Mapping[str, str]) -> bytes:
        """Return a snapshot's file with the paths that memport wrote in it moved to new ones."""
        return data

    def after_restore(
        self, destination: Destination, saved: Source, restored: Mapping[str, str]
    ) -> None:
        """Make the assistant load what was put back. `restored` maps saved names to new ones."""

    # `find` and `forget`

    def files_to_search(self, source: Source, machine: Machine) -> list[str]:
        """Return a store's files and ledgers. Override this if they are known without reading."""
        reading = self.read(source, machine)
        names = [*reading.files, *self.files_to_back_up(source, reading, machine)]
        for ledger in reading.ledger_places(source):
            # A folder of memport's own may hold files that nothing points to any more.
            names += Reader(source).names(ledger.folder) if ledger.folder else ledger.files(source)
        return list(dict.fromkeys(filter(None, [source.named_file, *names])))

    def never_writes(self, source: Source, name: str) -> str | None:
        """If memport must leave a store's file alone, return how a person removes text from it."""
        return None

    def is_markdown(self) -> bool:
        """Whether `forget` may edit a store's text files as Markdown. If not, its target does."""
        return True

    def keeps_header(self, fields: Mapping[str, object]) -> bool:
        """Whether a file with this frontmatter is to stay when `forget` has left it no text."""
        return False

    def loads_only_names(self) -> bool:
        """Whether a file that `forget` renames needs a name that says what is left in it."""
        return False

    # What follows from the methods that a format overrides

    @property
    def can_read(self) -> bool:
        return type(self).read is not Format.read

    @property
    def can_merge(self) -> bool:
        return type(self).open_target is not Format.open_target

    @property
    def can_export(self) -> bool:
        return type(self).export is not Format.export

    @property
    def can_write(self) -> bool:
        return self.can_merge or self.can_export

    @property
    def has_prompt(self) -> bool:
        return type(self).prompt is not Format.prompt


def read_checked(format: Format, source: Source, machine: Machine) -> Reading:
    """Read a source, refuse an unknown kind, and give an origin to each entry that has none.

    The origin's file is how memport knows that a text is from a file that git ignores.
    """
    reading = format.read(source, machine)
    if unknown := {entry.kind for entry in reading.entries}.difference(KINDS):
        cause = f'{format.name} read the unknown kind "{excerpt(str(unknown.pop()), 30)}"'
        raise source.error(None, cause, f"The kinds are {', '.join(KINDS)}.")
    unset, origin = Origin(), Origin(format.name, source.named_file)
    if format.is_lossless() or not any(entry.origin == unset for entry in reading.entries):
        return reading
    entries = [one.but(origin=origin) if one.origin == unset else one for one in reading.entries]
    return replace(reading, entries=entries)
