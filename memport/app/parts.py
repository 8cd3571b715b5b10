"""Reading one source of a known format, with the fields that its ledger has kept."""

import os
import platform
from pathlib import Path

from memport.app.memory import Part
from memport.contract.format import Format, Store
from memport.contract.target import LEDGER
from memport.disk import snapshots
from memport.formats import FORMATS
from memport.machine import git
from memport.merge import ledger
from memport.model import digest
from memport.sources import ReadOptions, Source, open_path


def read_part(format: Format, source: Source, place: str, store: Store | None = None) -> Part:
    assert format.read
    try:
        as_read = format.read(source)
    except RecursionError as error:
        raise source.error(None, "its indexes are nested too deeply. Flatten them.") from error
    links = ledger.link(_records(source) if format.target and not format.lossless else [], as_read)
    entries = list(map(ledger.restored, as_read, links))
    if store and store.user_level:
        entries = [entry.but(scope="user", project=None) for entry in entries]
    elif store and store.project:
        entries = [
            entry.but(project=store.project) if entry.scope == "project" else entry
            for entry in entries
        ]
    came_from = [link.record.place if link else "" for link in links]
    return Part(format, source, place_of(format.name, place), entries, as_read, came_from, store)


def _records(source: Source) -> list[ledger.Record]:
    ledgers = (ledger.load(source, folder + LEDGER) for folder in sorted(source.ledger_folders))
    return [record for found in ledgers for records in found.values() for record in records]


def place_of(format: str, path: str) -> str:
    return digest(f"{platform.node()}\n{format}\n{path}")[:12]


def _open_store(store: Store) -> Source:
    source = open_path(store.path)
    source.live, source.user_level = True, store.user_level
    if store.project and os.path.isabs(store.project) and os.path.isdir(store.project):
        source.project = git.project_root(Path(store.project))
    return source


def read_store(store: Store, options: ReadOptions) -> Part:
    source = _open_store(store)
    source.options = options
    return read_part(FORMATS[store.format], source, os.path.realpath(store.path), store)


def snapshot_parts(snapshot: snapshots.Snapshot) -> list[Part]:
    parts = []
    for saved in snapshot.stores:
        if saved.format not in FORMATS or saved.read_as not in FORMATS:
            raise snapshot.source.error(
                None, f"it holds a {saved.format} store. Upgrade memport to read it."
            )
        store = Store(
            saved.format, Path(saved.path or ""), saved.project, saved.user_level, saved.agent
        )
        place = f"{snapshot.source.root} {saved.folder}"
        part = read_part(FORMATS[saved.read_as], snapshot.open(saved), place, store)
        parts.append(part._replace(format=FORMATS[saved.format]))
    return parts
