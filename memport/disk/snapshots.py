"""Snapshots: dated private folders with the files that held memory, and a manifest."""

import datetime
import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from memport import limits
from memport.disk import files, journal
from memport.errors import SourceError
from memport.machine import projects
from memport.sources import Folder, Source, is_safe_name
from memport.text import names

VERSION = 1
MANIFEST = "snapshot.json"
_KEY = "memport_snapshot"
_UNFINISHED = ".memport-unfinished"


class File(NamedTuple):
    sha256: str
    mtime: int | None


class SnapshotStore(NamedTuple):
    """One source in a snapshot."""

    format: str
    label: str
    path: str | None = None  # The folder that it was in, if it can be put back there.
    project: str | None = None
    user_level: bool = False
    agent: str | None = None
    live: bool = False
    focus: str | None = None  # The one file that was named.
    folder_name: str = ""
    read_as: str = ""  # The format of the saved files: `memport`, if the source held chats too.
    entries: int = 0
    folder: str = ""  # Within the snapshot.
    files: Mapping[str, File] = {}


class Snapshot(NamedTuple):
    source: Source
    created: str
    home: str
    stores: list[SnapshotStore]

    def open(self, saved: SnapshotStore) -> Source:
        """A store's files, once each has been found to match its checksum."""
        store = self.source.inside(saved.folder + "/")
        for name, file in saved.files.items():
            data = store.data(name, limits.JSON_BYTES) if store.has(name) else None
            if files.checksum(data) != file.sha256:
                cause = "missing" if data is None else "does not match its checksum"
                raise store.error(name, f"{cause}, so the snapshot is damaged. Use another one.")
        store.used, store.notices = {}, []
        store.named_file, store.folder_name, store.user_level = (
            saved.focus,
            saved.folder_name,
            saved.user_level,
        )
        return store


def default_folder() -> Path:
    import platformdirs

    return platformdirs.user_data_path("memport", appauthor=False) / "snapshots"


def find(name: str | os.PathLike[str]) -> Path:
    """A path as it is, unless it is only the name of a snapshot in the default folder."""
    is_name = not os.path.lexists(name) and os.path.exists(default_folder() / name / MANIFEST)
    return default_folder() / name if is_name else Path(name)


def is_snapshot(source: Source) -> bool:
    if source.named_file not in (None, MANIFEST):
        return False
    return _KEY in source.head(MANIFEST)[:100] or (
        source.has(MANIFEST) and "stores/" in source.children()
    )


def load(source: Source) -> Snapshot:
    manifest = source.json(MANIFEST)
    source.label, source.named_file = source.label.removesuffix(f"/{MANIFEST}"), None
    try:
        if manifest[_KEY] > VERSION:
            cause = f"a snapshot of version {manifest[_KEY]}. Upgrade memport to read it."
            raise source.error(MANIFEST, cause)
        if manifest.pop("sha256") != _checksum(manifest):
            raise ValueError("checksum")
        stores = [_saved(store) for store in manifest["stores"]]
        return Snapshot(source, str(manifest["created"]), str(manifest["home"]), stores)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise source.error(
            MANIFEST, "damaged, and the snapshot with it. Use another one."
        ) from error


def _saved(store: dict[str, Any]) -> SnapshotStore:
    described = {name: File(**file) for name, file in store["files"].items()}
    saved = SnapshotStore(**store)._replace(files=described)
    if not all(map(is_safe_name, [saved.folder, *saved.files, saved.focus or "-"])):
        raise ValueError("name")
    return saved


def _checksum(manifest: dict[str, Any]) -> str | None:
    return files.checksum(orjson.dumps(manifest, option=orjson.OPT_SORT_KEYS))


def history(folder: Path) -> tuple[list[Snapshot], list[str]]:
    """The snapshots in a folder, oldest first, and what is wrong with those that do not open."""
    found, faults = [], []
    for manifest in folder.glob(f"[!.]*/{MANIFEST}"):
        try:
            found.append(load(Folder(manifest.parent)))
        except SourceError as error:
            faults.append(str(error))
    return sorted(found, key=lambda snapshot: snapshot.created), faults


def write(folder: Path, stores: Sequence[tuple[SnapshotStore, Mapping[str, bytes]]]) -> Path:
    """Build a snapshot under a hidden name, then give it its own. The lock must be held."""
    now = datetime.datetime.now(datetime.UTC)
    unfinished = folder / _UNFINISHED
    try:
        files.make_private_folder(folder)
        shutil.rmtree(unfinished, ignore_errors=True)
        files.make_private_folder(unfinished)
        taken = names.Names(())
        saved = [_write_store(unfinished, store, content, taken) for store, content in stores]
        manifest = {
            _KEY: VERSION,
            "created": now.isoformat(timespec="microseconds"),
            "home": str(Path.home()),
            "stores": saved,
        }
        manifest["sha256"] = _checksum(manifest)
        files.replace(
            str(unfinished / MANIFEST), orjson.dumps(manifest, option=orjson.OPT_INDENT_2)
        )
        siblings = names.Names(path.name for path in folder.iterdir())
        return unfinished.rename(folder / siblings.take(f"{now.astimezone():%Y-%m-%d-%H%M%S}", ""))
    except BaseException as error:
        shutil.rmtree(unfinished, ignore_errors=True)
        if isinstance(error, OSError):
            raise journal.failure(error, str(folder), "No snapshot was made.") from error
        raise


def _write_store(
    snapshot: Path, saved: SnapshotStore, content: Mapping[str, bytes], taken: names.Names
) -> dict[str, Any]:
    about = names.slug(f"{saved.format} {projects.short_name(saved.project or '')}")
    saved = saved._replace(folder=taken.take(f"stores/{about}", ""))
    paths = {name: str(snapshot / f"{saved.folder}/{name}") for name in content}
    for folder in files.missing_folders(paths.values()):
        files.make_private_folder(Path(folder))
    files.for_each(
        list(content),
        lambda name: files.replace(paths[name], content[name], mtime=saved.files[name].mtime),
    )
    return saved._asdict() | {"files": {name: file._asdict() for name, file in saved.files.items()}}
