"""The options of a conversion, and an entry on its way through one."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from memport.app.memory import Memory, Part
from memport.app.stores import PathLike
from memport.model import Entry, Kind, Outcome


class Filter(NamedTuple):
    """Which entries to take. `match` and `exclude` are regular expressions, blind to case."""

    kinds: Collection[Kind] = ()
    since: str | None = None
    match: Collection[str] = ()
    exclude: Collection[str] = ()
    minus: Memory | None = None
    only_projects: Collection[str] = ()


class Options(NamedTuple):
    project: PathLike | None = None
    user_level: bool = False
    each_project: bool = False
    map: Mapping[str, str] = {}
    choice: Filter = Filter()
    declined: Collection[Entry] = ()
    prune: bool = False
    readd: bool = False
    include_personal: bool = False
    keep_secrets: bool = False


class Item:
    __slots__ = (
        "came_from",
        "entry",
        "file",
        "key",
        "original",
        "outcome",
        "part",
        "place",
        "reason",
        "slot",
    )

    def __init__(self, entry: Entry, part: Part | None, file: str | None, came_from: str) -> None:
        self.original = self.entry = entry  # `entry` gets masked, and its project mapped.
        self.part, self.file, self.came_from = part, file, came_from
        self.place = part.place if part else ""
        self.key, self.slot = ("", ""), ""  # Set by the merge; see `identity`.
        self.outcome: Outcome | None = None
        self.reason: str | None = None

    def settle(self, outcome: Outcome, reason: str | None = None) -> None:
        self.outcome, self.reason = outcome, reason
