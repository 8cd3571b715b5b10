"""This module names the places where `forget` leaves the text, each with what to do about it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from memport.app.forget.find import Searched, hits_in
from memport.contract import Workspace
from memport.contract.changes import Changes
from memport.machine import Machine
from memport.notices import Code, Notice
from memport.text.wanted import Wanted

CHATS = Notice(
    Code.OUT_OF_REACH,
    "Chat products, transcripts and your exports keep their own copies. Delete those there.",
)
_BY_HAND = "memport cannot take the text out of this safely. Edit the file."
_HISTORY = (
    "git's history may keep the text. Commit this change; `git filter-repo --replace-text` "
    "clears earlier commits."
)


def in_stores(
    machine: Machine, found: Sequence[Searched], wanted: Wanted, changes: Changes
) -> Iterator[Notice]:
    """Search the planned files again, and name each that still has the text."""
    for searched in found:
        source, hits = searched.source, searched.hits
        advice = {name: searched.format.never_writes(source, name) for name in hits}
        if source.root and not all(advice.values()):
            planned = source.but(tree=Workspace(source.root, changes), prefix="")
            again = searched._replace(source=planned, names=list(filter(planned.has, hits)))
            hits = hits_in(machine, again, wanted, [])
        for name, (first, *_) in hits.items():
            yield Notice(Code.OUT_OF_REACH, advice[name] or _BY_HAND, first.file, first.line)


def in_git(machine: Machine, found: Sequence[Searched]) -> Iterator[Notice]:
    for searched in found:
        paths = [machine.real(Path(searched.source.root or "", name)) for name in searched.hits]
        for path in sorted(machine.git.tracked(paths)):
            yield Notice(Code.OUT_OF_REACH, _HISTORY, str(path))
