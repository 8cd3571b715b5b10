"""These are the values that the merge is given, and those that it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from memport.contract import LinkRoot, Source
from memport.contract.target import OriginalFile
from memport.model import Entry, Outcome, Provenance, SourceInfo
from memport.notices import Notice

Side = Literal["source", "target"]


class Hold(NamedTuple):
    """A reason why a candidate may not be written. The report shows it."""

    reason: str
    counts_as_gone: bool = False  # A copy that is already there should go too.


@dataclass(eq=False)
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


class Policy(NamedTuple):
    """The options that change what the merge decides."""

    prune: bool = False
    readd: bool = False
    prefer: Side | None = None


class Offered(NamedTuple):
    """All that a run brings to one target."""

    candidates: Sequence[Candidate]
    sources: Sequence[tuple[SourceInfo, Sequence[Entry]]] = ()  # Each with all of its entries.
    # These two are set only if the target's format copies the source's files.
    original_files: Mapping[Provenance, OriginalFile] | None = None
    whole_store: Source | None = None
    link_root: LinkRoot | None = None


class Result(NamedTuple):
    """What becomes of one entry."""

    entry: Entry  # The entry as its source has it, secrets and all.
    outcome: Outcome
    reason: str | None = None


class Merged(NamedTuple):
    """What the merge has made of everything that was offered to one target."""

    results: dict[int, Result]  # By the candidate's number.
    pruned: Sequence[Result] = ()
    notices: Sequence[Notice] = ()
    held_before: Sequence[Entry] = ()  # What the target held when it was opened.
    emptied: Sequence[Candidate] = ()  # Each replaces the text of its copy with a mere caption.
