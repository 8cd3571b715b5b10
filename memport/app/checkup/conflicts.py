"""This module pairs the two sides of each conflict and each repeat in a store."""

from collections.abc import Iterator
from functools import partial

from memport.app.check import repeats_among
from memport.app.checkup import fixes
from memport.app.checkup.problem import Party, Problem, Remedy, Side
from memport.app.entries.overview import OpenStore, StoredEntry
from memport.app.entries.rewrite import why_fixed
from memport.app.machines import conflicts as between_machines
from memport.app.plan import plan_of
from memport.layouts.folder.pieces import CONFLICT_MARK, CONFLICT_NAME
from memport.machine import Machine
from memport.notices import Code, Notice
from memport.secrets.files import masked_file

_SETTLE = "settle a conflict"
_NEIGHBOURS = 2
_LEAST_LIKENESS = 50


def conflicts_in(machine: Machine, store: OpenStore) -> Iterator[Problem]:
    memory, entries = store.memory, store.entries
    for finding, (own, newcomer) in zip(memory.conflicts, memory.rivals, strict=True):
        yield _choice(machine, finding, entries[own], entries[newcomer], Party.ASSISTANT)
    for finding in between_machines.findings(memory):
        yield from _between_machines(machine, store, finding)
    if not memory.format.copies_files_of(memory.format):
        for name in memory.reading.files:
            if memory.source.has(name + fixes.RESTORED):
                yield _with_a_snapshot(machine, store, name)


def repeats_in(machine: Machine, store: OpenStore) -> Iterator[Problem]:
    for pair in repeats_among(store.memory.reading.entries):
        first, later = (store.entries[position] for position in pair)
        finding = Notice(Code.REPEAT, "nearly repeats another entry", later.file, later.line)
        yield _choice(machine, finding, first, later, None)


def _choice(
    machine: Machine, finding: Notice, first: StoredEntry, second: StoredEntry, party: Party | None
) -> Problem:
    title = _SETTLE if party else "remove a repeat"
    choices = {Remedy.KEEP_FIRST: (first, second), Remedy.KEEP_SECOND: (second, first)}
    plans = {
        remedy: partial(plan_of, title, machine, partial(fixes.keep, machine, winner, loser))
        for remedy, (winner, loser) in choices.items()
        if not why_fixed(loser)
    }
    sides = [_side(first), _side(second)]
    return Problem(first.store, [finding.masked()], sides, dict(plans), party)


def _side(stored: StoredEntry) -> Side:
    return Side(stored.masked.text.removesuffix(CONFLICT_MARK).rstrip(), stored)


def _between_machines(machine: Machine, store: OpenStore, finding: Notice) -> Iterator[Problem]:
    second = store.at(finding.file, finding.line)
    if second is None:
        yield Problem(store, [finding.masked()], party=Party.MACHINE)
    elif second.as_read.file:
        # With one version left, the conflict is settled, and the next sync gives that its name.
        if first := store.at(CONFLICT_NAME.sub("", second.file), None) or _other_rival(second):
            yield _choice(machine, finding, first, second, Party.MACHINE)
    else:
        first = _likest_neighbour(second)
        problem = (
            _choice(machine, finding, first, second, Party.MACHINE)
            if first
            else Problem(store, [finding.masked()], [_side(second)], party=Party.MACHINE)
        )
        work: dict[Remedy, tuple[StoredEntry | None, StoredEntry | None]]
        work = {Remedy.KEEP_BOTH: (second, None)}
        if not first:
            work[Remedy.REMOVE] = None, second
        for remedy, (winner, loser) in work.items():
            keep = partial(fixes.keep, machine, winner, loser)
            problem.fixes[remedy] = partial(plan_of, _SETTLE, machine, keep)
        yield problem


def _other_rival(note: StoredEntry) -> StoredEntry | None:
    """Three machines may each have edited one note."""
    name, earlier = CONFLICT_NAME.sub("", note.file), note.store.entries[: note.position]
    return next((one for one in earlier if CONFLICT_NAME.sub("", one.file) == name), None)


def _likest_neighbour(fact: StoredEntry) -> StoredEntry | None:
    """A sync sets the versions of a fact side by side, and marks all but the first."""
    from rapidfuzz.fuzz import ratio

    facts = [one for one in fact.store.entries if one.file == fact.file]
    at = facts.index(fact)
    near = facts[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]
    scores = {
        one: ratio(one.as_read.text, _side(fact).text)
        for one in near
        if not one.as_read.text.endswith(CONFLICT_MARK)
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= _LEAST_LIKENESS else None


def _with_a_snapshot(machine: Machine, store: OpenStore, name: str) -> Problem:
    source = store.memory.source
    sides = [Side(masked_file(source.text(one))) for one in (name, name + fixes.RESTORED)]
    finding = Notice(Code.CONFLICT, "differs from a snapshot's version", name)
    problem = Problem(store, [finding.masked()], sides, party=Party.SNAPSHOT)
    for remedy in (Remedy.KEEP_FIRST, Remedy.KEEP_SECOND):
        takes_restored = remedy is Remedy.KEEP_SECOND
        if not (takes_restored and store.memory.format.never_writes(source, name)):
            work = partial(fixes.keep_file, store, name, takes_restored)
            problem.fixes[remedy] = partial(plan_of, _SETTLE, machine, work)
    return problem
