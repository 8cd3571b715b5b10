"""What the merge is given, and what it gives back for each entry."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from memport.model import Entry, Outcome

Side = Literal["source", "target"]


class Hold(NamedTuple):
    """Why a candidate may not be written."""

    reason: str
    counts_as_gone: bool = False  # A copy that is already there should go too.


@dataclass(frozen=True, eq=False)
class Candidate:
    """An entry that a run offers to one target."""

    number: int  # Its place among the run's entries.
    original: Entry  # The entry as it was read.
    entry: Entry  # The entry as it would be written: masked, and with its project mapped.
    is_declined: bool = False
    hold: Hold | None = None
    secrets: Literal["none", "masked", "kept"] = "none"

    def with_entry(self, entry: Entry) -> "Candidate":
        return Candidate(
            self.number, self.original, entry, self.is_declined, self.hold, self.secrets
        )

    def held(self, hold: Hold | None) -> "Candidate":
        return replace(self, hold=hold) if hold else self


@dataclass(frozen=True)
class Policy:
    """The options that change what the merge decides."""

    prune: bool = False
    readd: bool = False
    prefer: Side | None = None


class Result(NamedTuple):
    """What becomes of one entry."""

    entry: Entry  # The entry as its source has it, secrets and all.
    outcome: Outcome
    reason: str | None = None
