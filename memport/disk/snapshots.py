"""A snapshot is a dated private folder with the files that held memory, and a manifest of them."""

import datetime
import os
import shutil
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from memport import limits
from memport.disk import files, journal
from memport.disk.files import NewFile
from memport.disk.snapshot_signs import MANIFEST, VERSION_KEY
from memport.errors import SourceError
from memport.in_use import patiently
from memport.machine import Machine, projects
from memport.sources import Reader, Source, is_safe_name, open_folder
from memport.sources.as_read import AsReadTree
from memport.sources.renamed import RenamedTree
from memport.text import names, portable_names
from memport.text.checked import checked

VERSION = 2
_USE_ANOTHER = "Use another one."
_UNFINISHED = ".memport-unfinished"


@dataclass(frozen=True)
class SnapshotFile:
    """What the manifest says about one saved file."""

    sha256: str
    mtime: int | None
    mode: int | None = None
    personal: bool = False  # All of its entries were personal, perhaps only because of its place.
    link_to: str | None = None  # It was a link to this other file in its store's folder.
    is_symbolic_link: bool = False


@dataclass(frozen=True)
class SnapshotStore:
    """One source in a snapshot. The field names are the manifest's keys, so they cannot change."""

    format: str
    label: str
    path: str | None = None  # The folder that it was in, if it can be put back there.
    project: str | None = None
    user_level: bool = False
    agent: str | None = None
    live: bool = False
    focus: str | None = None  # The one file that was named.
    folder_name: str = ""
    read_as: str = ""  # The format of the saved files: an archive, if the source held chats too.
    entries: int = 0
    folder: str = ""  # Where its files are within the snapshot.
    files: Mapping[str, SnapshotFile] = field(default_factory=dict)
    source_ids: tuple[str, ...] = ()  # The store's own id, and those of the ones that it continues.
    files_saved_apart: tuple[str, ...] = ()  # It imports these, and each is a store of its own.
    exported: str | None = None  # The day that an export or a reply is from, if it tells.
    is_incomplete: bool = False  # It is a reply that was cut off, which its entries do not show.


@dataclass(frozen=True)
class _Manifest:
    """The content of `snapshot.json`. It could come from anyone, so its names are checked."""

    created: str
    home: str
    stores: list[SnapshotStore]

    def __post_init__(self) -> None:
        for store in self.stores:
            optional = filter(None, [store.focus, *(file.link_to for file in store.files.values())])
            if not all(map(is_safe_name, [store.folder, *store.files, *optional])):
                raise ValueError("a name leads outside the snapshot")


class Snapshot(NamedTuple):
    source: Source
    created: str
    home: str
    stores: list[SnapshotStore]

    def day_of(self, saved: SnapshotStore) -> str:
        """Return the day whose memory a store shows, which may be long before it was saved."""
        return saved.exported or self.created[:10]

    @property
    def day(self) -> str:
        return max(map(self.day_of, self.stores), default=self.created[:10])

    def stored_names(self, saved: SnapshotStore) -> dict[str, str]:
        """Return what each file is called in its store's folder. Older snapshots renamed none."""
        return {
            name: stored if stored == name or self.source.has(f"{saved.folder}/{stored}") else name
            for name, stored in names_to_store(saved.files).items()
        }

    def open(self, saved: SnapshotStore) -> Source:
        """Return a store's files, once each has been found to match its checksum."""
        store, stored = self.source.inside(saved.folder + "/"), self.stored_names(saved)
        if any(name != one for name, one in stored.items()):
            store = store.but(tree=RenamedTree(store, stored), prefix="")
        # One listing tells all the plain files from links, so that no path has to be resolved.
        for folder in {name[: name.rfind("/") + 1] for name in saved.files}:
            store.listing(folder)
        contents = {
            store.prefix + name: _sound_bytes(store, name, file)
            for name, file in saved.files.items()
        }
        return store.but(
            tree=AsReadTree(store.tree, contents),
            named_file=saved.focus,
            folder_name=saved.folder_name,
            is_snapshot=True,
            user_level=saved.user_level,
            files_saved_apart=frozenset(saved.files_saved_apart),
        )


def _sound_bytes(store: Source, name: str, file: SnapshotFile) -> bytes:
    data = store.data(name, limits.JSON_BYTES) if store.has(name) else None
    if data is None or files.checksum(data) != file.sha256:
        cause = "missing" if data is None else "does not match its checksum"
        raise store.error(name, f"{cause}, so the snapshot is damaged", _USE_ANOTHER)
    return data


def names_to_store(files: Collection[str]) -> dict[str, str]:
    """Return a name for each file under which a snapshot can be copied to any disk."""
    renamed = portable_names.for_every_system(files)
    return {name: renamed.get(name, name) for name in files}


def load(source: Source) -> Snapshot:
    data = Reader(source).json(MANIFEST)
    source = source.but(label=source.label.removesuffix(f"/{MANIFEST}"), named_file=None)
    damaged = source.error(MANIFEST, "damaged, and the snapshot with it", _USE_ANOTHER)
    if not isinstance(data, dict):
        raise damaged
    if isinstance(version := data.get(VERSION_KEY), int) and version > VERSION:
        raise source.error(
            MANIFEST, f"a snapshot of version {version}", "Upgrade memport to read it."
        )
    if data.pop("sha256", None) != _checksum(data):
        raise damaged
    manifest = checked(_Manifest, data, source, MANIFEST, _USE_ANOTHER)
    return Snapshot(source, manifest.created, manifest.home, manifest.stores)


def _checksum(manifest: dict[str, Any]) -> str | None:
    return files.checksum(orjson.dumps(manifest, option=orjson.OPT_SORT_KEYS))


def manifest_of(created: str, home: str, stores: Sequence[SnapshotStore]) -> bytes:
    manifest = {
        VERSION_KEY: VERSION,
        "created": created,
        "home": home,
        "stores": [*map(_fields_of, stores)],
    }
    return orjson.dumps(manifest | {"sha256": _checksum(manifest)}, option=orjson.OPT_INDENT_2)


def _fields_of(store: SnapshotStore) -> dict[str, Any]:
    """`asdict` would copy each value of each file, which is slow."""
    return vars(store) | {"files": {name: vars(file) for name, file in store.files.items()}}


def history(folder: Path) -> tuple[list[Snapshot], list[str]]:
    """Return a folder's snapshots, oldest first, and what is wrong with those that do not open."""
    found, faults = [], []
    for manifest in folder.glob(f"[!.]*/{MANIFEST}"):
        try:
            found.append(load(open_folder(manifest.parent)))
        except SourceError as error:
            faults.append(str(error))
    return sorted(found, key=lambda snapshot: (snapshot.day, snapshot.created)), faults


def write(
    machine: Machine,
    folder: Path,
    stores: Sequence[tuple[SnapshotStore, Mapping[str, bytes]]],
    *,
    hide_from_git: bool,
) -> Path:
    """Build a snapshot under a hidden name, then give it its own. The lock must be held."""
    now = datetime.datetime.now(datetime.UTC)
    unfinished = folder / _UNFINISHED
    try:
        files.make_private_folder(folder)
        remove_unfinished(folder)
        make_folder = files.make_hidden_folder if hide_from_git else files.make_private_folder
        make_folder(unfinished)
        taken = names.Names(())
        saved = [_write_store(unfinished, store, content, taken) for store, content in stores]
        created = now.isoformat(timespec="microseconds")
        files.replace(str(unfinished / MANIFEST), manifest_of(created, str(machine.home), saved))
        siblings = names.Names(path.name for path in folder.iterdir())
        name = siblings.take(f"{now.astimezone():%Y-%m-%d-%H%M%S}", "")
        return patiently(unfinished.rename, folder / name)
    except BaseException as error:
        remove_unfinished(folder)
        if isinstance(error, OSError):
            raise journal.failure(error, str(folder), "No snapshot was made.") from error
        raise


def remove(root: Path) -> None:
    """Delete a snapshot for good. It is hidden first, so that no half of one is ever listed."""
    remove_unfinished(root.parent)
    if root.exists():
        shutil.rmtree(patiently(root.rename, root.with_name(_UNFINISHED)))


def remove_unfinished(folder: Path) -> None:
    """Delete what a failed run has left of a snapshot. The lock must be held."""
    shutil.rmtree(folder / _UNFINISHED, ignore_errors=True)


def _write_store(
    snapshot: Path, saved: SnapshotStore, content: Mapping[str, bytes], taken: names.Names
) -> SnapshotStore:
    about = names.slug(f"{saved.format} {projects.short_name(saved.project or '')}")
    saved = replace(saved, folder=taken.take(f"stores/{about}", ""))
    stored = names_to_store(content)
    root = os.path.join(snapshot / saved.folder, "")
    paths = {name: root + stored[name].replace("/", os.sep) for name in content}
    for folder in files.missing_folders(paths.values()):
        files.make_private_folder(Path(folder))
    files.create_all(
        [NewFile(paths[name], content[name], mtime=saved.files[name].mtime) for name in content]
    )
    return saved
