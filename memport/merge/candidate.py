"""What the merge is given, and what it gives back for each entry."""

from dataclasses import dataclass
from typing import NamedTuple

from memport.model import Entry, Outcome


@dataclass(frozen=True, eq=False)
class Candidate:
    """An entry that a run offers to one target."""

    number: int  # Its place among the run's entries.
    original: Entry  # The entry as it was read.
    entry: Entry  # The entry as it would be written: masked, and with its project mapped.
    is_declined: bool = False

    def with_entry(self, entry: Entry) -> "Candidate":
        return Candidate(self.number, self.original, entry, self.is_declined)


@dataclass(frozen=True)
class Policy:
    """The options that change what the merge decides."""

    prune: bool = False
    readd: bool = False
    include_personal: bool = False


class Result(NamedTuple):
    """What becomes of one entry."""

    entry: Entry  # The entry as its source has it, secrets and all.
    outcome: Outcome
    reason: str | None = None
