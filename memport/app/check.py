"""`check` finds what does not load, dangles, repeats or holds a secret."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from memport import formats
from memport.app import linked_files, shared_stores, stores
from memport.app.foreign_links import refuse_foreign_links
from memport.app.machines import conflicts
from memport.app.memory import SourceMemory
from memport.app.plan import Plan, in_order
from memport.app.read import SourceLike, read
from memport.app.read_source import read_store
from memport.contract import Destination
from memport.contract.changes import Changes
from memport.disk.journal import Journal
from memport.machine import Machine, PathLike
from memport.model import Entry
from memport.notices import Code, Notice
from memport.phrases import excerpt
from memport.secrets import mask
from memport.text import similar

_ALIKE = 92
_SHORTEST = 20  # Shorter texts differ in a word and still look alike.
_FIXES = {
    Code.DANGLING: "restore the file, or delete the link",
    Code.UNREADABLE: "make it readable, or move it out",
    Code.BAD_BYTES: "save the file as UTF-8",
    Code.IMPORT: "correct the path, or write &#64; for an @ that is no import",
    Code.DAMAGED: "do as the message says",
    Code.INCOMPLETE: "do as the message says",
}


@dataclass(frozen=True, eq=False)
class Check:
    """The findings about some stores, and the means to mend those that memport can."""

    findings: list[Notice]  # Each has a `fix`.
    sources: Sequence[SourceMemory]
    machine: Machine

    def as_json(self) -> dict[str, Any]:
        return {"findings": [one.as_json() | {"fix": one.fix} for one in self.findings]}

    def fix(self) -> Plan:
        """Return the plan that mends what memport can mend by itself."""
        changes = Changes()
        generation = Journal(self.machine.state_folder).generation()
        for memory in self.sources:
            source = memory.source
            if source.root and not memory.info.is_snapshot:
                memory.format.mend(
                    source,
                    memory.reading,
                    Destination(source.root, changes, self.machine, source.project),
                )
        refuse_foreign_links(self.machine, changes.values())
        return Plan(
            "check --fix",
            self.machine,
            changes=in_order(changes),
            generation=generation,
            plan_again=self.fix,
        )


def check(
    *sources: SourceLike,
    format: str | None = None,
    project: PathLike | None = None,
    user_level: bool = False,
    machine: Machine | None = None,
) -> Check:
    """Check the sources, or with none the project's own stores, or the user-level ones."""
    machine = machine or Machine.current()
    if sources:
        checked = read(
            *sources,
            format=format,
            project=project,
            user_level=user_level,
            allow_empty=True,
            machine=machine,
        ).sources
    else:
        checked = _own_stores(machine, stores.project_folder(machine, project), user_level)
    findings = (
        replace(finding, file=memory.source.where(finding.file)).masked()
        for memory in checked
        for finding in findings_in(machine, memory)
    )
    faults = (
        replace(fault, fix=_FIXES[fault.code]) for one in checked for fault in one.ledger_faults
    )
    return Check(list(dict.fromkeys([*findings, *faults])), checked, machine)


def _own_stores(machine: Machine, folder: Path, user_level: bool) -> list[SourceMemory]:
    locators = (format.locator for format in formats.registry().values() if format.locator)
    found = (store for locator in locators for store in locator.find(machine, folder, user_level))
    return [
        read_store(machine, store)
        for store in found
        if bool(store.project) != user_level and stores.exists(store)
    ]


def findings_in(
    machine: Machine, memory: SourceMemory, *, with_repeats: bool = True
) -> Iterator[Notice]:
    """Yield one store's findings. They are not masked, and their files are relative to it."""
    for notice in memory.reading.notices:
        if notice.code in _FIXES or notice.code is Code.GIT_CONFLICT:
            yield replace(notice, fix=notice.fix or _FIXES[notice.code])
    yield from filter(None, [shared_stores.finding(machine, memory)])
    yield from memory.conflicts
    yield from _restored_copies(memory)
    yield from conflicts.findings(memory)
    yield from memory.format.inspect(memory.source, memory.reading, machine)
    yield from linked_files.dangling(machine, memory)
    yield from _secrets(memory)
    yield from _repeats(memory.reading.entries if with_repeats else ())


def _restored_copies(memory: SourceMemory) -> Iterator[Notice]:
    if memory.format.copies_files_of(memory.format):
        return
    for name in memory.reading.files:
        if memory.source.has(saved := f"{name}.restored"):
            message = f"is in conflict with the snapshot's version, {saved}"
            fix = "take what you need from that, and delete it"
            yield Notice(Code.CONFLICT, message, name, fix=fix)


def _secrets(memory: SourceMemory) -> Iterator[Notice]:
    lines_of = cache(lambda file: memory.source.text(file).split("\n"))
    for entry in memory.reading.entries:
        if entry.masked() is entry:
            continue
        file, line = entry.origin.file, entry.origin.line
        # In an archive, an entry's origin is in another file.
        if line and file in memory.reading.files and not memory.format.is_lossless():
            lines = lines_of(file)
            end = len(lines) if entry.file else min(line + entry.text.count("\n") + 3, len(lines))
            line = next((n + 1 for n in range(line - 1, end) if mask(lines[n]) != lines[n]), line)
        fix = "delete it here, and replace the secret itself"
        yield Notice(Code.SECRET, "holds a secret", file, line, fix)


def _repeats(entries: Sequence[Entry]) -> Iterator[Notice]:
    for first, later in ((entries[n], entries[m]) for n, m in repeats_among(entries)):
        message = f"nearly repeats {first.origin.place}: {excerpt(later.text, 50)}"
        fix = "merge the two, if they mean the same"
        yield Notice(Code.REPEAT, message, later.origin.file, later.origin.line, fix)


def repeats_among(entries: Sequence[Entry]) -> Iterator[tuple[int, int]]:
    """Return the positions of two texts that are alike, and have the same scope and numbers."""
    comparable: dict[object, list[int]] = defaultdict(list)
    for n, entry in enumerate(entries):
        if len(entry.text) >= _SHORTEST:
            figures = tuple(re.findall(r"\d+", entry.text))
            comparable[entry.project_key, entry.paths, entry.subject, figures].append(n)
    first_of: dict[int, int] = {}
    for positions in (one for one in comparable.values() if len(one) > 1):
        texts = [entries[n].text for n in positions]
        for _, one, other in similar.pairs(texts, texts, _ALIKE):
            if one != other:
                first_of.setdefault(positions[max(one, other)], positions[min(one, other)])
    return ((first_of[later], later) for later in sorted(first_of))
