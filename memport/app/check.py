"""What does not load, dangles, repeats or holds a secret."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from memport.app import read as reading
from memport.app import stores as machine
from memport.app.convert import in_order
from memport.app.memory import Part
from memport.app.parts import read_store
from memport.app.plan import Plan
from memport.app.stores import PathLike, project_folder
from memport.contract.format import Finding
from memport.contract.target import Destination
from memport.contract.workspace import Changes
from memport.disk import journal
from memport.formats import FORMATS
from memport.merge import identity
from memport.model import Entry, excerpt
from memport.secrets import mask
from memport.sources import ReadOptions
from memport.text import similar

_ALIKE = 92
_SHORTEST = 20  # Shorter texts differ in a word and still look alike.
_FIXES = {
    "dangling": "restore the file, or delete the link",
    "unreadable": "make it readable, or move it out",
    "bad-bytes": "save the file as UTF-8",
    "import": "correct the path, or write \\@ if it is no import",
    "damaged": "do as the message says",
}


class Check(NamedTuple):
    findings: list[Finding]
    parts: Sequence[Part]

    def as_json(self) -> dict[str, Any]:
        return {"findings": [finding._asdict() for finding in self.findings]}

    def fix(self) -> Plan:
        """The plan that lists each unlisted file in its index."""
        return _fix(self.parts)


def check(
    *sources: PathLike,
    format: str | None = None,
    project: PathLike | None = None,
    user_level: bool = False,
) -> Check:
    """Check the sources, or with none the project's own stores, or the user-level ones."""
    if sources:
        parts = reading.read(
            *sources, format=format, project=project, user_level=user_level, allow_empty=True
        ).parts
    else:
        folder = project_folder(project)
        found = (
            store
            for one in FORMATS.values()
            if one.live
            for store in one.live.find(folder, user_level)
        )
        own = [
            store
            for store in found
            if bool(store.project) != user_level and machine.is_there(store)
        ]
        parts = [read_store(store, ReadOptions()) for store in own]
    findings = (
        finding._replace(message=mask(finding.message), file=mask(part.source.where(finding.file)))
        for part in parts
        for finding in _findings(part)
    )
    return Check(list(dict.fromkeys(findings)), parts)


def _findings(part: Part) -> Iterator[Finding]:
    for notice in dict.fromkeys(part.source.notices):
        if notice.code in _FIXES:
            yield Finding(
                notice.code, notice.message, _FIXES[notice.code], notice.file, notice.line
            )
    yield from part.format.inspect(part.source) if part.format.inspect else ()
    yield from _secrets(part)
    yield from _repeats([entry for entry in part.as_read if len(entry.text) >= _SHORTEST])


def _secrets(part: Part) -> Iterator[Finding]:
    lines_of = cache(lambda file: part.source.text(file).split("\n"))
    for entry in part.as_read:
        if entry.masked() is entry:
            continue
        file, line = entry.origin.file, entry.origin.line
        if line and file in part.source.used and not part.format.lossless:
            lines = lines_of(file)
            end = len(lines) if entry.file else min(line + entry.text.count("\n") + 3, len(lines))
            line = next((n + 1 for n in range(line - 1, end) if mask(lines[n]) != lines[n]), line)
        fix = "delete it here, and replace the secret itself"
        yield Finding("secret", "holds a secret", fix, file, line)


def _repeats(entries: list[Entry]) -> Iterator[Finding]:
    texts = [entry.text for entry in entries]
    reported = set()
    for _, n, m in similar.pairs(texts, texts, _ALIKE):
        later, first = entries[max(n, m)], entries[min(n, m)]
        is_same_reach = len({identity.key(one, by_project=True)[1] for one in (later, first)}) == 1
        is_same_figures = re.findall(r"\d+", later.text) == re.findall(r"\d+", first.text)
        if n != m and is_same_reach and is_same_figures and max(n, m) not in reported:
            reported.add(max(n, m))
            place = ":".join(str(part) for part in (first.origin.file, first.origin.line) if part)
            message = f"nearly repeats {place}: {excerpt(later.text, 50)}"
            yield Finding(
                "repeat",
                message,
                "merge the two, if they mean the same",
                later.origin.file,
                later.origin.line,
            )


def _fix(parts: Sequence[Part]) -> Plan:
    changes: Changes = {}
    generation = journal.generation()
    for part in parts:
        source = part.source
        is_saved = part.store is not None and not source.live
        if part.format.relist and source.root and not source.named_file and not is_saved:
            part.format.relist(Destination(source.root, changes, source.project), None, {})
    return Plan(
        "check --fix", changes=in_order(changes), generation=generation, again=partial(_fix, parts)
    )
