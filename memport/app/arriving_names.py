"""A zip or a snapshot may have names that this system cannot hold. They arrive as safe ones."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from memport import limits
from memport.disk.files import checksum
from memport.disk.snapshots import Snapshot, SnapshotStore
from memport.sources import Reader, Source
from memport.sources.bytes import BytesTree
from memport.sources.renamed import RenamedTree
from memport.text import portable_names


def safe_zip(source: Source) -> Source:
    """Return a zip whose files can all be written here."""
    names = Reader(source).names()
    renamed = portable_names.for_this_system(names)
    return _renamed(source, names, renamed) if renamed else source


def safe_snapshot(snapshot: Snapshot) -> Snapshot:
    """Return a snapshot whose files can all be written here."""
    if not any(portable_names.for_this_system(saved.files) for saved in snapshot.stores):
        return snapshot
    content: dict[str, bytes] = {}
    stores = [_safe_store(snapshot, saved, content) for saved in snapshot.stores]
    source = snapshot.source.but(tree=BytesTree(content), prefix="")
    return snapshot._replace(source=source, stores=stores)


def _safe_store(
    snapshot: Snapshot, saved: SnapshotStore, content: dict[str, bytes]
) -> SnapshotStore:
    """Add a store's files to `content`, and return what a manifest would say of them."""
    renamed = portable_names.for_this_system(saved.files)
    source, files = _renamed(snapshot.open(saved), saved.files, renamed), {}
    for old, file in saved.files.items():
        name = renamed.get(old, old)
        data = content[f"{saved.folder}/{name}"] = source.data(name, limits.JSON_BYTES)
        link_to = file.link_to and renamed.get(file.link_to, file.link_to)
        files[name] = replace(file, sha256=checksum(data) or "", link_to=link_to)
    return replace(saved, files=files, focus=saved.focus and renamed.get(saved.focus, saved.focus))


def _renamed(source: Source, names: Collection[str], renamed: Mapping[str, str]) -> Source:
    def relink(name: str, data: bytes) -> bytes:
        if not name.lower().endswith(".md"):
            return data
        try:
            return portable_names.relinked(data.decode(), name, renamed).encode()
        except UnicodeDecodeError:
            return data

    old_names = {renamed.get(name, name): name for name in names}
    return source.but(tree=RenamedTree(source, old_names, relink), prefix="")
