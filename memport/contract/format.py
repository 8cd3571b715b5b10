"""What a format tells the rest of memport about itself."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from memport.contract.target import Destination, Target
from memport.model import Entry, Notice, Scope
from memport.sources import Source


class Store(NamedTuple):
    """A live store on this machine."""

    format: str
    path: Path
    project: str | None = None
    user_level: bool = False
    agent: str | None = None  # The subagent whose memory it is.


class Locator(NamedTuple):
    """Where a format's assistant keeps memory. The arguments are a folder and `--global`."""

    find: Callable[[Path, bool], list[Store]]
    destination: Callable[[Path, bool], Path] | None = None
    others: Callable[[Sequence[Path]], Iterable[Store]] | None = None  # What `find` never gives.
    user_level_format: str | None = None  # The format that `--global` means instead.
    # The store of a project's path or encoded name, even if its folder is not here yet.
    store_of: Callable[[str], Path | None] | None = None


class Output(NamedTuple):
    """Text to hand over: a paste, a page or an export."""

    text: str
    suffix: str = ""  # Added to the stem of `-o`.
    advice: str = ""


class Export(NamedTuple):
    outputs: list[Output]
    notices: Sequence[Notice] = ()


class Finding(NamedTuple):
    code: str
    message: str
    fix: str
    file: str | None = None
    line: int | None = None


class Format(NamedTuple):
    name: str
    summary: str
    cannot_hold: str
    checked: str  # What it has been checked against.
    detect: Callable[[Source], bool] | None = None
    read: Callable[[Source], list[Entry]] | None = None
    # A destination that is read back and merged into; and what is handed over where none is.
    target: Callable[[Destination], Target] | None = None
    export: Callable[[Sequence[Entry]], Export] | None = None
    live: Locator | None = None
    # `one`: a store is one project's. `many`: it keeps projects apart. `machine`: so, and it
    # is shared by all of them, so what it holds is never taken as one project's alone.
    projects: Literal["one", "many", "machine"] = "many"
    # The scopes whose entries get the `-C` project's name, if they have none.
    needs_project: tuple[Scope, ...] = ()
    lossless: bool = False
    copies_files: bool = False  # Between two such stores, files travel as they are, unmasked.
    prompt: str | None = None  # Where to paste the export prompt.
    files: Callable[[Source], list[str]] | None = None  # To back up; by default those read.
    fullness: Callable[[Source], float | None] | None = None  # The share of its load budget in use.
    inspect: Callable[[Source], Iterable[Finding]] | None = None  # What the client will not load.
    # Makes the client load files that are there: their names, and a store that once listed them.
    relist: Callable[[Destination, Source | None, Mapping[str, str]], None] | None = None
    # Where a snapshot's file belongs in a store, if not under its old name.
    restored_name: Callable[[Source, str], str | None] | None = None
