"""What the routes of one sync share, and what each kind of route gives back.

A kind of route is one function, `plan(route, shared) -> Contribution`, named in `turns.py`. It:

- reads the disk through `shared.changes`, so that it sees all that is planned so far;
- plans its files in `shared.changes`, and what `undo` must leave in `shared.state_changes`;
- asks `shared.guard.allows(Removal(...))` before it plans to remove entries from a store;
- calls `watch.file`, `watch.folder` or `watch.presence` before it looks at the disk in any other
  way. Sources and workspaces do that themselves. No route is run while none of that changes;
- raises `MemportError` or `OSError` if it fails. All that it planned is then dropped.

The function is called again whenever another route has planned a file, until no route has more to
do. So it must plan nothing new when it sees its own changes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from memport.app.continuity import Continuity
from memport.app.sync.guard import Guard
from memport.app.sync.narrow import Narrowing
from memport.contract.changes import Changes
from memport.machine import Machine
from memport.merge.candidate import Result, Side
from memport.model import Entry
from memport.notices import Notice


class Arrival(NamedTuple):
    """An entry that a run adds to a live store, or updates there."""

    format: str
    project: Path | None  # It is None for what applies everywhere.
    entry: Entry


class Contribution(NamedTuple):
    """What one call for a route has to report.

    Of all the calls, every added, updated and pruned result is kept. What is held or in conflict
    is taken from the last call.
    """

    results: Sequence[Result] = ()
    notices: Sequence[Notice] = ()


@dataclass(eq=False)
class Shared:
    machine: Machine
    continuity: Continuity  # Its `identities` are the ones to use. It is saved with the plan.
    guard: Guard
    prefer: Side | None = None
    narrowing: Narrowing | None = None  # It is set if only some projects' stores have changed.
    changes: Changes = field(default_factory=Changes)
    state_changes: Changes = field(default_factory=Changes)
    # A route adds each project that it writes a store for, since no locator may know it yet.
    projects: set[Path] = field(default_factory=set)
    arrivals: list[Arrival] = field(default_factory=list)
    # A folder route adds each of its files, with the project that it is about.
    carried: dict[str, str] = field(default_factory=dict)
