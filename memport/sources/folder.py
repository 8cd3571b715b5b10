"""A folder on this machine, or one file in it, as a source."""

import errno
import os
import stat
from pathlib import Path
from typing import IO

from memport.sources.source import Source, is_safe_name

_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_CHUNK = 2**15
_CLUTTER = {".DS_Store", "Thumbs.db", "desktop.ini", "__MACOSX"}


def is_clutter(name: str) -> bool:
    """What a file manager leaves behind."""
    return name in _CLUTTER or name.startswith("._")


class Folder(Source):
    def __init__(self, root: Path, named_file: str | None = None) -> None:
        super().__init__(str(root / (named_file or "")), named_file)
        self.root = Path(os.path.abspath(root))
        self.folder_name = self.root.name
        self._base = os.path.join(self.root, "")
        self._real = os.path.join(os.path.realpath(root), "")
        self._listings: dict[str, list[str]] = {}
        self._plain_files: set[str] = set()  # Listed, so known to be neither links nor devices.

    def path(self, name: str) -> str:
        return self._base + self._prefix + name

    def children(self, folder: str = "") -> list[str]:
        if self._prefix + folder not in self._listings:
            self._listings[self._prefix + folder] = self._list(folder)
        return self._listings[self._prefix + folder]

    def _list(self, folder: str) -> list[str]:
        if folder and not self._is_inside(folder.rstrip("/")):
            return []
        try:
            with os.scandir(self.path(folder)) as listing:
                items = list(listing)
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            self.note("unreadable", f"{error.strerror}. Check the folder.", folder or None)
            return []
        return sorted(filter(None, (self._child(folder, item) for item in items)))

    def _child(self, folder: str, item: os.DirEntry[str]) -> str | None:
        name = item.name
        if is_clutter(name):
            return None
        if not name.isascii() and (shown := name.encode("utf-8", "replace").decode()) != name:
            self.note("unreadable", "its name cannot be decoded. Rename it.", folder + shown)
            return None
        if not item.is_symlink():
            if item.is_file():
                self._plain_files.add(self._prefix + folder + name)
                return name
            return name + "/" if item.is_dir() else None
        if not os.path.isdir(item.path):
            return name  # If it is broken or leads outside, reading it says so.
        # A link to a parent would be walked for ever.
        target = os.path.join(os.path.realpath(item.path), "")
        loops = os.path.join(os.path.realpath(self.path(folder)), "").startswith(target)
        return name + "/" if not loops and self._is_inside(folder + name) else None

    def _is_inside(self, name: str) -> bool:
        if self.live or name == self.named_file:
            return "\0" not in name
        return is_safe_name(name) and os.path.realpath(self.path(name)).startswith(self._real)

    def has(self, name: str) -> bool:
        if self._prefix + name in self._plain_files:
            return True
        return self._is_inside(name) and os.path.isfile(self.path(name))

    def _readable(self, name: str) -> str:
        path = self.path(name)
        if self._prefix + name not in self._plain_files:
            if not self._is_inside(name):
                raise OSError(errno.EACCES, "A link leads outside the source")
            if not stat.S_ISREG(os.stat(path).st_mode):
                raise OSError(errno.EINVAL, "Not a regular file")
        return path

    def open(self, name: str) -> IO[bytes]:
        return open(self._readable(name), "rb")

    def _read(self, name: str, limit: int) -> bytes | None:
        # For thousands of small files, `open` takes twice the system calls.
        file = os.open(self._readable(name), _READ_BYTES)
        try:
            data = os.read(file, _CHUNK)
            if len(data) < _CHUNK:
                return data
            if os.fstat(file).st_size > limit:
                return None
            with open(file, "rb", closefd=False) as rest:
                return data + rest.read()
        finally:
            os.close(file)

    def mtime(self, name: str) -> int | None:
        return os.stat(self.path(name)).st_mtime_ns
