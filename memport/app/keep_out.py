"""This module keeps erased text out of what a run writes, unless `--readd` lets it in again."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from memport import limits
from memport.app.erased import Erased
from memport.app.memory import SourceMemory
from memport.causes import Cause
from memport.machine import Machine
from memport.merge.candidate import Hold, Policy, Result
from memport.model import Entry
from memport.notices import Code, Notice
from memport.phrases import count

ERASED = Hold(
    Cause.ERASED.worded("erased by `memport forget`; --readd brings it back"), counts_as_gone=True
)


class Screened(NamedTuple):
    """What erased text means for a run's entries, by their numbers."""

    holds: Mapping[int, Hold]
    parts: Mapping[int, Entry]  # What is left of each entry that has more than erased text.
    notices: Sequence[Notice] = ()


def screen(
    erased: Erased, entries: Sequence[Entry], held: Collection[int], policy: Policy
) -> Screened:
    if policy.readd or not erased:
        return Screened({}, {})
    left = {number: erased.entry_without(entry) for number, entry in enumerate(entries)}
    holds = {number: ERASED for number, entry in left.items() if entry is None}
    parts = {number: one for number, one in left.items() if one and one is not entries[number]}
    return Screened(holds, parts, notices_about([parts[n] for n in parts if n not in held]))


def notices_about(shortened: Collection[Entry]) -> list[Notice]:
    message = Cause.PLAIN.worded(
        f"text that `memport forget` has erased is left out of {count(len(shortened), 'entry')}; "
        "--readd brings it back",
        f"forgotten text is left out of {count(len(shortened), 'entry')}",
    )
    return [Notice(Code.ERASED, message)] if shortened else []


def is_in_files(erased: Erased, memory: SourceMemory, machine: Machine) -> bool:
    """Whether a store has erased text anywhere, also where that is no part of an entry."""
    if not erased:
        return False
    from memport.app.forget.find import is_in_file

    source = memory.source
    return any(
        is_in_file(erased, name, source.data(name, limits.JSON_BYTES))
        for name in memory.format.files_to_search(source, machine)
    )


def lift(erased: Erased, results: Iterable[Result]) -> None:
    """Plan to drop the hash of each text that `--readd` has brought back."""
    if erased:
        for entry, outcome, _ in results:
            if outcome != "held":
                erased.lift(entry)
        erased.save()
