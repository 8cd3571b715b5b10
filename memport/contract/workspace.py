"""A workspace shows a folder as it would be after a plan. Nothing here writes to the disk."""

import codecs
import io
import os
import sys
from pathlib import Path
from typing import IO

from memport import limits, watch
from memport.contract.changes import Change, Changes, Stage, is_planned
from memport.errors import TargetError
from memport.sources import Source, open_path
from memport.sources.folder import FolderTree
from memport.sources.tree import Listing


class Draft:
    """Edits to some lines of a file. All other bytes stay, and new lines end as the first does."""

    def __init__(self, data: bytes, stage: Stage) -> None:
        self.stage = stage
        self._mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        self._lines = data.removeprefix(self._mark).splitlines(keepends=True)
        self.newline = "\r\n" if self._lines and self._lines[0].endswith(b"\r\n") else "\n"

    def replace(self, start: int, end: int, text: str) -> str:
        """Replace the lines from `start` up to `end`, and return the old ones.

        Lines count from 0, and always mean the file as it was read.
        """
        old = b"".join(self._lines[start:end]).decode(errors="replace").replace("\r\n", "\n")
        self._lines[start:end] = [self._encoded(text)] + [b""] * (end - start - 1)
        return old

    def append(self, text: str, *, apart: bool = False) -> None:
        """Add lines at the end; with `apart`, after a blank line."""
        last = next((line for line in reversed(self._lines) if line), b"")
        missing = bool(last and not last.endswith((b"\n", b"\r"))) + (apart and bool(last.strip()))
        self._lines.append(self._encoded("\n" * missing + text))

    def _encoded(self, text: str) -> bytes:
        return text.replace("\n", self.newline).encode()

    def __bytes__(self) -> bytes:
        return self._mark + b"".join(self._lines)


class Workspace(FolderTree):
    """A folder with the planned changes laid over it. Several workspaces may share those.

    Read it through `source`, and plan changes with `write`, `remove` and `draft`.
    """

    def __init__(
        self, root: Path, changes: Changes, *, private: bool = True, follows_links: bool = True
    ) -> None:
        """If `private`, only their owner may read the files that are created."""
        super().__init__(root, follows_links=follows_links)
        if os.path.exists(root) and not os.path.isdir(root):
            raise TargetError(f"{root}: a file, where a folder is needed. Name another.")
        self.source = Source(
            self, str(root), folder_name=self.root.name, is_live=True, is_destination=True
        )
        self.private = private
        self.changes = changes
        self._on_disk: dict[str, bytes] = {}
        self._exists: dict[str, bool] = {}
        self._drafts: dict[str, Draft] = {}
        self._real_paths: dict[str, str] = {}
        self._real_folders: dict[str, str] = {}

    def real(self, name: str) -> str:
        """Return the path that writing to a name would change, with links resolved."""
        if name not in self._real_paths:
            self._real_paths[name] = self._resolve(name)
        return self._real_paths[name]

    def _resolve(self, name: str) -> str:
        path = self.path(name)
        folder, base = os.path.split(path)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.join(os.path.realpath(folder), "")
        real = self._real_folders[folder] + base
        is_known = real in self.changes or name in self._plain_files
        return os.path.realpath(path) if not is_known and os.path.islink(path) else real

    def listing(self, folder: str) -> Listing:
        on_disk = super().listing(folder)
        if not self.changes:
            return on_disk
        found = set(on_disk.names)
        base = os.path.join(os.path.realpath(self.path(folder)), "")
        for child in self.changes.children(base):
            if any(change.after is not None for change in self.changes.within(base + child)):
                found.add(child.replace(os.sep, "/"))
            elif base + child in self.changes:
                found.discard(child)
        return Listing(sorted(found), on_disk.problems)

    def has(self, name: str) -> bool:
        change = self.changes.get(self.real(name)) if self.changes and "\0" not in name else None
        if change:
            watch.file(self.path(name))
            return change.after is not None
        # Another run may create the file meanwhile, but one plan must see one state of it.
        if name not in self._exists:
            self._exists[name] = super().has(name)
        return self._exists[name]

    def open(self, name: str) -> IO[bytes]:
        change = self.changes.get(self.real(name))
        return io.BytesIO(change.after or b"") if change else super().open(name)

    def read(self, name: str, limit: int) -> bytes | None:
        path = self.real(name)
        if path in self.changes:
            watch.file(self.path(name))
            return self.changes[path].after or b""
        if path not in self._on_disk:
            data = super().read(name, limit)
            if data is None:
                return None
            self._on_disk[path] = data
        return self._on_disk[path]

    def write(
        self, name: str, data: bytes | None, stage: Stage = Stage.FILE, mtime: int | None = None
    ) -> None:
        """Plan a file's whole content, or with None its removal."""
        if not name.isascii() and sys.getfilesystemencoding() != "utf-8":
            raise TargetError(
                f"{self.source.where(name)}: this locale cannot name it. Set PYTHONUTF8=1."
            )
        path = self.real(name)
        if path in self.changes:
            before = self.changes.pop(path).before
        elif os.path.lexists(path) and not os.path.isfile(path):
            raise TargetError(
                f"{self.source.where(name)}: not a regular file. Name another destination."
            )
        else:
            before = self.source.data(name, limits.JSON_BYTES) if self.has(name) else None
        if data != before:
            named_as = None if path == self.path(name) else self.path(name)
            self.changes[path] = Change(
                path, before, data, stage, self.private, mtime, named_as=named_as
            )

    def put_back(
        self, name: str, data: bytes, stage: Stage, mtime: int | None, mode: int | None
    ) -> None:
        """Write a file with the time and the mode that it once had."""
        self.write(name, data, stage, mtime)
        if change := self.changes.get(self.real(name)):
            self.changes[change.path] = change._replace(mode=mode)

    def write_bookkeeping(
        self, name: str, data: bytes | None, stage: Stage, *, private: bool = True
    ) -> None:
        """Plan a file that holds no memory, such as a ledger. A short report leaves it out."""
        self.write(name, data, stage)
        if change := self.changes.get(self.real(name)):
            self.changes[change.path] = change._replace(private=private, is_bookkeeping=True)

    def copy(self, source: Source, name: str, to: str, stage: Stage = Stage.FILE) -> None:
        """Take a file byte for byte, with its mtime."""
        self.write(to, source.data(name, limits.JSON_BYTES), stage, source.mtime(name))

    def remove(self, name: str) -> None:
        """Plan to delete a file."""
        self._drafts.pop(name, None)
        self.write(name, None, Stage.REMOVAL)

    def draft(self, name: str, stage: Stage = Stage.INDEX) -> Draft:
        """Return a file's lines for editing. `save_drafts` adds the edits to the plan."""
        if name not in self._drafts:
            data = self.source.data(name) if self.has(name) else b""
            if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                raise TargetError(
                    f"{self.source.where(name)}: saved as UTF-16, which assistants do not load. "
                    "Save it as UTF-8."
                )
            self._drafts[name] = Draft(data, stage)
        return self._drafts[name]

    def save_drafts(self) -> None:
        for name, draft in self._drafts.items():
            if (data := bytes(draft)) or self.has(name):
                self.write(name, data, draft.stage)
        self._drafts.clear()


def open_planned(path: Path, changes: Changes, *, is_live: bool = False) -> Source:
    """Open a file or a folder for reading, as it will be once some changes are written."""
    if not changes:
        return open_path(path, is_live=is_live)
    is_file = os.path.isfile(path) or os.path.realpath(path) in changes
    if not (is_live or is_planned(path.parent if is_file else path, changes)):
        return open_path(path, is_live=is_live)
    tree = Workspace(path.parent if is_file else path, changes, follows_links=is_live)
    tree.named_file = path.name if is_file else None
    return Source(tree, str(path), tree.named_file, tree.root.name, is_live=is_live)
