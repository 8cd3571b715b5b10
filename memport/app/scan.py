"""Every store on this machine, with how much it holds and whether its project is still there."""

import datetime
import shlex
from typing import Any, NamedTuple

from memport import progress
from memport.app import stores as machine
from memport.app.memory import Part
from memport.app.parts import read_store
from memport.app.stores import PathLike, project_folder
from memport.errors import MemportError
from memport.formats import FORMATS
from memport.machine import projects
from memport.model import Notice
from memport.secrets import mask
from memport.sources import ReadOptions


class StoreSummary(NamedTuple):
    format: str
    path: str
    project: str | None  # "unknown" if no path here encodes to the store's name.
    user_level: bool
    agent: str | None
    entries: int
    bytes: int
    changed: str | None
    fullness: float | None
    orphaned: bool
    advice: str | None


class Scan(NamedTuple):
    stores: list[StoreSummary]
    notices: list[Notice]

    def as_json(self) -> dict[str, Any]:
        return {
            "stores": [store._asdict() for store in self.stores],
            "notices": [notice._asdict() for notice in self.notices],
        }


def scan(project: PathLike | None = None) -> Scan:
    """List the stores that hold memory. One that cannot be read is a notice."""
    parts, notices = live_parts(project)
    return Scan([_found(part) for part in parts], notices)


def live_parts(project: PathLike | None) -> tuple[list[Part], list[Notice]]:
    parts, notices = [], list[Notice]()
    for store in machine.stores(project_folder(project), FORMATS.values(), notices):
        progress.say(f"reading {store.path}")
        try:
            parts.append(read_store(store, ReadOptions()))
        except MemportError as error:
            notices.append(Notice("unreadable", str(error)))
    return [part for part in parts if part.entries], list(dict.fromkeys(notices))


def _found(part: Part) -> StoreSummary:
    store, source = part.store, part.source
    assert store
    sizes = source.used or {
        name: source.root.joinpath(name).stat().st_size
        for name in [source.named_file]
        if name and source.root
    }
    newest = max(filter(None, map(source.mtime, sizes)), default=None)
    is_orphan = store.project is not None and projects.folder_of(store.project) is None
    move = f"memport convert {shlex.quote(mask(str(store.path)))} --to {store.format} -C NEW_FOLDER"
    try:
        fullness = part.format.fullness(source) if part.format.fullness else None
    except MemportError:
        fullness = None
    return StoreSummary(
        store.format,
        mask(str(store.path)),
        store.project and (mask(store.project) if projects.is_path(store.project) else "unknown"),
        store.user_level,
        store.agent,
        len(part.entries),
        sum(sizes.values()),
        datetime.datetime.fromtimestamp(newest / 1e9).isoformat(timespec="seconds")
        if newest
        else None,
        None if fullness is None else round(fullness, 3),
        is_orphan,
        move if is_orphan else None,
    )
