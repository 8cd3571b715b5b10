"""This module plans a one-way destination: pastes, a page, or standard output."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from memport.contract import Export, Format, Output, Workspace
from memport.contract.changes import Changes
from memport.disk import files
from memport.disk.journal import Journal
from memport.errors import TargetError
from memport.machine import Machine
from memport.model import Entry
from memport.notices import Code, Notice
from memport.text import names


def plan_export(
    machine: Machine, format: Format, path: Path | None, entries: Sequence[Entry], changes: Changes
) -> Export:
    """Return what goes to standard output. With a `path`, add its files to `changes` instead."""
    if not entries:
        return Export([])
    export = format.export(entries)
    if path is None:
        return export
    return Export([], [*_save(machine, path, export.outputs, changes), *export.notices])


def _save(
    machine: Machine, path: Path, outputs: Sequence[Output], changes: Changes
) -> list[Notice]:
    """Plan `a.txt`, `a-2.txt` and so on. Only a file that memport wrote may be replaced."""
    workspace = Workspace(path.parent, changes)
    stem, extension = os.path.splitext(path.name)
    ours = Journal(machine.state_folder).written()

    def is_ours(name: str) -> bool:
        real = workspace.real(name)
        return files.checksum(files.content_of(real)) in ours.get(real, ())

    taken = names.Names(())
    going_to: dict[str, list[str]] = defaultdict(list)
    for output in outputs:
        name = taken.take(f"{stem}-{output.suffix}" if output.suffix else stem, extension)
        content = output.text.encode()
        if (
            workspace.has(name)
            and not is_ours(name)
            and files.content_of(workspace.real(name)) not in (content, b"")
        ):
            raise TargetError(
                f"{workspace.source.where(name)}: it has text that memport did not write, so it "
                "is not replaced. Name another file with -o."
            )
        workspace.write(name, content)
        going_to[output.advice].append(name)
    numbered = re.compile(rf"{re.escape(stem)}-(?:\d+|instructions){re.escape(extension)}")
    for name in filter(numbered.fullmatch, workspace.source.children()):
        if name not in taken and is_ours(name):  # Left from a longer export.
            workspace.remove(name)
    return [
        Notice(
            Code.NEXT,
            f"this and each file up to {rest[-1]} go to {where}" if rest else f"goes to {where}",
            workspace.source.where(first),
        )
        for where, (first, *rest) in going_to.items()
    ]
