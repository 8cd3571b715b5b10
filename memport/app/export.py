"""Planning a one-way destination: pastes, a page, or anything sent to standard output."""

import os
import re
from collections import defaultdict
from pathlib import Path

from memport.app.options import Item, Options
from memport.app.route import Route
from memport.contract.format import Export, Output
from memport.contract.workspace import Changes, Workspace
from memport.disk import files, journal
from memport.errors import TargetError
from memport.merge import ledger
from memport.merge.decide import Merge
from memport.model import Notice
from memport.text import names

_DECLINED = "declined.json"  # With no destination to keep a ledger in, it is in the state folder.


def plan_export(route: Route, items: list[Item], options: Options, changes: Changes) -> Export:
    """Settle the items. Return what goes to standard output, or add the files to `changes`."""
    assert route.format.export
    state = Workspace(journal.state_folder(), changes)
    declined = ledger.load(state, _DECLINED)
    merge = Merge([], declined.get(route.format.name, []), options, route.format.projects != "one")
    merge.decide(items, "", lambda: False)
    if merge.declined or merge.readded:
        declined[route.format.name] = merge.tombstones()
        state.write(_DECLINED, ledger.dump(declined))
    entries = [item.entry for item in items if item.outcome in ("added", "conflict")]
    export = route.format.export(entries) if entries else Export([])
    if route.path is None or not entries:
        return export
    return Export([], [*_save(route.path, export.outputs, changes), *export.notices])


def _save(path: Path, outputs: list[Output], changes: Changes) -> list[Notice]:
    """Write `a.txt`, `a-2.txt`, `a-instructions.txt` and so on, over nothing but memport's own."""
    work = Workspace(path.parent, changes)
    stem, extension = os.path.splitext(path.name)
    ours = journal.written()

    def is_ours(name: str) -> bool:
        return files.checksum(files.content_of(work.real(name))) in ours.get(work.real(name), ())

    taken = names.Names(())
    going_to: dict[str, list[str]] = defaultdict(list)
    for output in outputs:
        name = taken.take(f"{stem}-{output.suffix}" if output.suffix else stem, extension)
        content = output.text.encode()
        if (
            work.has(name)
            and not is_ours(name)
            and files.content_of(work.real(name)) not in (content, b"")
        ):
            raise TargetError(
                f"{work.where(name)}: it exists, and is not as memport left it. "
                "Delete it, or name another file with -o."
            )
        work.write(name, content)
        going_to[output.advice].append(name)
    numbered = re.compile(rf"{re.escape(stem)}-(?:\d+|instructions){re.escape(extension)}")
    for name in filter(numbered.fullmatch, work.children()):
        if name not in taken and is_ours(name):  # Left from a longer export.
            work.remove(name)
    return [
        Notice(
            "next",
            f"this and each file up to {rest[-1]} go to {where}" if rest else f"goes to {where}",
            work.where(first),
        )
        for where, (first, *rest) in going_to.items()
    ]
